"""Figures and names as people read them."""

import math
import re

from .results import MAIN_CASE, Case, Failure, Result, Speed

SI_PREFIXES = dict(zip(range(-4, 7), ("p", "n", "µ", "m", "", "k", "M", "G", "T", "P", "E"), strict=True))
BINARY_UNITS = ("B", "KiB", "MiB", "GiB", "TiB")
SUMMARY_LENGTH = 240

# Line breaks, terminal escapes, and the code points that XML or UTF-8 cannot hold.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


def one_line(text: str) -> str:
    return UNPRINTABLE.sub(" ", text).strip()


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1] + "…"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def quantity(value: float, unit: str) -> str:
    """Three digits and a prefix, like 64.5 TFLOP/s."""
    value = float(f"{value:.3g}")
    power = math.floor(math.log10(value) / 3) if 0 < value < math.inf else 0
    if power not in SI_PREFIXES:
        power = 0
    return f"{value / 1000.0**power:.3g} {SI_PREFIXES[power]}{unit}"


def byte_size(size: float) -> str:
    power = min(max(int(math.log2(size) // 10), 0), len(BINARY_UNITS) - 1)
    return f"{size / 1024**power:.4g} {BINARY_UNITS[power]}"


def ulp(error: float) -> str:
    return f"{error:.2f}".rstrip("0").rstrip(".") if error < 1e5 else f"{error:.3g}"


def speed_text(speed: Speed) -> str:
    spread = max(speed.high - speed.value, speed.value - speed.low) / speed.value
    return f"{quantity(speed.value, speed.unit)} ±{spread:.1%}{', noisy' if speed.noisy else ''}"


def accuracy_text(result: Result) -> str:
    if result.max_ulp is None:
        return ""
    limit = "" if result.limit_ulp is None else f" (limit {ulp(result.limit_ulp)})"
    return f"{ulp(result.max_ulp)} ULP{limit}"


def failure_text(failure: Failure, message: str) -> str:
    if failure.input and failure.got and failure.allowed:
        return f"{failure.input}: got {failure.got}, allowed {failure.allowed}"
    return message


def wrong_text(failure: Failure) -> str:
    remark = {"rough": " (roughly)", "varies": " (varies from run to run)"}.get(failure.steadiness, "")
    return f"{failure.wrong:,}{remark}" if failure.wrong else ""


def failed_case_text(case: Case) -> str:
    """Like "rgba_float (wrong_result, 12 wrong)"."""
    wrong = case.failure.wrong and f"{case.failure.wrong} wrong"
    facts = (case.outcome, wrong, case.flaky and "flaky", case.known and "known")
    return f"{case.name} ({', '.join(fact for fact in facts if fact)})"


def case_summary(case: Case) -> str:
    return shorten(one_line(failure_text(case.failure, case.message)), SUMMARY_LENGTH)


def failure_summary(result: Result) -> str:
    if not (failed := result.failed_cases):
        return failure_text(result.failure, result.message)
    case = result.leading_failure
    label = case.outcome if case.name == MAIN_CASE else f"{case.outcome} in {case.name}"
    others = f" (and {counted(len(failed) - 1, 'more case')})" if len(failed) > 1 else ""
    return f"{label}{others}: {failure_text(case.failure, case.message)}"


def summary(result: Result) -> str:
    """The most telling line about a result."""
    if result.failed:
        return shorten(one_line(failure_summary(result)), SUMMARY_LENGTH)
    figures = [speed_text(result.speed) if result.speed else "", accuracy_text(result)]
    parts = [*(figures if any(figures) else [result.summary]), result.message]
    if result.cases and result.status == "pass":
        parts.append(f"{counted(len(result.cases), 'case')} skipped")
    return shorten(one_line("; ".join(filter(None, parts))), SUMMARY_LENGTH)
