"""Takes a layer from Python to C++ and back.

A test file lists its cases and ends with `test_layer = harness(CASES)`. Each model is made and saved here, and loaded
by keras_layer_cases.cc. There it must give the same outputs, masks, added losses, gradients and weights after the call:
eagerly, traced, and traced for any batch size. What C++ saves must load here with the same options and outputs.
"""

from collections.abc import Callable
from dataclasses import dataclass

import keras
import numpy as np
import pytest
import tensorflow as tf

BATCH = 3


def floats(*shape):
    """A batch of samples of this shape."""
    return np.random.default_rng(sum(shape)).normal(size=(BATCH, *shape)).astype("float32")


def tokens(length, count=10):
    """A batch of sequences that end in different numbers of zeros."""
    values = np.random.default_rng(length).integers(1, count, (BATCH, length)).astype("int32")
    return values * (np.arange(length) < length - np.arange(BATCH)[:, None]).astype("int32")


@dataclass
class Case:
    """`connect` is called on a `keras.Input` for each of `inputs`. It returns outputs, or a whole model."""

    connect: Callable
    inputs: tuple
    training: bool
    fixed_batch: bool
    keep_weights: bool
    tolerance: float


def case(connect, *inputs, training=False, fixed_batch=False, keep_weights=False, tolerance=1e-5):
    """Weights are made random unless `keep_weights`. A random layer in training needs a seed."""
    return Case(connect, inputs, training, fixed_batch, keep_weights, tolerance)


def build(spec):
    batch_size = len(spec.inputs[0]) if spec.fixed_batch else None
    dtype = [("string" if x.dtype.kind in "SUO" else x.dtype.name) for x in spec.inputs]
    inputs = [keras.Input(x.shape[1:], batch_size, d) for x, d in zip(spec.inputs, dtype, strict=True)]
    made = spec.connect(*inputs)
    model = made if isinstance(made, keras.Model) else keras.Model(inputs if len(inputs) > 1 else inputs[0], made)
    rng = np.random.default_rng(0)
    for weight in [] if spec.keep_weights else model.weights:
        if "float" in weight.dtype:
            low = 0.5 if "variance" in weight.name else -0.5
            weight.assign(rng.uniform(low, low + 1, weight.shape))
    return model


def to_numpy(value):
    value = tf.convert_to_tensor(value)
    return (tf.cast(value, tf.float32) if value.dtype == tf.bfloat16 else value).numpy()


def cotangent(output):
    return np.random.default_rng(1).normal(size=output.shape).astype("float32")


def compute(model, spec):
    inputs = [tf.constant(x) for x in spec.inputs]
    structure = 0 if isinstance(model, keras.Sequential) else model.input
    sources = [x for x in inputs if x.dtype.is_floating] + [weight.value for weight in model.trainable_weights]
    with tf.GradientTape() as tape:
        tape.watch(sources)
        outputs = keras.tree.flatten(model(keras.tree.pack_sequence_as(structure, inputs), training=spec.training))
        total = sum((tf.cast(tf.reduce_sum(loss), tf.float32) for loss in model.losses), tf.constant(0.0))
        results = {"losses": total}
        for i, output in enumerate(outputs):
            results[f"output{i}"] = output
            results[f"mask{i}"] = getattr(output, "_keras_mask", None)
            if output.dtype.is_floating:
                total += tf.reduce_sum(tf.cast(output, tf.float32) * cotangent(output))
    results |= {f"gradient{i}": gradient for i, gradient in enumerate(tape.gradient(total, sources))}
    results |= {f"weight{i}": weight.value for i, weight in enumerate(model.weights)}
    return {name: to_numpy(value) for name, value in results.items() if value is not None}


def assert_same(actual, expected, tolerance, where):
    for name in sorted(set(actual) | set(expected)):
        if name.startswith("gradient") and (name not in actual or name not in expected):
            assert not actual.get(name, expected.get(name)).any(), f"{where}: only one side has {name}"
            continue
        assert (name in actual) == (name in expected), f"{where}: only one side has {name}"
        ours, theirs = actual[name], expected[name]
        if theirs.dtype.kind == "O":
            assert ours.tolist() == theirs.tolist(), f"{where}: {name}"
            continue
        bound = tolerance * max(1, np.abs(theirs[np.isfinite(theirs)].astype(float)).max(initial=0))
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype), f"{where}: {name}"
        np.testing.assert_allclose(ours, theirs, rtol=0, atol=bound, err_msg=f"{where}: {name}")


def options(config):
    """A config without what differs between equal models."""
    if isinstance(config, dict):
        return {k: options(v) for k, v in config.items() if k not in ("shared_object_id", "build_config", "kwargs")}
    return [options(item) for item in config] if isinstance(config, list | tuple) else config


def harness(cases):
    """The test of `cases`, a dict by name. The chosen ones all go through one run of the C++."""
    prepared = {}

    def prepare(request, folder, run_cpp):
        chosen = [item.callspec.params["name"] for item in request.session.items if item.function is test_layer]
        for name in chosen:
            stem, spec = folder / name, cases[name]
            try:
                build(spec).save(f"{stem}.keras")
                model = keras.saving.load_model(f"{stem}.keras")
                config = options(model.get_config())
                expected = compute(model, spec)
            except Exception as error:
                prepared[name] = error
                continue
            arrays = {f"input{i}": np.char.encode(x) if x.dtype.kind == "U" else x for i, x in enumerate(spec.inputs)}
            arrays |= {f"cotangent{key[6:]}": cotangent(x) for key, x in expected.items() if key.startswith("output")}
            np.savez(f"{stem}.npz", training=spec.training, **arrays)
            prepared[name] = stem, config, expected
        run_cpp("keras_layer_cases", *(folder / name for name in chosen if isinstance(prepared[name], tuple)))

    @pytest.mark.parametrize("name", cases)
    def test_layer(name, request, tmp_path, run_cpp):
        if not prepared:
            prepare(request, tmp_path, run_cpp)
        if isinstance(prepared[name], Exception):
            raise prepared[name]
        (stem, config, expected), spec = prepared[name], cases[name]
        error = stem.with_name(f"{name}.error")
        assert not error.exists(), error.read_text()
        for way in "eager", "traced", "any_batch":
            assert_same(dict(np.load(f"{stem}.{way}.npz")), expected, spec.tolerance, way)
        again = keras.saving.load_model(f"{stem}.again.keras")
        assert options(again.get_config()) == config
        assert_same(compute(again, spec), expected, 0, "saved by C++")

    return test_layer
