"""Optimizers, losses, metrics, initializers and layers against Python Keras. keras_parts.cc has the same cases."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import initializers, layers, losses, metrics, optimizers

RNG = np.random.default_rng(0)
LOGITS = RNG.standard_normal((24, 3), "float32")
CLASSES = RNG.integers(0, 3, 24)
ARRAYS = {
    "logits": LOGITS,
    "extreme": LOGITS * 40,  # Its probabilities round to 0 and 1.
    "probabilities": np.vstack([RNG.random((23, 3), "float32"), np.float32([0, 1, 0])]),
    "column": RNG.random((24, 1), "float32"),
    "bits": RNG.integers(0, 2, 24).astype("float32"),
    "classes": CLASSES.astype("uint8"),
    "class_column": CLASSES[:, None].astype("float32"),
    "class_grid": RNG.integers(0, 3, (20, 24)),
    "one_hot": np.eye(3, dtype="float32")[CLASSES],
    "gradients": RNG.standard_normal((20, 24, 3), "float32"),
    "images": 3 * RNG.standard_normal((2, 7, 6, 3), "float32"),
}

OPTIMIZERS = {
    "sgd": optimizers.SGD(),
    "momentum": optimizers.SGD(0.03, momentum=0.9),
    "nesterov": optimizers.SGD(momentum=0.8, nesterov=True),
    "rmsprop": optimizers.RMSprop(),
    "centered": optimizers.RMSprop(0.002, 0.8, 0.5, 1e-3, True),
    "adam": optimizers.Adam(),
    "amsgrad": optimizers.Adam(0.01, 0.8, 0.6, 1e-3, True),
}

# The loss, its labels, its predictions, and the activation that they go through.
LOSSES = {
    "mse": (losses.MeanSquaredError(), "one_hot", "logits", None),
    "mse_flat_labels": (losses.MeanSquaredError(), "bits", "column", None),
    "sparse": (losses.SparseCategoricalCrossentropy(), "classes", "probabilities", None),
    "sparse_logits": (losses.SparseCategoricalCrossentropy(True), "class_column", "logits", None),
    "sparse_softmax": (losses.SparseCategoricalCrossentropy(), "classes", "extreme", "softmax"),
    "sparse_sequence": (losses.SparseCategoricalCrossentropy(True), "class_grid", "gradients", None),
    "categorical": (losses.CategoricalCrossentropy(), "one_hot", "probabilities", None),
    "categorical_smooth": (losses.CategoricalCrossentropy(True, 0.2), "one_hot", "logits", None),
    "categorical_softmax": (losses.CategoricalCrossentropy(), "one_hot", "extreme", "softmax"),
    "binary": (losses.BinaryCrossentropy(), "bits", "column", None),
    "binary_smooth": (losses.BinaryCrossentropy(True, 0.2), "one_hot", "logits", None),
    "binary_sigmoid": (losses.BinaryCrossentropy(), "one_hot", "extreme", "sigmoid"),
}

METRICS = {
    "sparse": (metrics.SparseCategoricalAccuracy(), "classes", "logits"),
    "sparse_column": (metrics.SparseCategoricalAccuracy(), "class_column", "logits"),
    "sparse_sequence": (metrics.SparseCategoricalAccuracy(), "class_grid", "gradients"),
    "categorical": (metrics.CategoricalAccuracy(), "one_hot", "logits"),
    "binary": (metrics.BinaryAccuracy(), "bits", "column"),
    "threshold": (metrics.BinaryAccuracy(threshold=0.3), "one_hot", "probabilities"),
    "mse": (metrics.MeanSquaredError(), "one_hot", "logits"),
}

INITIALIZERS = {
    "constant": initializers.Constant(0.3),
    "random_normal": initializers.RandomNormal(1, 0.5, seed=-5),
    "random_uniform": initializers.RandomUniform(-1, 2, seed=5_000_000_000),
    "variance_scaling": initializers.VarianceScaling(3, "fan_out", "untruncated_normal", 5),
    **{
        f"{family}_{kind}": getattr(initializers, f"{family}_{kind}")(seed=5)
        for family in ("glorot", "he", "lecun")
        for kind in ("normal", "uniform")
    },
}

SEEDED = initializers.RandomNormal(stddev=0.3, seed=3)
ACTIVATIONS = "linear relu relu6 tanh sigmoid softmax softplus softsign silu swish exponential log_softmax"
LAYERS = {
    "dense": layers.Dense(4, use_bias=False, kernel_initializer=SEEDED),
    "conv": layers.Conv2D(
        4, (2, 3), (2, 1), "same", activation="tanh", kernel_initializer=SEEDED, bias_initializer="ones"
    ),
    "pool": layers.MaxPooling2D((3, 2)),
    "pool_same": layers.MaxPooling2D(3, 2, "same"),
    "average": layers.GlobalAveragePooling2D(keepdims=True),
    "flatten": layers.Flatten(),
    "rescaling": layers.Rescaling(0.3, -1),
    "dropout": layers.Dropout(0.3, seed=11),
    **{name: layers.Activation(name) for name in ACTIVATIONS.split()},
}


@pytest.fixture(scope="module")
def ours(run_cpp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("keras_parts")
    np.savez(folder / "in.npz", **ARRAYS)
    run_cpp("keras_parts", folder / "in.npz", folder / "out.npz")
    return dict(np.load(folder / "out.npz"))


def assert_close(actual, expected, rtol=1e-5):
    np.testing.assert_allclose(actual, np.asarray(expected), rtol=rtol, atol=1e-6, strict=True)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_optimizer_gives_the_same_weights(ours, name):
    weight = keras.Variable(LOGITS)
    for gradient in ARRAYS["gradients"]:
        OPTIMIZERS[name].apply([tf.constant(gradient)], [weight])
    print(f"{name}: weights differ by at most {np.abs(ours[f'optimizer_{name}'] - weight.numpy()).max():.1e}")
    assert_close(ours[f"optimizer_{name}"], weight.numpy(), rtol=0)


@pytest.mark.parametrize("name", LOSSES)
def test_loss_and_its_gradient(ours, name):
    loss, labels, predictions, activation = LOSSES[name]
    source = tf.constant(ARRAYS[predictions])
    with tf.GradientTape() as tape:
        tape.watch(source)
        value = loss(ARRAYS[labels], keras.activations.get(activation)(source))
    assert_close(ours[f"loss_{name}"], value)
    assert_close(ours[f"slope_{name}"], tape.gradient(value, source))


@pytest.mark.parametrize("name", METRICS)
def test_metric_over_unequal_batches(ours, name):
    metric, labels, predictions = METRICS[name]
    for rows in slice(0, 7), slice(7, None):
        metric.update_state(ARRAYS[labels][rows], ARRAYS[predictions][rows])
    assert_close(ours[f"metric_{name}"], metric.result())


def test_weighted_mean(ours):
    mean = metrics.Mean()
    mean.update_state(LOGITS)
    mean.update_state(ARRAYS["probabilities"], ARRAYS["bits"])
    assert_close(ours["mean"], mean.result())


@pytest.mark.parametrize("name", INITIALIZERS)
def test_seeded_initializer(ours, name):
    assert_close(ours[f"kernel_{name}"], INITIALIZERS[name]((3, 2, 4, 5)), rtol=0)
    assert_close(ours[f"vector_{name}"], INITIALIZERS[name]((7,)), rtol=0)


@pytest.mark.parametrize("name", LAYERS)
def test_layer_called_once_eagerly_and_twice_traced(ours, name):
    assert_close(ours[f"layer_{name}"], [LAYERS[name](ARRAYS["images"], training=True) for _ in range(3)])


def test_add_broadcasts_behind_the_batch_axis(ours):
    assert_close(ours["add"], layers.Add()([ARRAYS["images"], ARRAYS["images"][:, 0, 0]]))
