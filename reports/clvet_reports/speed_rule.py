"""Whether benchmarks got slower, stayed, or are too noisy to tell. See docs/commands.md.

All amounts are natural logarithms of ratios of speed, which for small ones are fractions.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

from .results import Speed
from .student import NEARLY_NORMAL, exceeded_with

FALSE_ALARM_CHANCE = 0.01  # for each of: all single benchmarks, all families, and the mean of all
BEYOND_ANY_NOISE = math.log(4)
LAUNCH_JITTER_SECONDS = 2e-6  # with where its memory lies, and how warm the caches are


@dataclass(frozen=True)
class Noise:
    drift: float  # what all of a run's processes may share, so that no interval shows it
    tolerance: float  # what an interval must rule out for "unchanged"
    # Standard deviations that are assumed where a file has one process: a benchmark's, and a whole run's.
    of_process: float
    of_run: float


DEVICE_NOISE = Noise(drift=0.01, tolerance=0.05, of_process=0.0125, of_run=0.005)
HOST_NOISE = Noise(drift=0.04, tolerance=0.15, of_process=0.2, of_run=0.07)


class Answer(Enum):
    SLOWER = "slower"
    FASTER = "faster"
    UNCHANGED = "unchanged"
    TOO_NOISY = "too noisy to tell"


@dataclass(frozen=True)
class Error:
    variance: float
    freedom: int


@dataclass(frozen=True)
class Difference:
    amount: float  # above 0 is faster
    errors: tuple[Error, Error]
    drift: float
    tolerance: float

    def reach(self, chance: float) -> float:
        """How far noise alone takes `amount` to one side with that chance, by Welch's test."""
        variance = sum(error.variance for error in self.errors)
        if not 0 < variance < math.inf:
            return variance
        freedom = 1 / sum((error.variance / variance) ** 2 / error.freedom for error in self.errors)
        return math.sqrt(variance) * exceeded_with(chance, min(round(freedom), NEARLY_NORMAL))

    def answer(self, questions: int) -> Answer:
        """As one of so many questions, which share the chance of a false alarm."""
        size, reach = abs(self.amount), self.reach(0.025)
        if size > self.drift + min(self.reach(FALSE_ALARM_CHANCE / questions), BEYOND_ANY_NOISE):
            return Answer.FASTER if self.amount > 0 else Answer.SLOWER
        unchanged = size + reach <= self.tolerance and size - reach <= self.drift
        return Answer.UNCHANGED if unchanged else Answer.TOO_NOISY


def error_of(speed: Speed, noise: Noise) -> Error:
    half_width = (math.log(speed.high) - math.log(speed.low)) / 2 if speed.low else math.inf
    if freedom := max(len(speed.process_ratios) - 1, 0):
        return Error((half_width / exceeded_with(0.025, min(freedom, NEARLY_NORMAL))) ** 2, freedom)
    jitter = min(LAUNCH_JITTER_SECONDS / (speed.launch_seconds or math.inf), HOST_NOISE.of_process)
    return Error((half_width / 1.96) ** 2 + max(noise.of_process, jitter) ** 2, NEARLY_NORMAL)


def error_of_mean(speeds: Sequence[Speed], noises: Sequence[Noise]) -> Error:
    """A busy spell slows many benchmarks of one round together, so the rounds' own means tell the noise."""
    variances = (error_of(speed, noise).variance for speed, noise in zip(speeds, noises, strict=True))
    apart = sum(min(variance, BEYOND_ANY_NOISE**2) for variance in variances) / len(speeds) ** 2
    rounds = min(len(speed.process_ratios) for speed in speeds)
    if rounds < 2:
        return Error(apart + statistics.fmean(noise.of_run for noise in noises) ** 2, NEARLY_NORMAL)
    means = [
        statistics.fmean(math.log(speed.process_ratios[k]) * (1 if speed.is_rate else -1) for speed in speeds)
        for k in range(rounds)
    ]
    return Error(max(statistics.variance(means) / rounds, apart), rounds - 1)


@dataclass(frozen=True)
class SpeedRule:
    threshold: float | None  # the user's, which replaces both the drift and the tolerance
    on_cpu: bool

    def difference(self, pairs: Sequence[tuple[Speed, Speed]]) -> Difference:
        """From the old figure to the new: of one benchmark, or of the geometric mean of several."""
        noises = [
            HOST_NOISE if self.on_cpu or a.host_timed or b.host_timed else DEVICE_NOISE for a, b in pairs
        ]
        old, new = (
            error_of(speeds[0], noises[0]) if len(speeds) == 1 else error_of_mean(speeds, noises)
            for speeds in zip(*pairs, strict=True)
        )
        amount = statistics.fmean(
            (math.log(b.value) - math.log(a.value)) * (1 if a.is_rate else -1) for a, b in pairs
        )
        if self.threshold is not None:
            return Difference(amount, (old, new), *[-math.log1p(-self.threshold)] * 2)
        drift = statistics.fmean(noise.drift for noise in noises)
        return Difference(amount, (old, new), drift, statistics.fmean(noise.tolerance for noise in noises))
