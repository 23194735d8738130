"""How the verdicts of a test and of its cases changed between two runs."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from .changes import Category, Change
from .formats import case_summary, counted, summary
from .results import FAILURE_KINDS, MAIN_CASE, Case, Result

# How far two runs of one driver may differ in a rough count.
ROUGH_FACTOR = 1.25
ROUGH_MARGIN = 2


@dataclass(frozen=True)
class Conditions:
    same_inputs: bool
    allow_flaky: bool  # the new run's option


def is_tolerated(new: Result, flaky: bool, conditions: Conditions) -> bool:
    known = new.excused and new.verdict == "known_flake"
    return known or (flaky and conditions.allow_flaky and new.status != "error")


def status_category(old: Result | None, new: Result, conditions: Conditions) -> Category | None:
    if old is not None and old.status == new.status:
        return None
    if new.status == "skip":
        return Category.NOW_SKIPPED if old else Category.NEW_TEST
    if new.status == "pass":
        return Category.FIXED if old and old.failed else Category.NEW_TEST
    if is_tolerated(new, new.flaky, conditions):
        return Category.EXPECTED_FAILURE
    if old is None or old.status == "error":  # nothing was known of the driver
        return Category.EXPECTED_FAILURE if new.excused else Category.NEW_FAILURE
    if not old.failed:
        return Category.NEW_FAILURE
    if new.status == "error":
        return Category.WORSE_FAILURE
    # Before clvet 0.2 a test ended at its first failure, and never saw a later case crash.
    if {old.status, old.first_status} & {new.status, new.first_status}:
        return None
    return Category.WORSE_FAILURE if old.status == "fail" else Category.CHANGED_FAILURE


def change_of_test(category: Category, old: Result | None, new: Result) -> Change:
    statuses = f"{old.shown_status} -> {new.shown_status}" if old else new.shown_status
    detail = summary(new) if new.status != "pass" else ""
    change = Change(category, new.test, f"{statuses}: {detail}" if detail else statuses, new.rerun)
    failed = old if category is Category.FIXED else new
    return with_cause(change, failed.leading_failure) if failed and failed.failed else change


def change_of_case(category: Category, new: Result, case: Case, detail: str) -> Change:
    return with_cause(Change(category, new.subject(case.name), detail, new.rerun_of(case.name)), case)


def with_cause(change: Change, case: Case) -> Change:
    return replace(change, kind=case.outcome, cause=case.cause) if case.failed else change


def status_changes(category: Category, old: Result | None, new: Result) -> Iterator[Change]:
    """One for the test. If its cases failed for several causes, one for each, so that none hides another."""
    by_cause = {(case.kind, case.cause): case for case in reversed(new.failed_cases) if case.cause}
    if len(by_cause) < 2:
        yield change_of_test(category, old, new)
        return
    for case in reversed(by_cause.values()):
        step = f"{old.shown_status} -> {case.outcome}" if old else case.outcome
        yield change_of_case(category, new, case, f"{step}: {case_summary(case)}")


def count_category(old: Case, new: Case) -> Category | None:
    """For one kind of failure on the same inputs."""
    counts = {old.failure.steadiness, new.failure.steadiness}
    before, after = old.failure.wrong, new.failure.wrong
    if before is None or after is None or old.flaky or new.flaky or not counts <= {"exact", "rough"}:
        return None
    least, most = sorted((before, after))
    if most <= (least * ROUGH_FACTOR + ROUGH_MARGIN if "rough" in counts else least):
        return None
    return Category.WORSE_FAILURE if after > before else Category.FEWER_WRONG


def kind_category(old: Case | None, new: Case) -> Category:
    """For a case that did not fail in this way before."""
    if old is None or not old.failed or old.status == "error":
        return Category.NEW_FAILURE
    if old.kind not in FAILURE_KINDS or new.kind not in FAILURE_KINDS:
        return Category.WORSE_FAILURE
    # After a wrong result even a lighter kind is worse: a launch that is refused gives no result at all.
    worse = old.kind == "wrong_result" or FAILURE_KINDS.index(new.kind) < FAILURE_KINDS.index(old.kind)
    return Category.WORSE_FAILURE if worse else Category.CHANGED_FAILURE


def failed_case_changes(old: Result, new: Result, conditions: Conditions) -> Iterator[Change]:
    by_name = {case.name: case for case in old.cases}
    by_outcome = {(case.name, case.outcome): case for case in old.cases}
    old_kinds = {case.outcome for case in old.failed_cases}
    races = old.races or new.races
    for case in new.failed_cases:
        before = by_outcome.get((case.name, case.outcome), by_name.get(case.name))
        if races and case.outcome in old_kinds:
            continue
        category: Category | None
        if before and before.outcome == case.outcome:
            if not conditions.same_inputs or not (category := count_category(before, case)):
                continue
            step = f"{before.failure.wrong:,} -> {case.failure.wrong:,} wrong"
        else:
            category = kind_category(before, case)
            step = f"{before.outcome} -> {case.outcome}" if before else case.outcome
        if category.allowed_by and is_tolerated(new, case.flaky, conditions):
            category = Category.EXPECTED_FAILURE
        yield change_of_case(category, new, case, f"{step}: {case_summary(case)}")


def skipped_case_changes(old: Result, new: Result, conditions: Conditions) -> Iterator[Change]:
    old_cases = {case.name: case for case in old.cases}
    # Passes are only counted. With other inputs, a case that was not listed may not have existed.
    passed = old.cases_passed or 0
    were_passes = passed and (conditions.same_inputs or (new.cases_passed or 0) < passed)
    for case in new.cases:
        before = old_cases.get(case.name)
        if not case.failed and (before.failed if before else were_passes):
            step = f"{before.outcome if before else 'pass'} -> skip"
            yield change_of_case(Category.NOW_SKIPPED, new, case, f"{step}: {case_summary(case)}")


def unlisted_case_changes(old: Result, new: Result, conditions: Conditions) -> Iterator[Change]:
    """A case that is no longer listed has passed, unless fewer cases ran."""
    if new.only_cases not in ("", old.only_cases):
        yield Change(Category.VANISHED, new.test, f"only the cases {new.only_cases} ran")
        return
    if new.case_count < old.case_count and conditions.same_inputs and not old.unsteady:
        # A failure outside the cases ends the test, and is a change of its own.
        if all(case.name != MAIN_CASE for case in new.failed_cases):
            ran = f"{counted(old.case_count, 'case')} -> {new.case_count:,}"
            yield Change(Category.VANISHED, new.test, ran, new.rerun)
        return
    listed = {case.name for case in new.cases}
    if old.failed and not new.failed and not listed & {case.name for case in old.failed_cases}:
        yield change_of_test(Category.FIXED, old, new)
        return
    stopped = any(case.name == MAIN_CASE for case in new.failed_cases) and new.case_count < old.case_count
    for case in old.cases:
        if case.name not in listed and not stopped and not (case.failed and (old.races or new.races)):
            category = Category.FIXED if case.failed else Category.NEW_TEST
            yield change_of_case(category, new, case, f"{case.outcome} -> pass")


def lost_checks(old: Result, new: Result, conditions: Conditions) -> Change | None:
    """What shows that a failure got worse where cases and kinds do not."""
    if old.status != "fail" or new.status != "fail" or old.only_cases != new.only_cases:
        return None
    if (lost := (old.defined_overloads or 0) - (new.defined_overloads or 0)) > 0:
        step = f"lost {counted(lost, 'overload')}"
    elif old.checked and not (new.checked or new.failure.got) and (conditions.same_inputs or old.failure.got):
        step = f"{old.checked:,} -> 0 checked"
    else:
        return None
    change = Change(Category.WORSE_FAILURE, new.test, f"{step}: {summary(new)}", new.rerun)
    return with_cause(change, new.leading_failure)


def lists_cases(result: Result) -> bool:
    """Whether the record says how each case ended."""
    return result.status == "pass" or any(case.status != "error" for case in result.failed_cases)


def verdict_changes(old: Result | None, new: Result, conditions: Conditions) -> list[Change]:
    changes: list[Change] = []
    if old and lists_cases(old) and lists_cases(new) and (old.failed or not new.failed):
        for find in (failed_case_changes, skipped_case_changes, unlisted_case_changes):
            changes += find(old, new, conditions)
    elif category := status_category(old, new, conditions):
        changes += status_changes(category, old, new)
    explained = any(
        change.category.allowed_by or change.category is Category.EXPECTED_FAILURE for change in changes
    )
    if old and not explained and (change := lost_checks(old, new, conditions)):
        changes.append(change)
    return changes
