"""clvet layers, against each format's own runtime. CLVET_MODELS may name a folder of further models."""

import json
import os
import random
import re
import subprocess
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from ai_edge_litert.interpreter import Interpreter, OpResolverType
from conftest import BUILD
from onnx import TensorProto, helper, numpy_helper
from onnx.helper import make_node
from results_samples import run_here
from tflite_oracle import Tensor, operator_model, pack, run_operator

ONNX_TESTDATA = Path("/usr/share/libonnx-testdata/data")
MODELS = sorted(Path(os.environ["CLVET_MODELS"]).iterdir()) if "CLVET_MODELS" in os.environ else []


@pytest.fixture
def layers(capfd, tmp_path):
    """Runs the command. What it writes must be a file that --layers takes, which checks `output_shape`."""

    def run(model, *options):
        path, output = model, tmp_path / "layers.json"
        if not isinstance(model, Path):
            path = tmp_path / "model"
            path.write_bytes(model if isinstance(model, bytes) else model.SerializeToString())
        capfd.readouterr()
        done = run_here(capfd, "layers", path, *options, "-o", output)
        if done.code == 0:
            done.results = json.loads(output.read_text(encoding="utf-8"))
            listed = subprocess.check_output(
                [BUILD / "clvet", "list", "--bench", "nn/user", "--layers", output]
            )
            assert len(listed.split()) == len(done.results["layers"])
        return done

    return run


def fields(done, *names):
    assert done.code == 0, done.stderr
    return [tuple(layer.get(name) for name in names) for layer in done.results["layers"]]


def sum_of_taps(layer, image):
    """What the layer's entry makes of an NHWC image when every weight is 1."""
    kernel, stride, dilation = (np.broadcast_to(layer[name], 2) for name in ("kernel", "stride", "dilation"))
    groups = layer.get("groups", layer["channels"])
    sums = image.reshape(*image.shape[:3], groups, -1).sum(-1)
    out = np.zeros((*layer["output_shape"][:3], groups))
    transposed = layer["kind"] == "transposed"
    near, far = (sums, out) if transposed else (out, sums)
    for place in np.ndindex(near.shape[1:3]):
        for tap in np.ndindex(*kernel):
            y, x = place * stride + tap * dilation - layer["padding"][::2]
            if 0 <= y < far.shape[1] and 0 <= x < far.shape[2]:
                (to_y, to_x), (from_y, from_x) = ((y, x), place) if transposed else (place, (y, x))
                out[:, to_y, to_x] += sums[:, from_y, from_x]
    return out.repeat(layer["output_shape"][3] // groups, -1)


def ones(*shape, dtype=np.float32):
    return np.ones(shape, dtype)


def onnx_model(nodes, shape, input_type=TensorProto.FLOAT, **constants):
    graph = helper.make_graph(
        nodes,
        "graph",
        [helper.make_tensor_value_info("x", input_type, shape)],
        [onnx.ValueInfoProto(name=nodes[-1].output[0])],
        [numpy_helper.from_array(np.asarray(values), name) for name, values in constants.items()],
    )
    opsets = [helper.make_opsetid("", 13), helper.make_opsetid("com.microsoft", 1)]
    return helper.make_model(graph, ir_version=8, opset_imports=opsets)


def onnx_session(model):
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(model.SerializeToString(), options)


def tflite_conv(dtype=np.float32, signature=None, **options):
    operands = [Tensor(ones(1, 8, 8, 3, dtype=dtype)), Tensor(ones(4, 3, 3, 3, dtype=dtype)), Tensor(ones(4))]
    output = Tensor(ones(1, 8, 8, 4, dtype=dtype))
    model = operator_model("CONV_2D", operands, output, "Conv2DOptions", strideH=1, strideW=1, **options)
    model.subgraphs[0].inputs, model.buffers[1].data = [0], None
    model.subgraphs[0].tensors[0].shapeSignature = signature
    return model


@pytest.mark.parametrize("operator", ["Conv", "ConvTranspose"])
def test_seeded_onnx_layers_compute_what_the_runtime_does(layers, operator):
    rng = random.Random(operator)
    for _ in range(30):
        count, groups, inputs, outputs = (rng.randint(1, most) for most in (2, 3, 2, 2))

        def draw(least, most, count=count):
            return [rng.randint(least, most) for _ in range(count)]

        mode = rng.choice(["NOTSET", "NOTSET", "VALID", "SAME_UPPER", "SAME_LOWER"])
        options = {"group": groups, "strides": draw(1, 3), "auto_pad": mode}
        if mode == "NOTSET":
            options |= {"pads": draw(0, 2) + draw(0, 2), "dilations": draw(1, 2)}
        weights = ones(groups * outputs, inputs, *draw(1, 4))
        if operator == "ConvTranspose":
            weights = ones(groups * inputs, outputs, *weights.shape[2:])
            options["kernel_shape"] = weights.shape[2:]
            options["output_padding"] = [rng.randrange(stride) for stride in options["strides"]]
        image = (
            np.random.default_rng(0).integers(99, size=(2, groups * inputs, *draw(7, 9))).astype(np.float32)
        )
        model = onnx_model([make_node(operator, ["x", "w"], ["y"], **options)], image.shape, w=weights)
        [expected] = onnx_session(model).run(None, {"x": image})
        done = layers(model)
        assert done.code == 0, (options, weights.shape, done.stderr)
        image, expected = (np.moveaxis(a[:, :, None] if count == 1 else a, 1, -1) for a in (image, expected))
        assert np.array_equal(sum_of_taps(done.results["layers"][0], image), expected), options


@pytest.mark.parametrize("operator", ["CONV_2D", "DEPTHWISE_CONV_2D", "TRANSPOSE_CONV"])
def test_seeded_tflite_layers_compute_what_the_runtime_does(layers, operator):
    rng = random.Random(operator)
    for _ in range(20):
        sizes, kernel, stride, dilation = (
            np.array([rng.randint(*span) for _ in "yx"]) for span in ((7, 9), (1, 4), (1, 3), (1, 2))
        )
        groups, valid = rng.randint(1, 2), rng.randint(0, 1)
        image = Tensor(np.random.default_rng(0).integers(99, size=(2, *sizes, 4)).astype(np.float32))
        options = {"strideH": stride[0], "strideW": stride[1], "padding": valid}
        if operator == "TRANSPOSE_CONV":
            out = (sizes - 1) * stride + (kernel if valid else 1) + [rng.randrange(step) for step in stride]
            operands = [Tensor(np.array([2, *out, 6], np.int32)), Tensor(ones(6, *kernel, 4)), image]
            name = "TransposeConvOptions"
        else:
            options |= {"dilationHFactor": dilation[0], "dilationWFactor": dilation[1]}
            dense = operator == "CONV_2D"
            weights = ones(6, *kernel, 4 // groups) if dense else ones(1, *kernel, 4 * groups)
            operands = [image, Tensor(weights), Tensor(0 * ones(6 if dense else 4 * groups))]
            name = "Conv2DOptions" if dense else "DepthwiseConv2DOptions"
        expected = run_operator(operator, operands, Tensor(ones(1, 1, 1, 1)), name, **options)
        done = layers(pack(operator_model(operator, operands, Tensor(expected), name, **options)))
        assert done.code == 0, (options, done.stderr)
        assert np.array_equal(sum_of_taps(done.results["layers"][0], image.values), expected), options


def test_debians_onnx_test_models(layers):
    if not ONNX_TESTDATA.is_dir():
        pytest.skip("needs libonnx-testdata")
    names = ("*/test_Conv[12]d*", "*/test_ConvT*", "*/test_Linear*", "*/test_*conv*")
    folders = [
        folder
        for name in names
        for folder in ONNX_TESTDATA.glob(name)
        if not re.search("3d|deform", folder.name)
    ]
    assert sum("Conv2d" in folder.name for folder in folders) >= 11
    for folder in folders:
        batch, channels, *sizes = onnx.load_tensor(folder / "test_data_set_0/output_0.pb").dims
        expected = [batch, *[1, 1, *sizes][-2:], channels]
        assert fields(layers(folder / "model.onnx"), "output_shape") == [(expected,)], folder


def test_onnx_biases_and_activations_are_fused_and_the_rest_is_counted(layers):
    nodes = [
        make_node("Conv", ["x", "w"], ["a"], "first"),
        make_node("BatchNormalization", ["a", "b", "b", "b", "b"], ["b1"]),
        make_node("Clip", ["b1", "zero", "six"], ["c"]),
        make_node("Conv", ["c", "w", "b"], ["d"]),
        make_node("Constant", [], ["six2"], value=numpy_helper.from_array(np.float32(6))),
        make_node("Clip", ["d", "zero", "six2"], ["e"]),
        make_node("Conv", ["e", "w"], ["f"], "shared"),
        make_node("Relu", ["f"], ["g"]),  # Add reads f too
        make_node("Add", ["f", "g"], ["h"]),
        make_node("Conv", ["h", "depth"], ["i"], group=4),
        make_node("Clip", ["i", "", "six"], ["j"]),
        make_node("Flatten", ["j"], ["k"]),
        make_node("Transpose", ["matrix"], ["t"]),
        make_node("MatMul", ["k", "t"], ["l"]),
        make_node("Add", ["b", "l"], ["m"]),
        make_node("Relu", ["m"], ["n"]),
        make_node("Transpose", ["n"], ["o"]),
        make_node("MatMul", ["n", "o"], ["y"]),
    ]
    constants = {"w": ones(4, 4, 1, 1), "b": ones(4), "depth": ones(8, 1, 3, 3), "matrix": ones(4, 72)}
    done = layers(onnx_model(nodes, [2, 4, 5, 5], zero=np.float32(0), six=np.float32(6), **constants))
    assert fields(done, "name", "bias", "activation", "note") == [
        ("01_conv_5x5x4_k1s1_4", True, "relu6", "first and 1 more"),
        ("02_conv_5x5x4_k1s1_4", False, "none", "shared"),
        ("03_depthwise_5x5x4_k3s1_8", False, "none", "i"),
        ("04_fully_connected_72_4", True, "relu", "l"),
    ]
    left_out = ["Relu", "Add", "Clip", "Flatten", "Transpose", "MatMul (no constant weights)"]
    assert done.results["left_out"] == dict.fromkeys(left_out, 1)
    assert "4 distinct layers of 5" in done.stdout and "1 Relu, 1 Add" in done.stdout


def test_each_way_that_onnx_quantizes(layers):
    q = ["scale", "zero"]
    nodes = [
        make_node("QLinearConv", ["x", *q, "w", *q, *q], ["a"]),
        make_node("QLinearAdd", ["a", *q, "a", *q, *q], ["b"], domain="com.microsoft"),
        make_node("DequantizeLinear", ["b", *q], ["c"]),
        make_node("DequantizeLinear", ["w", *q], ["real"]),
        make_node("Conv", ["c", "real"], ["d"]),
        make_node("Conv", ["d", "real"], ["e"]),  # only its weights are quantized
        make_node("QuantizeLinear", ["e", *q], ["f"]),
        make_node("QLinearGlobalAveragePool", ["f", *q, *q], ["g"], domain="com.microsoft", channels_last=0),
        make_node("Flatten", ["g"], ["h"]),
        make_node("QGemm", ["h", *q, "m", *q, "bias", *q], ["y"], domain="com.microsoft", transB=1),
    ]
    for name, dtype, element in (("u8", np.uint8, TensorProto.UINT8), ("i8", np.int8, TensorProto.INT8)):
        weights = {
            "w": ones(2, 2, 2, 2, dtype=dtype),
            "m": ones(7, 2, dtype=dtype),
            "bias": ones(7, dtype=np.int32),
        }
        model = onnx_model(nodes, [1, 2, 6, 6], element, scale=np.float32(1), zero=dtype(0), **weights)
        assert onnx_session(model).run(None, {"x": ones(1, 2, 6, 6, dtype=dtype)})[0].shape == (1, 7)
        assert fields(layers(model), "type", "bias", "output_shape") == [
            (name, False, [1, 5, 5, 2]),
            (name, False, [1, 4, 4, 2]),
            ("f32", False, [1, 3, 3, 2]),
            (name, True, [1, 1, 1, 7]),
        ]


def test_tflite_types_and_activations(layers):
    for code, activation in enumerate(["none", "relu", "relu_n1_to_1", "relu6", "none"]):
        for name, dtype in (("f32", np.float32), ("u8", np.uint8), ("i8", np.int8)):
            done = layers(pack(tflite_conv(dtype, fusedActivationFunction=code)))
            assert fields(done, "type", "activation", "layout") == [(name, activation, "nhwc")]
    assert done.results["left_out"] == {"TANH (fused into CONV_2D)": 1}
    operands = [Tensor(ones(2, 5, 8)), Tensor(ones(3, 8))]
    model = operator_model("FULLY_CONNECTED", operands, Tensor(ones(2, 5, 3)), "FullyConnectedOptions")
    assert fields(layers(pack(model)), "batch", "channels", "outputs", "bias") == [(10, 8, 3, False)]


def test_open_sizes_take_an_option(layers):
    def conv(*shape):
        return onnx_model([make_node("Conv", ["x", "w"], ["y"], pads=[1] * 4)], shape, w=ones(4, 3, 3, 3))

    for batch_only, all_open, sizes, hint in (
        (conv("n", 3, 8, 8), conv("n", 3, "h", None), "2x3x5x6", "--shape 'x=[n]x3x[h]x[?]'"),
        (
            *(pack(tflite_conv(signature=[-1, n, n, 3])) for n in (8, -1)),
            "2,5,6,3",
            "'tensor0=[?]x[?]x[?]x3'",
        ),
    ):
        done = layers(batch_only)
        assert fields(done, "output_shape") == [([1, 8, 8, 4],)] and "is taken to be 1x" in done.stdout
        assert fields(layers(all_open, "--shape", sizes), "output_shape") == [([2, 5, 6, 4],)]
        for options, message in (
            ([], hint),
            (["--shape", "2x7x7x7"], "does not fit"),
            (["--shape", f"z={sizes}"], "names 'z', which the model lacks"),
            (["--shape", sizes, "--shape", sizes], "given twice"),
            (["--shape", "1x0x3"], "like 1x224x224x3"),
        ):
            done = layers(all_open, *options)
            assert done.code == 2 and message in done.stderr


def test_a_shape_that_follows_from_the_data_can_be_given(layers):
    nodes = [make_node("Mine", ["x"], ["a"], domain="com.microsoft"), make_node("Conv", ["a", "w"], ["y"])]
    model = onnx_model(nodes, [1, 3], w=ones(4, 3, 400))
    assert "--shape 'a=SIZES'" in layers(model).stderr
    assert fields(layers(model, "--shape", "a=1x3x999"), "kernel", "output_shape") == [
        ([1, 400], [1, 1, 600, 4])
    ]


def test_the_runtime_finds_a_shape_that_onnx_cannot_infer(layers):
    nodes = [
        make_node("Abs", ["pads"], ["p"]),
        make_node("Pad", ["x", "p"], ["a"]),
        make_node("Conv", ["a", "w"], ["y"]),
    ]
    done = layers(onnx_model(nodes, [1, 1, 5], w=ones(2, 1, 3), pads=np.array([0, 0, -1, 0, 0, 3])))
    assert fields(done, "width") == [(9,)] and "ONNX Runtime found 1 shape" in done.stdout


def test_a_form_that_clvet_lacks_is_named(layers):
    def conv(weights, *shape):
        return onnx_model([make_node("Conv", ["x", "w"], ["y"])], shape, w=weights)

    assert layers(conv(ones(1, 1, 4096), 1, 1, 2**20)).code == 0
    for model, form in (
        (conv(ones(1, 1, 2, 2, 2), 1, 1, 4, 4, 4), "1 Conv (3-D)"),
        (conv(ones(1, 1, 4097), 1, 1, 5000), "1 Conv (past the limits of a layer file)"),
        (conv(ones(1, 2, 1), 1, 3, 5), "1 Conv (its weights do not fit its input)"),
        (pack(tflite_conv(np.int16)), "1 CONV_2D (int16)"),
    ):
        done = layers(model)
        assert done.code == 2 and f"no layer that clvet can test; left out: {form}" in done.stderr


def test_a_bad_file_gets_a_message(layers, tmp_path):
    for content, message in (
        (b"", "the file is empty"),
        (b'{"layers": []}', "neither a TensorFlow Lite nor an ONNX model"),
        (b"version https://git-lfs.github.com/spec/v1\n", "a Git LFS pointer"),
        (tmp_path, "Is a directory"),
        (tmp_path / "absent.onnx", "No such file"),
    ):
        done = layers(content)
        assert done.code == 2 and message in done.stderr
    rng = random.Random(1)
    conv = make_node("Conv", ["x", "w"], ["y"], strides=[2, 1], pads=[1] * 4, group=1)
    for whole in (
        pack(tflite_conv()),
        onnx_model([conv], [1, 1, 5, 5], w=ones(1, 1, 2, 2)).SerializeToString(),
    ):
        done = layers(whole[: len(whole) // 2])
        assert done.code == 2 and "truncated or damaged" in done.stderr
        for _ in range(60):
            damaged = bytearray(whole)
            damaged[rng.randrange(len(whole))] = rng.choice([0, 1, 255, rng.randrange(256)])
            assert layers(bytes(damaged)).code in (0, 2)


def test_only_a_file_of_its_own_is_replaced(capfd, tmp_path):
    model, output = tmp_path / "model.tflite", tmp_path / "layers.json"
    model.write_bytes(pack(tflite_conv()))
    assert [run_here(capfd, "layers", model, "-o", output).code for _ in range(2)] == [0, 0]
    assert json.loads(run_here(capfd, "layers", model, "-o", "/dev/stdout").stdout)["layers"]
    output.write_text('{"layers": ["written by hand"]}')
    for source, target, message in (
        (model, output, "exists and is not a file of clvet layers"),
        (model, model, "would destroy the input"),
        (output, model, "exists and is not"),
    ):
        before = target.read_bytes()
        done = run_here(capfd, "layers", source, "-o", target)
        assert done.code == 2 and message in done.stderr and target.read_bytes() == before


def test_a_missing_package_is_named(clvet, tmp_path):
    for module, package, content in (
        ("onnx", "onnx", b"\x08"),
        ("ai_edge_litert", "ai-edge-litert", b"....TFL3"),
    ):
        (tmp_path / f"{module}.py").write_text("raise ImportError('absent')")
        (tmp_path / "model").write_bytes(content)
        done = clvet("layers", "model", "-o", "layers.json", env={"PYTHONPATH": tmp_path})
        assert done.code == 4 and f"pip install {package}`" in done.stderr


def test_a_models_layer_runs(layers, clvet):
    node = make_node("ConvTranspose", ["x", "w"], ["y"], strides=[2, 2], output_padding=[1, 0])
    [(name,)] = fields(layers(onnx_model([node], [1, 2, 4, 4], w=ones(2, 3, 3, 3))), "name")
    [record] = clvet.run(f"nn/user/{name}/direct", "--layers", "layers.json").records.values()
    assert (record["status"], record["checked"]) == ("pass", 2 * (10 * 9 * 3))


def runtime_shapes(path):
    """Of the output of each layer, in NHWC."""
    if path.suffix == ".tflite":
        resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        interpreter = Interpreter(str(path), experimental_op_resolver_type=resolver)
        interpreter.allocate_tensors()
        interpreter.invoke()
        shapes = {tensor["index"]: tensor["shape"].tolist() for tensor in interpreter.get_tensor_details()}
        operators = [
            op for op in interpreter._get_ops_details() if "CONV" in op["op_name"] or "FULLY" in op["op_name"]
        ]
        return [shapes[op["outputs"][0]] for op in operators]
    model = onnx.load(path)
    names = [
        node.output[0]
        for node in model.graph.node
        if any(word in node.op_type for word in ("Conv", "Gemm", "MatMul"))
    ]
    known = {value.name for value in model.graph.output}
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names if name not in known)
    session = onnx_session(model)
    feed = {i.name: ones(*(n if isinstance(n, int) else 1 for n in i.shape)) for i in session.get_inputs()}
    return [np.moveaxis(output, 1, -1).shape for output in session.run(names, feed)]


def test_the_models_of_a_folder(layers):
    if not MODELS:
        pytest.skip("needs CLVET_MODELS")
    for path in MODELS:
        expected = {(*shape[:-1], *[1] * (4 - len(shape)), shape[-1]) for shape in runtime_shapes(path)}
        assert {tuple(shape) for [shape] in fields(layers(path), "output_shape")} == expected, path
