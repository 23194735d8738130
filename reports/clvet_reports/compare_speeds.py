"""The changes of speed between two runs: of each benchmark, and of the means of their families."""

import math
from collections import defaultdict
from collections.abc import Iterator

from .changes import Category, Change
from .formats import speed_text
from .results import Speed
from .speed_rule import Answer, Difference, SpeedRule

Pair = tuple[Speed, Speed]
LEAST_FAMILY = 4
WHOLE_RUN = "all benchmarks"

OF_BENCHMARK = {
    Answer.SLOWER: Category.SLOWER,
    Answer.FASTER: Category.FASTER,
    Answer.UNCHANGED: Category.SAME_SPEED,
    Answer.TOO_NOISY: Category.TOO_NOISY,
}
OF_MEAN = {Answer.SLOWER: Category.SLOWER_MEAN, Answer.FASTER: Category.FASTER_MEAN}


def families(pairs: dict[str, Pair]) -> dict[str, list[Pair]]:
    """By the first part of their names and by the first two, where that makes another set."""
    members: dict[str, list[Pair]] = defaultdict(list)
    for test, pair in pairs.items():
        parts = test.split("/")
        for depth in range(1, min(len(parts), 3)):
            members["/".join(parts[:depth])].append(pair)
    return {
        name: own
        for name, own in members.items()
        if LEAST_FAMILY <= len(own) < len(members.get(name.rpartition("/")[0], pairs))
    }


def mean_change(category: Category, name: str, count: int, difference: Difference) -> Change:
    ratio, reach = (math.exp(min(amount, 99)) for amount in (difference.amount, difference.reach(0.025)))
    interval = f"{ratio / reach - 1:+.1%} to {ratio * reach - 1:+.1%}"
    return Change(category, name, f"{ratio - 1:+.1%} in speed ({interval}): the geometric mean of {count:,}")


def mean_changes(pairs: dict[str, Pair], rule: SpeedRule) -> Iterator[Change]:
    if len(pairs) > 1:
        difference = rule.difference(list(pairs.values()))
        if (answer := difference.answer(1)) != Answer.UNCHANGED:
            yield mean_change(OF_MEAN.get(answer, Category.NOISY_MEAN), WHOLE_RUN, len(pairs), difference)
    found = families(pairs)
    for name, members in found.items():
        difference = rule.difference(members)
        if category := OF_MEAN.get(difference.answer(len(found))):
            yield mean_change(category, name, len(members), difference)


def speed_changes(figures: dict[str, Pair], rule: SpeedRule) -> Iterator[Change]:
    pairs = {}
    for test, (old, new) in figures.items():
        if old.unit != new.unit:
            yield Change(Category.LOST_FIGURE, test, f"the unit changed from {old.unit} to {new.unit}")
        elif other_work := old.work_difference(new):
            both = f"{speed_text(old)} -> {speed_text(new)}"
            yield Change(Category.NOT_COMPARABLE, test, "{} {} -> {}: {}".format(*other_work, both))
        else:
            pairs[test] = old, new
    differences = {test: rule.difference([pair]) for test, pair in pairs.items()}
    for test, difference in sorted(differences.items(), key=lambda item: -abs(item[1].amount)):
        old, new = pairs[test]
        category = OF_BENCHMARK[difference.answer(len(pairs))]
        if category == Category.TOO_NOISY and abs(difference.amount) > difference.drift:
            category = Category.MOVED_IN_NOISE
        yield Change(
            category, test, f"{new.value / old.value - 1:+.1%}: {speed_text(old)} -> {speed_text(new)}"
        )
    yield from mean_changes(pairs, rule)
