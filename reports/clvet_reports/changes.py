"""The sorts of change that a comparison lists, and which of them are regressions."""

from dataclasses import dataclass
from enum import Enum


class Category(Enum):
    """Its heading. A regression also has its word for --allow, and its wording for two devices."""

    NEW_FAILURE = ("New failures", "failures", "fails only on B")
    WORSE_FAILURE = ("Failures that got worse", "failures", "fails worse on B")
    LOST_CAPABILITY = ("Lost capabilities", "skips", "is lacking on B")
    NOW_SKIPPED = ("Now skipped", "skips", "is skipped only on B")
    VANISHED = ("Vanished", "vanished", "did not run on B")
    LARGER_ERROR = ("Worst errors that grew", "accuracy", "has a larger worst error on B")
    SLOWER = ("Slower", "speed", "is slower on B")
    SLOWER_MEAN = ("Slower on average", "speed", "is slower on B on average")
    LOST_FIGURE = ("Benchmarks that lost their figure", "speed", "has no figure on B")
    NOISY_MEAN = ("Too noisy to tell on average", None)
    MOVED_IN_NOISE = ("Moved, but too noisy to tell", None)
    TOO_NOISY = ("Too noisy to tell", None)
    NOT_COMPARABLE = ("Benchmarks that are not comparable, since their work changed", None)
    EXPECTED_FAILURE = ("Known flakes, and new tests that the baseline expects to fail", None)
    CHANGED_FAILURE = ("Failures that changed", None)
    FIXED = ("Fixed", None)
    FEWER_WRONG = ("Failures with fewer wrong", None)
    SMALLER_ERROR = ("Worst errors that shrank", None)
    OUTPUT_CHANGED = ("Outputs that changed", None)
    FASTER = ("Faster", None)
    FASTER_MEAN = ("Faster on average", None)
    SAME_SPEED = ("Unchanged in speed", None)
    NEW_CAPABILITY = ("New capabilities", None)
    NEW_TEST = ("New or no longer skipped", None)

    def __init__(self, heading: str, allowed_by: str | None, against: str = "") -> None:
        self.heading = heading
        self.allowed_by = allowed_by
        self.against = against


# A figure that moved is never among the rows that are left out.
MOVES = (Category.SLOWER, Category.FASTER, Category.MOVED_IN_NOISE)
ALLOWANCES = tuple(dict.fromkeys(category.allowed_by for category in Category if category.allowed_by))


@dataclass(frozen=True, slots=True)
class Change:
    category: Category
    subject: str
    detail: str = ""
    rerun: str = ""
    kind: str = ""  # of the failure that came, changed or went
    cause: str = ""
