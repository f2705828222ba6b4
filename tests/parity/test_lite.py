"""TensorFlow Lite models, against Python's tf.lite.Interpreter."""

import json
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from cli_harness import NO_LIBTENSORFLOW, fails, run, saved, tfcpp
from locations import SHARED_MODELS

import models

pytestmark = [pytest.mark.usefixtures("in_empty_folder"), pytest.mark.filterwarnings("ignore::UserWarning")]
RNG = np.random.default_rng(0)


def converter(module, **signatures):
    tf.saved_model.save(module, "saved", signatures=signatures)
    return tf.lite.TFLiteConverter.from_saved_model("saved")


def convert_convnet(quantized):
    keras.utils.set_random_seed(1)
    model, x, _ = models.convnet(32)
    model.export("saved", verbose=False)
    conversion = tf.lite.TFLiteConverter.from_saved_model("saved")
    if quantized:
        conversion.optimizations = [tf.lite.Optimize.DEFAULT]
        conversion.representative_dataset = lambda: ([row[None]] for row in x)
        conversion.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS_INT8]
        conversion.inference_input_type = conversion.inference_output_type = tf.int8
    Path("model.tflite").write_bytes(conversion.convert())
    return model


def described(details):
    quantization = details["quantization_parameters"]
    signature = tuple(None if size < 0 else size for size in details["shape_signature"].tolist())
    words = [details["name"], details["index"], tuple(details["shape"].tolist()), signature, details["dtype"].__name__]
    return " ".join(map(str, [*words, *(f"{s:.9g}" for s in quantization["scales"]), *quantization["zero_points"]]))


def compare(run_cpp, path, arrays, tolerance):
    """Both sides describe the model, resize it for the arrays, and run it."""
    python = tf.lite.Interpreter(str(path))
    np.savez("inputs.npz", **{str(i): array for i, array in enumerate(arrays)})
    printed = run_cpp("lite", path, "inputs.npz", "outputs.npz")
    assert printed.splitlines() == [
        described(each) for each in python.get_input_details() + python.get_output_details()
    ]
    for details, array in zip(python.get_input_details(), arrays, strict=True):
        python.resize_tensor_input(details["index"], array.shape)
    python.allocate_tensors()
    for details, array in zip(python.get_input_details(), arrays, strict=True):
        python.set_tensor(details["index"], array)
    python.invoke()
    ours = np.load("outputs.npz")
    for i, details in enumerate(python.get_output_details()):
        np.testing.assert_allclose(ours[str(i)], python.get_tensor(details["index"]), 0, tolerance, strict=True)


@pytest.mark.skipif(not SHARED_MODELS.is_dir(), reason="there is no folder of shared models")
def test_add(run_cpp):
    compare(run_cpp, SHARED_MODELS / "add.tflite", [RNG.random((1, 8, 8, 3), dtype="float32")], 0)


def test_a_float_convnet(run_cpp):
    model = convert_convnet(quantized=False)
    x = RNG.random((5, 28, 28, 1), dtype="float32")
    for batch in 1, 5:
        compare(run_cpp, "model.tflite", [x[:batch]], 1e-5)
    (logits,) = run("model.tflite", "--input", saved("x.npy", x), env=NO_LIBTENSORFLOW).values()
    np.testing.assert_allclose(logits, model(x), atol=1e-5)
    assert json.loads(tfcpp("show", "model.tflite", "--json"))["format"] == "TensorFlow Lite model"
    assert json.loads(tfcpp("bench", "model.tflite", "--calls", 3, "--json"))["calls"] == 3
    fails("converted from", "convert", "model.tflite", "frozen.pb")
    fails("converted from", "plot", "model.tflite", "model.svg")


def test_an_int8_convnet(run_cpp):
    convert_convnet(quantized=True)
    for batch in 1, 5:
        compare(run_cpp, "model.tflite", [RNG.integers(-128, 128, (batch, 28, 28, 1), dtype="int8")], 0)


def test_signatures_with_several_inputs_and_outputs(run_cpp):
    module = tf.Module()
    module.w = tf.Variable([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])

    @tf.function(input_signature=[tf.TensorSpec([None, 2]), tf.TensorSpec([None], tf.int32), tf.TensorSpec([])])
    def both(z, a, m):
        return {"y": z @ module.w * m, "b": a + 1, "k": a > 0, "c": tf.constant([7, 8])}

    @tf.function(input_signature=[tf.TensorSpec([None])])
    def negate(x):
        return {"minus": -x}

    Path("model.tflite").write_bytes(converter(module, both=both, negate=negate).convert())
    arrays = {"z": RNG.random((4, 2), dtype="float32"), "a": np.int32([0, 7, -1]), "m": np.array(2, "float32")}
    python = tf.lite.Interpreter("model.tflite")
    order = [each["name"].removeprefix("both_").removesuffix(":0") for each in python.get_input_details()]
    compare(run_cpp, "model.tflite", [arrays[key] for key in order], 1e-6)

    np.savez("given.npz", **arrays)
    ours = run("model.tflite", "--signature", "both", "--input", "given.npz")
    for key, expected in python.get_signature_runner("both")(**arrays).items():
        np.testing.assert_allclose(ours[key], expected, 1e-6, strict=True)
    assert run("model.tflite", "--signature", "negate", "--input", saved("x.npy", np.float32([3])))["minus"] == -3
    assert json.loads(tfcpp("show", "model.tflite", "--json"))["parameters"] == 6


def test_an_output_whose_size_depends_on_the_data(run_cpp):
    positives = tf.function(lambda x: {"y": tf.boolean_mask(x, x > 0)}, input_signature=[tf.TensorSpec([None])])
    Path("model.tflite").write_bytes(converter(tf.Module(), serving_default=positives).convert())
    compare(run_cpp, "model.tflite", [np.arange(-5, 500, dtype="float32")], 0)
