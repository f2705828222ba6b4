"""Layers against Python Keras. keras_parts.cc has the same cases."""

import numpy as np
import pytest
from keras import initializers, layers

RNG = np.random.default_rng(0)
ARRAYS = {
    "images": 3 * RNG.standard_normal((2, 7, 6, 3), "float32"),
}

SEEDED = initializers.RandomNormal(stddev=0.3, seed=3)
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
}


@pytest.fixture(scope="module")
def ours(run_cpp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("keras_parts")
    np.savez(folder / "in.npz", **ARRAYS)
    run_cpp("keras_parts", folder / "in.npz", folder / "out.npz")
    return dict(np.load(folder / "out.npz"))


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, np.asarray(expected), rtol=1e-5, atol=1e-6, strict=True)


@pytest.mark.parametrize("name", LAYERS)
def test_layer_called_once_eagerly_and_twice_traced(ours, name):
    assert_close(ours[f"layer_{name}"], [LAYERS[name](ARRAYS["images"], training=True) for _ in range(3)])


def test_add_broadcasts_behind_the_batch_axis(ours):
    assert_close(ours["add"], layers.Add()([ARRAYS["images"], ARRAYS["images"][:, 0, 0]]))
