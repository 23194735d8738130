"""The sorts of change that a comparison lists, and which of them are regressions."""

from dataclasses import dataclass
from enum import Enum


class Category(Enum):
    """Its heading, and for a regression the word by which --allow accepts it."""

    NEW_FAILURE = ("New failures", "failures")
    WORSE_FAILURE = ("Failures that got worse", "failures")
    LOST_CAPABILITY = ("Lost capabilities", "skips")
    NOW_SKIPPED = ("Now skipped", "skips")
    VANISHED = ("Vanished", "vanished")
    LARGER_ERROR = ("Worst errors that grew", "accuracy")
    SLOWER = ("Slower", "speed")
    LOST_FIGURE = ("Benchmarks that lost their figure", "speed")
    EXPECTED_FAILURE = ("Known flakes, and new tests that the baseline expects to fail", None)
    CHANGED_FAILURE = ("Failures that changed", None)
    FIXED = ("Fixed", None)
    FEWER_WRONG = ("Failures with fewer wrong", None)
    SMALLER_ERROR = ("Worst errors that shrank", None)
    OUTPUT_CHANGED = ("Outputs that changed", None)
    FASTER = ("Faster", None)
    NEW_CAPABILITY = ("New capabilities", None)
    NEW_TEST = ("New or no longer skipped", None)

    def __init__(self, heading: str, allowed_by: str | None) -> None:
        self.heading = heading
        self.allowed_by = allowed_by


ALLOWANCES = tuple(dict.fromkeys(category.allowed_by for category in Category if category.allowed_by))


@dataclass(frozen=True, slots=True)
class Change:
    category: Category
    subject: str
    detail: str = ""
    rerun: str = ""
