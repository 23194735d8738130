"""Student's distribution, which the standard library lacks."""

import math
from functools import cache
from statistics import NormalDist

NEARLY_NORMAL = 200  # degrees of freedom


def central_chance(t: float, freedom: int) -> float:
    """Of a value between -t and t. For whole degrees of freedom the series is finite."""
    angle = math.atan(t / math.sqrt(freedom))
    odd = freedom % 2
    total, term = 0.0, math.cos(angle) if odd else 1.0
    for k in range(1 + odd, freedom, 2):
        total += term
        term *= math.cos(angle) ** 2 * k / (k + 1)
    return (angle + math.sin(angle) * total) * 2 / math.pi if odd else math.sin(angle) * total


@cache
def exceeded_with(chance: float, freedom: int) -> float:
    """The value that is exceeded with that chance."""
    if freedom >= NEARLY_NORMAL:
        return -NormalDist().inv_cdf(chance)
    low, high = 0.0, math.pi / 2
    for _ in range(50):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if central_chance(math.tan(middle), freedom) < 1 - 2 * chance else (low, middle)
        )
    return math.tan(high)
