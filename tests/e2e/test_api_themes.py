"""Single cases of the tests in suites/api/themes, and the reproducers that are cut from their source."""

import os

import pytest

LONG = "CLVET_LONG_TESTS" in os.environ
long = pytest.mark.skipif(not LONG, reason="too costly for CI; set CLVET_LONG_TESTS=1")
# PoCL 3.1 has these defects itself, or lacks the feature.
NOT_ON_POCL = {"api_start_unguarded", "api_first_attribute_only", "api_one_sub_group"}


def kind_of(clvet, case, **options):
    """None if the case passes."""
    test, name = f"api/{case}".split(":")
    outcome = clvet.run(f"{test}:{name}", "--no-rerun", **options)
    if outcome.statuses[test] == "skip":
        pytest.skip(outcome.records[test]["message"])
    return outcome.cases(test).get(name)


# Real drivers fail other cases of these tests, so test_faults.py cannot use them.
@pytest.mark.parametrize(
    ("fault", "case", "kind"),
    [
        ("api_barrier_is_marker", "events/markers:out_of_order/barrier", "wrong_result"),
        ("api_callback_at_once", "events/callbacks:complete/before", "wrong_result"),
        ("api_failure_is_success", "events/failed:read/not_run", "wrong_result"),
        ("api_callback_deadlocks", "events/in_callback:user_event/set_user_event", "hang"),
        ("api_start_unguarded", "threads/first_calls:find_device", "wrong_result"),
        ("api_no_default_device", "devices/types:find/default", "wrong_result"),
        ("api_options_forgotten", "programs/states:compiled/options", "wrong_result"),
        ("api_large_group_skipped", "kernels/largest_group:private_256_bytes", "wrong_result"),
        ("api_no_submit_stamp", "events/profiling/order:copy", "wrong_result"),
        pytest.param(
            "api_stamps_in_microseconds", "events/profiling/clock:pause/copy", "wrong_result", marks=long
        ),
        pytest.param(
            "api_first_attribute_only",
            "kernels/attributes:declared/text_of_hints",
            "wrong_result",
            marks=long,
        ),
        pytest.param("api_one_sub_group", "kernels/required_sub_groups:8", "wrong_result", marks=long),
        pytest.param("api_failure_is_success", "events/failed:read/wait", "accepted", marks=long),
        pytest.param(
            "api_sub_device_has_all_units",
            "devices/sub_devices:equally_one/units",
            "wrong_result",
            marks=long,
        ),
        pytest.param(
            "api_migration_loses_word", "devices/several:sub_devices/migration", "wrong_result", marks=long
        ),
        pytest.param(
            "api_compile_calls_back_early", "programs/callbacks:compiled", "wrong_result", marks=long
        ),
        pytest.param("api_kernel_names_cut", "programs/names:kernel/100", "wrong_result", marks=long),
        pytest.param(
            "api_argument_tail_lost", "kernels/arguments:structs/odd_sizes", "wrong_result", marks=long
        ),
    ],
)
def test_case_catches_fault_and_reproduces_it(clvet, fault, case, kind):
    stack = "intel" if fault in NOT_ON_POCL else "pocl"
    assert kind_of(clvet, case, stack=stack) is None
    assert kind_of(clvet, case, stack=stack, fault=fault) == kind
    reproducer = clvet.reproducer(f"api/{case}", stack=stack, fault=fault)
    shown, clean = reproducer(stack=stack, fault=fault), reproducer(stack=stack)
    assert (shown.code, clean.code) == (1, 0), shown.stderr + clean.stderr


@long
@pytest.mark.parametrize(
    ("case", "wrong", "right"),
    [
        ("events/failed:user_event/callback", "pocl3", "intel"),
        ("events/in_callback:user_event/set_and_release", "pocl3", "intel"),
        ("events/profiling/clock:pause/kernel", "rusticl22", "pocl"),
        ("threads/first_calls:find_device", "pocl7", "intel"),
        ("devices/types:find/default", "rusticl22", "pocl"),
        ("devices/sub_devices:equally_one/context", "pocl3", "intel"),
        ("programs/states:link_failed/make", "pocl3", "intel"),
        ("programs/names:kernel/300", "pocl3", "intel"),
        ("kernels/local_memory_size:both", "rusticl22", "pocl"),
        ("kernels/largest_group:private_4_kib", "pocl3", "intel"),
        ("kernels/required_sub_groups:8", "pocl7", "intel"),
    ],
)
def test_real_defect_has_a_reproducer(clvet, case, wrong, right):
    assert kind_of(clvet, case, stack=wrong)
    reproducer = clvet.reproducer(f"api/{case}", stack=wrong)
    assert (reproducer(stack=wrong).code, reproducer(stack=right).code) == (1, 0)
