"""When two figures of a benchmark differ by more than two runs on one stack do. See docs/commands.md."""

import math
from dataclasses import dataclass

from .results import Speed

DEVICE_THRESHOLD = 0.05
# What the host times or runs moves with its other load, by more than any one run's interval shows.
HOST_THRESHOLD = 0.35
# A launch's time moves this much with where its memory lies and how warm the caches are.
LAUNCH_JITTER_SECONDS = 5e-6


def speed_range(speed: Speed) -> tuple[float, float]:
    """The interval, as rates: the slowest end first."""
    return (
        (speed.low, speed.high)
        if speed.is_rate
        else (1 / speed.high, 1 / speed.low if speed.low else math.inf)
    )


@dataclass(frozen=True)
class SpeedRule:
    threshold: float | None  # the user's, which replaces every default
    on_cpu: bool

    def threshold_between(self, a: Speed, b: Speed) -> float:
        if self.threshold is not None:
            return self.threshold
        if self.on_cpu or a.host_timed or b.host_timed:
            return HOST_THRESHOLD
        launch = a.launch_seconds or math.inf
        return max(DEVICE_THRESHOLD, min(LAUNCH_JITTER_SECONDS / launch, HOST_THRESHOLD))

    def is_slower(self, speed: Speed, than: Speed) -> bool:
        """Only if the gap between the two intervals is wider than the threshold."""
        return speed_range(speed)[1] < speed_range(than)[0] * (1 - self.threshold_between(speed, than))
