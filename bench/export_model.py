"""export_model.py NAME FOLDER BATCH...: saves a model for the inference benchmark, with inputs and Keras's outputs."""

import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

import all_models


def make_realistic(model: keras.Model, x: object) -> None:
    """Fresh biases and batch-norm values do nothing, so a side could skip them unnoticed."""
    rng = np.random.default_rng(0)
    for weight in model.weights:
        if weight.name == "gamma":
            weight.assign(rng.uniform(0.6, 1.2, weight.shape))
        elif weight.name in ("beta", "bias"):
            weight.assign(rng.normal(0, 0.1, weight.shape))
    # The statistics become those of the data, so that the input still matters at the last layer.
    for layer in model.layers:
        if isinstance(layer, keras.layers.BatchNormalization):
            layer.momentum = 0.0
    model(x, training=True)


def export(name: str, folder: Path, batches: list[int]) -> None:
    keras.utils.set_random_seed(0)
    model, x, _ = all_models.make(name, max(8, *batches))
    make_realistic(model, x[:8])
    model.export(str(folder / "saved_model"), verbose=False)
    (folder / "operations.txt").write_text(str(2 * sum(all_models.multiplications(model))))
    y = model.predict(x[: max(batches)], verbose=0)
    for batch in batches:
        np.save(folder / f"x{batch}.npy", x[:batch])
        np.save(folder / f"y{batch}.npy", y[:batch])
        # LiteRT's converter wants a fixed shape, or it keeps loops that only TensorFlow can run.
        fixed = tf.function(model).get_concrete_function(tf.TensorSpec(x[:batch].shape, x.dtype))
        converter = tf.lite.TFLiteConverter.from_concrete_functions([convert_variables_to_constants_v2(fixed, False)])
        (folder / f"x{batch}.tflite").write_bytes(converter.convert())

    # The C API knows tensors only by their names in the graph.
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        meta_graph = tf.compat.v1.saved_model.load(session, ["serve"], str(folder / "saved_model"))
    signature = meta_graph.signature_def["serving_default"]
    tensors = (*signature.inputs.values(), *signature.outputs.values())
    (folder / "endpoints.txt").write_text(" ".join(tensor.name.removesuffix(":0") for tensor in tensors))


if __name__ == "__main__":
    export(sys.argv[1], Path(sys.argv[2]), list(map(int, sys.argv[3:])))
