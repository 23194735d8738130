"""The tests of matrix units, on a unit that the fault layer writes in plain OpenCL C."""

import pytest

TILES = [f"matrix/tile/{name}" for name in ("bf16", "f16", "i8", "tf32")]
LAYERS = ["nn/conv/matrix/tf32/nhwc", "nn/conv/matrix/i8/nhwc", "nn/fully_connected/matrix/f16/nhwc"]
QUICK = ("--level", "smoke", "--every-test", "--no-rerun")


def statuses(outcome):
    return {name: record["status"] for name, record in outcome.records.items()}


@pytest.mark.parametrize(
    ("fault", "reason"), [(None, "the compiler takes none"), ("matrix_unit_is_idle", "comes out wrong")]
)
def test_without_a_unit_that_passes_the_probe_they_skip(clvet, fault, reason):
    for record in clvet.run(TILES[-1], LAYERS[0], fault=fault).records.values():
        assert record["status"] == "skip"
        assert record["message"].startswith("needs a matrix unit for tf32") and reason in record["message"]


def test_a_right_unit_passes(clvet):
    assert statuses(clvet.run(*TILES, *LAYERS, *QUICK, fault="matrix_unit")) == dict.fromkeys(
        TILES + LAYERS, "pass"
    )


def test_a_unit_that_loses_bits_fails(clvet):
    names = [TILES[-1], LAYERS[0]]
    assert statuses(clvet.run(*names, *QUICK, fault="matrix_unit_loses_bits")) == dict.fromkeys(names, "fail")


@pytest.mark.parametrize(("fault", "status"), [("matrix_unit", "pass"), ("matrix_unit_swaps_terms", "fail")])
def test_the_peak_is_checked(clvet, fault, status):
    name = "peak/compute/matrix_i8"
    record = clvet.run(name, *QUICK, command="bench", fault=fault).records[name]
    assert (record["status"], "metrics" in record) == (status, status == "pass")
