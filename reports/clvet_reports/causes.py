"""Groups failures by their cause, a text that is equal for those which probably share a bug."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from .results import kind_rank


class HasCause(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def cause(self) -> str: ...


T = TypeVar("T", bound=HasCause)


@dataclass(slots=True)
class Group(Generic[T]):
    members: list[T]  # the first of them
    count: int = 0

    @property
    def example(self) -> T:
        return self.members[0]

    @property
    def rank(self) -> tuple[int, int]:
        """The weightiest kind first, and then the commonest cause."""
        return kind_rank(self.example.kind), -self.count


class Groups(Generic[T]):
    """Counts every item, and keeps only the first `rows` of each cause. One with no cause stands alone."""

    def __init__(self, items: Iterable[T] = (), rows: int | None = None) -> None:
        self.rows = rows
        self.count = 0
        self.groups: dict[tuple[str, str], Group[T]] = {}
        for item in items:
            self.add(item)

    def add(self, item: T) -> None:
        self.count += 1
        group = self.groups.setdefault((item.kind, item.cause), Group([]))
        group.count += 1
        if self.rows is None or group.count <= self.rows:
            group.members.append(item)

    def listed(self) -> list[Group[T]]:
        """The first `rows` groups."""
        groups: list[Group[T]] = []
        for (_, cause), group in self.groups.items():
            groups += [group] if cause else [Group([member], 1) for member in group.members]
        return sorted(groups, key=lambda group: group.rank)[: self.rows]
