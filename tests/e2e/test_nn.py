"""Users' layer files, the tile search and its replay, and the kernels under Oclgrind."""

import json

import pytest
from conftest import ROOT

STEM = {"name": "stem", "kind": "conv", "height": 9, "width": 7, "channels": 4, "outputs": 6, "kernel": 3}
SMOKE_SIZES = ("--level", "smoke", "--every-test")
BENCHMARK = "nn/depthwise/layer/14x14x384_k3s1_384/f32"


def layer_file(folder, *layers):
    path = folder / "layers.json"
    path.write_text(json.dumps({"layers": layers}))
    return path


def test_a_users_layer_runs_with_its_own_shape(clvet, tmp_path):
    layer = STEM | {"batch": 2, "stride": [2, 1], "dilation": [1, 2], "padding": [1, 0, 2, 3], "groups": 2}
    path = layer_file(tmp_path, layer | {"type": "i8", "layout": "nchw", "activation": "relu6"})
    assert clvet("list", "nn/user", "--layers", path).stdout.split() == [
        f"nn/user/stem/{algorithm}"
        for algorithm in ("direct", "direct_3x3", "im2col", "implicit_gemm", "matrix")
    ]
    record = clvet.run("nn/user/stem/direct", "--layers", path).records["nn/user/stem/direct"]
    assert (record["status"], record["checked"]) == ("pass", 2 * (2 * 4 * 8 * 6))


def test_a_file_saved_on_windows_means_the_same(clvet, tmp_path):
    clean = clvet("list", "nn/user", "--layers", layer_file(tmp_path, STEM))
    path = tmp_path / "saved.json"
    spaced = STEM | {"name": " stem ", "kind": "conv "}
    path.write_text(json.dumps({"layers": [spaced]}, indent=2).upper() + "\n\n", "utf-8-sig", newline="\r\n")
    assert clean.stdout
    assert clvet("list", "nn/user", "--layers", path).stdout == clean.stdout


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"height": None}, '"height" is missing'),
        ({"channels": 0}, '"channels" must be a whole number from 1'),
        ({"batch": 1.5}, '"batch" must be a whole number'),
        ({"width": "7"}, '"width" must be a whole number from 1 to 1048576, with no quotes'),
        ({"outputs": 1e30}, '"outputs" must be a whole number'),
        ({"kernel": [3, 3, 3]}, '"kernel" must be one number, or'),
        ({"kernel": 8, "padding": "valid"}, '"kernel" leaves no output from an input of 9x7'),
        ({"kernel": 255, "channels": 1000}, '"kernel" and "channels" make sums of more than'),
        ({"padding": [1, 1]}, '"padding" must be "same", "valid", a number or'),
        ({"groups": 4}, '"groups" must divide both'),
        ({"type": "f64"}, '"type" must be "f32", "f16", "u8" or "i8"'),
        ({"bias": "yes"}, '"bias" must be true or false'),
        ({"strides": 2}, '"strides" is not a field of a conv layer'),
        ({"kind": "depthwise"}, '"outputs" is not a field of a depthwise layer'),
        ({"output_padding": 1}, '"output_padding" is not a field of a conv layer'),
        ({"kind": "transposed", "width": 2**20, "stride": 4096}, '"stride" spreads the input over more than'),
        ({"output_shape": [1, 7, 9, 6]}, '"output_shape" must be [1, 9, 7, 6], which the other fields give'),
        ({"KERNEL": 5}, '"kernel" is given twice'),
        ({"name": "First"}, '"name" is also that of layer 1'),
        ({"name": "a/b"}, '"name" must be 1 to 63 letters'),
    ],
)
def test_a_bad_layer_is_named_with_its_field(clvet, tmp_path, change, complaint):
    bad = {field: value for field, value in (STEM | change).items() if value is not None}
    outcome = clvet("list", "--layers", layer_file(tmp_path, STEM | {"name": "first"}, bad))
    assert outcome.code == 2
    assert "layers.json: layer 2 (" + ("" if "name" in change else "stem)") in outcome.stderr
    assert complaint in outcome.stderr


@pytest.mark.parametrize(
    "text", ["", "[]", '{"layers": []}', '{"layers": [3]}', '{"layers":\n[{', "[" * 5000]
)
def test_a_file_without_layers_is_refused(clvet, tmp_path, text):
    (tmp_path / "layers.json").write_text(text)
    outcome = clvet("list", "--layers", "layers.json")
    assert outcome.code == 2
    assert "layers.json" in outcome.stderr


def test_a_layer_too_large_for_the_device_is_a_skip(clvet, tmp_path):
    path = layer_file(tmp_path, STEM | {"height": 10**6, "width": 10**6, "batch": 10**6})
    for command in ("run", "bench"):
        for record in clvet.run(
            "nn/user", "--layers", path, command=command, fault="matrix_unit"
        ).records.values():
            assert record["status"] == "skip"
            assert "too large for the device" in record["message"]


def test_the_search_is_recorded_and_can_be_replayed(clvet, tmp_path):
    first = clvet.run(BENCHMARK, *SMOKE_SIZES, command="bench")
    metrics = first.records[BENCHMARK]["metrics"]
    slowest = max(metrics["search"], key=metrics["search"].get)
    assert metrics["search"][metrics["tuning"][0]] == min(metrics["search"].values())
    assert metrics["roofline_share"] > 0

    def replay(choice):
        metrics["tuning"] = [choice]
        (tmp_path / "earlier.json").write_text(json.dumps(first.results))
        return clvet.run(BENCHMARK, *SMOKE_SIZES, "--tuning", "earlier.json", command="bench").records[
            BENCHMARK
        ]

    replayed = replay(slowest)
    assert (replayed["status"], replayed["metrics"]["tuning"]) == ("pass", [slowest])
    assert not replayed["metrics"]["search"]
    assert "does not offer" in replay("winograd_4x4/64x64x8x8x8")["message"]


def test_the_layer_and_tuning_files_of_0_1_0_open_whole(clvet):
    """Version 0.1.0 wrote tuning.json from layers.json, so it also shows how that version read each layer."""
    samples = ROOT / "tests/samples/0.1.0"
    earlier = {r["test"]: r["metrics"] for r in json.loads((samples / "tuning.json").read_text())["results"]}
    files = ("--layers", samples / "layers.json", "--tuning", samples / "tuning.json")
    outcome = clvet.run("nn/user", "nn/network/mobilenet_v1/f32", *files, *SMOKE_SIZES, command="bench")
    assert outcome.statuses == dict.fromkeys(earlier, "pass")
    for name, record in outcome.records.items():
        assert not record["metrics"].get("search"), name
        for metric in ("tuning", "layer", "flops", "bytes"):
            assert record["metrics"].get(metric) == earlier[name].get(metric), (name, metric)


def test_oclgrind_finds_no_fault_in_the_kernels_that_cooperate(clvet):
    names = ["nn/conv/implicit_gemm/f32/tile_32x32x8x4x4", "nn/fully_connected/gemv/u8/nhwc"]
    assert clvet.run(*names, *SMOKE_SIZES, stack="oclgrind").statuses == dict.fromkeys(names, "pass")


def test_a_users_float_layer_also_runs_on_images_that_the_device_can_hold(clvet, tmp_path):
    far = STEM | {"type": "f16", "groups": 2, "batch": 3, "stride": 4096, "padding": [9000, 1, 1, 9000]}
    path = layer_file(tmp_path, far, STEM | {"name": "wide", "width": 2**17, "height": 1})
    records = clvet.run("nn/user/stem/image_as_float", "nn/user/wide/image", "--layers", path).records
    assert records["nn/user/stem/image_as_float"]["status"] == "pass"
    assert "needs an image of 131072x1" in records["nn/user/wide/image"]["message"]


def test_a_missing_builtin_fails_only_the_layer_that_calls_it(clvet):
    others = ["nn/activation/relu/f32", "nn/activation/tanh/f32", "nn/elementwise/add/f32"]
    outcome = clvet.run(
        "nn/activation/sigmoid/f32", *others, *SMOKE_SIZES, "--no-rerun", fault="exp_is_missing"
    )
    assert outcome.statuses == {"nn/activation/sigmoid/f32": "fail"} | dict.fromkeys(others, "pass")
