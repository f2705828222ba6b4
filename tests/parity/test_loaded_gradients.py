"""Gradients through models that Keras exported are those of the same models in Python."""

from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers

KERAS2_LSTM = Path(__file__).parents[3] / "shared" / "models" / "keras2_lstm"


def images():
    inputs = keras.Input((9, 9, 4))
    x = layers.Conv2D(4, 3, strides=2, activation="gelu")(layers.ZeroPadding2D(1)(inputs))
    x = layers.LeakyReLU()(layers.BatchNormalization()(layers.DepthwiseConv2D(3, padding="same")(x)))
    x = layers.SeparableConv2D(3, 2, activation="silu")(layers.UpSampling2D()(x))
    x = layers.Concatenate()([layers.AveragePooling2D(2)(x), layers.MaxPooling2D(2)(x)])
    x = layers.Conv2D(6, 2, groups=3)(x)
    x = layers.Conv2DTranspose(2, 2, strides=2, activation="elu")(x)
    model = keras.Model(inputs, layers.Dense(2, activation="hard_silu")(layers.GlobalAveragePooling2D()(x)))
    return model, np.random.default_rng(0).normal(size=(2, 9, 9, 4)).astype("float32")


def text():
    inputs = keras.Input((5,), dtype="int32")
    x = layers.Embedding(7, 4, mask_zero=True)(inputs)
    x = layers.LayerNormalization()(x + layers.MultiHeadAttention(2, 3)(x, x))
    x = layers.LSTM(3, return_sequences=True)(x)
    model = keras.Model(inputs, layers.Bidirectional(layers.GRU(2))(x))
    return model, np.array([[1, 3, 3, 6, 0], [2, 5, 1, 0, 0]], "int32")


def check(run_cpp, folder, saved, x):
    loaded = tf.saved_model.load(str(saved))
    signature = loaded.signatures["serving_default"]
    with tf.GradientTape() as tape:
        (y,) = signature(tf.constant(x)).values()
        loss = tf.reduce_sum(y**2)
    weights = signature.trainable_variables
    expected = {w.name.removesuffix(":0"): g for w, g in zip(weights, tape.gradient(loss, weights), strict=True)}

    np.save(folder / "x.npy", x)
    run_cpp("loaded_gradients", saved, folder / "x.npy", folder / "gradients.npz")
    actual = np.load(folder / "gradients.npz")
    assert len(actual) == 3 * len(expected) > 0
    for key, gradient in actual.items():
        np.testing.assert_allclose(
            gradient, tf.convert_to_tensor(expected[key.split(" ", 1)[1]]), 1e-3, 1e-5, err_msg=key
        )


@pytest.mark.parametrize("build", [images, text])
def test_keras_3_export(run_cpp, tmp_path, build):
    keras.utils.set_random_seed(1)
    model, x = build()
    model.export(tmp_path / "model", verbose=False)
    check(run_cpp, tmp_path, tmp_path / "model", x)


@pytest.mark.skipif(not KERAS2_LSTM.exists(), reason="../shared/models is absent")
def test_keras_2_lstm(run_cpp, tmp_path):
    (spec,) = tf.saved_model.load(str(KERAS2_LSTM)).signatures["serving_default"].structured_input_signature[1].values()
    x = np.random.default_rng(0).uniform(0, 3, [size or 2 for size in spec.shape]).astype(spec.dtype.name)
    check(run_cpp, tmp_path, KERAS2_LSTM, x)
