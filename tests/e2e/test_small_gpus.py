"""A GPU's work is sized by trial and by memory (tests/faults/small_gpu.c)."""

import json
import os

import pytest

MOBILENET = "nn/network/mobilenet_v1"
GEMV, DEPTHWISE = "nn/fully_connected/gemv/f32", "nn/depthwise/direct/f32"
LONG = pytest.mark.skipif("CLVET_LONG_TESTS" not in os.environ, reason="set CLVET_LONG_TESTS=1")


def passed(clvet, *arguments, **options):
    outcome = clvet.run(*arguments, "--no-rerun", "-j", 1, **options)
    assert set(outcome.statuses.values()) == {"pass"}, outcome.stdout
    return outcome.records


def metrics(clvet, benchmark, fault):
    return passed(clvet, benchmark, "--exact", command="bench", fault=fault)[benchmark]["metrics"]


@pytest.mark.parametrize(
    "test",
    [
        "vision/filter/3x3/mirror",
        "vision/motion/16x16",
        "nn/reduce/sum/channels/f32",
        "nn/elementwise/add/u8",
    ],
)
def test_a_slow_gpu_is_judged_on_the_same_inputs(clvet, test):
    slow, plain = (passed(clvet, test, fault=fault)[test] for fault in ("slow_gpu", None))
    assert slow["checked"] == plain["checked"]


@pytest.mark.parametrize("algorithm", ["direct", "implicit_gemm", "winograd_2x2"])
def test_a_slow_gpu_gets_a_large_layer_in_pieces(clvet, tmp_path, algorithm):
    layer = {"name": "wide", "kind": "conv", "height": 260, "width": 260, "channels": 1, "outputs": 8}
    (tmp_path / "layers.json").write_text(json.dumps({"layers": [layer | {"kernel": 3}]}))
    passed(clvet, f"nn/user/wide/{algorithm}", "--exact", "--layers", "layers.json", fault="slow_gpu")


@pytest.mark.parametrize(
    "benchmark",
    ["peak/compute/f32", "peak/bandwidth/global/read", "vision/sobel/mirror"],
)
def test_a_slow_gpu_gets_a_checked_figure(clvet, benchmark):
    assert metrics(clvet, benchmark, "slow_gpu")["value"] > 0


def test_the_shape_of_a_peak_is_the_one_that_is_fastest(clvet):
    """This GPU's time goes by the number of work-items, so the shapes that suit CPUs win."""
    assert metrics(clvet, "peak/bandwidth/global/copy", "slow_gpu")["shape"].startswith("groups of 1,")


@pytest.mark.parametrize(
    ("benchmark", "fault", "batch"),
    [
        (GEMV, "fast_cpu", 64),
        (GEMV, "modest_gpu", 2),
        (DEPTHWISE, "fast_with_small_memory", 4),  # 1.1 MiB an image, in a quarter of 24 MiB
    ],
)
def test_the_batch_follows_speed_and_memory(clvet, benchmark, fault, batch):
    assert metrics(clvet, benchmark, fault)["batch"] == batch


@pytest.mark.parametrize(("fault", "frames"), [("fast_cpu", 16), ("modest_gpu", 1)])
def test_the_frames_follow_speed(clvet, fault, frames):
    assert metrics(clvet, "vision/histogram/noise", fault)["shape"].startswith(f"{frames}x720x1280x1")


def test_mobilenet_skips_where_each_layer_fits_and_the_whole_does_not(clvet):
    records = clvet.run(MOBILENET, "--no-rerun", "-j", 1, fault="small_memory").records
    assert records[f"{MOBILENET}/f32"]["status"] == "skip"
    assert "needs 37 MiB of global memory" in records[f"{MOBILENET}/f32"]["message"]
    assert records[f"{MOBILENET}/u8"]["status"] == "pass"


@pytest.mark.parametrize(
    ("test", "stack"),
    [
        ("workgroup/ids/many_groups:along_x", "pocl"),
        ("workgroup/barrier/loop/extreme_sizes:largest", "pocl"),
        pytest.param("workgroup/language/counted_loops", "pocl", marks=LONG),
        pytest.param("workgroup/local/regions", "pocl", marks=LONG),
        pytest.param("atomic/lock/acq_rel/local", "pocl", marks=LONG),
        pytest.param("subgroup/barrier/local", "pocl7", marks=LONG),
        ("subgroup/reduce_add/u32", "pocl7"),
    ],
)
def test_the_exhaustive_level_shrinks_what_cannot_be_divided(clvet, test, stack):
    arguments = (test, "--exact", "--level", "exhaustive")
    (record,) = passed(clvet, *arguments, stack=stack, fault="long_run_gpu").values()
    assert "smaller launches" in record["summary"]


def test_a_slow_gpu_sweeps_the_same_inputs_in_smaller_blocks(clvet):
    test, arguments = "math/fabs/f32", ("--exact", "--level", "exhaustive", "--range", "1:4")
    slow, plain = (passed(clvet, test, *arguments, fault=fault)[test] for fault in ("long_run_gpu", None))
    assert slow["checked"] == plain["checked"] >= 1 << 24
    assert slow["metrics"] == plain["metrics"]


@pytest.mark.parametrize("benchmark", ["buffer/copy/unaligned", "image/fill/2d/rgba8/aligned"])
def test_a_slow_command_is_timed_on_fewer_bytes(clvet, benchmark):
    assert 1 << 20 <= metrics(clvet, benchmark, "long_run_gpu")["size"] <= 4 << 20


@pytest.mark.parametrize(
    ("fault", "size"), [pytest.param("fast_cpu", 256 << 20, marks=LONG), ("modest_gpu", 64 << 20)]
)
def test_the_size_beyond_the_caches_follows_speed(clvet, fault, size):
    assert metrics(clvet, "buffer/fill/pattern128/aligned", fault)["size"] == size
