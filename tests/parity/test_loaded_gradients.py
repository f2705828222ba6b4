"""Gradients through models that Keras exported are those of the same models in Python."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from locations import SHARED_MODELS

KERAS2_LSTM = SHARED_MODELS / "keras2_lstm"
X = np.random.default_rng(0).normal(size=(4, 3)).astype("float32")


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


def check(run_cpp, folder, saved, x, original=None):
    loaded = original or tf.saved_model.load(str(saved))
    function = original or loaded.signatures["serving_default"]
    with tf.GradientTape() as tape:
        (y,) = tf.nest.flatten(function(tf.constant(x)))
        loss = tf.reduce_sum(y**2)
    weights = function.trainable_variables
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


@tf.custom_gradient
def reverse(x):
    return tf.identity(x), lambda upstream: -0.5 * upstream


@tf.custom_gradient
def with_intermediates(x, ignored):
    e, only_for_gradient = tf.exp(x), tf.cos(x)
    return (tf.round(e), x * ignored), lambda first, second: (first * e + second * only_for_gradient, None)


class Custom(tf.Module):
    """Applies the method that is named `case` to a hidden layer."""

    def __init__(self, case):
        self.case = case
        self.w = tf.Variable(X[:3] / 2, name="w")
        self.strength = tf.Variable(3.0, trainable=False, name="strength")
        self.factors = tf.constant(np.linspace(1, 2, 300, dtype="float32"))

    def __call__(self, x):
        return getattr(self, self.case)(x @ self.w)

    def save(self, folder, **options):
        function = tf.function(self.__call__).get_concrete_function(tf.TensorSpec([None, 3]))
        tf.saved_model.save(self, str(folder), function, tf.saved_model.SaveOptions(**options))
        return folder

    def reversal(self, h):
        return reverse(h) + h * h

    def intermediates(self, h):
        return tf.add(*with_intermediates(h, tf.sin(h)))

    def silu(self, h):
        return tf.nn.silu(h, beta=tf.reduce_mean(self.w))

    def variable_in_gradient(self, h):
        return tf.custom_gradient(lambda x: (tf.identity(x), lambda upstream: -self.strength * upstream))(h)

    def constant_in_gradient(self, h):
        return tf.custom_gradient(lambda x: (x * self.factors[0], lambda upstream: upstream * self.factors[-3:]))(h)

    def gradient_of_variable(self, h):
        @tf.custom_gradient
        def product(x):
            return x @ self.w, lambda upstream, variables: (upstream @ self.w, [tf.transpose(x) @ tf.sign(upstream)])

        return product(h)

    def in_branch(self, h):
        return tf.cond(tf.size(h) > 1, lambda: reverse(tf.nn.silu(h)), lambda: h)

    def in_loop(self, h):
        def body(i, state):
            return i + 1, reverse(tf.nn.silu(state @ self.w)) + tf.nn.silu(h)

        return tf.while_loop(lambda i, _: i < 3, body, (0, h))[1]

    def variable_in_branch(self, h):
        return tf.cond(tf.size(h) > 1, lambda: self.variable_in_gradient(h * h), lambda: h)

    def out_of_reach(self, h):
        factor = tf.cos(h)
        scale = tf.custom_gradient(lambda x: (tf.identity(x), lambda upstream: upstream * factor))
        return tf.cond(tf.size(h) > 1, lambda: scale(h), lambda: h)


@pytest.mark.parametrize(
    "case",
    [
        "reversal",
        "intermediates",
        "silu",
        "variable_in_gradient",
        "constant_in_gradient",
        "gradient_of_variable",
        "in_branch",
        "in_loop",
    ],
)
def test_custom_gradients(run_cpp, tmp_path, case):
    model = Custom(case)
    check(run_cpp, tmp_path, model.save(tmp_path / "model"), X, model)


@pytest.mark.parametrize(
    ("case", "is_saved", "cause"),
    [
        ("reversal", False, "was not saved"),
        ("out_of_reach", True, "cannot reach"),
        ("variable_in_branch", True, "tape outside tf::function"),
    ],
)
def test_an_unusable_custom_gradient_fails_only_when_asked_for(run_cpp, tmp_path, case, is_saved, cause):
    model = Custom(case)
    folder = model.save(tmp_path / "model", experimental_custom_gradients=is_saved)
    np.savez(tmp_path / "x.npz", x=X)
    run_cpp("load_model", folder, "call", "serving_default", tmp_path / "x.npz", tmp_path / "y.npz")
    np.testing.assert_allclose(np.load(tmp_path / "y.npz")["output_0"], model(X), 1e-5, 1e-6)
    with pytest.raises(AssertionError, match=f"custom gradient.*{cause}"):
        check(run_cpp, tmp_path, folder, X, model)


def test_a_custom_gradient_leaves_the_plan_as_it_is(run_cpp, tmp_path):
    plans = []
    np.savez(tmp_path / "x.npz", x=np.ones((2, 64, 64, 8), "float32"))
    for activation in ("silu", lambda x: x * tf.sigmoid(1.0 * x)):
        convolutions = [layers.Conv2D(32, 3, activation=activation) for _ in range(2)]
        keras.Sequential([keras.Input((64, 64, 8), name="x"), *convolutions]).export(tmp_path / "model", verbose=False)
        call = ("call", "serving_default", tmp_path / "x.npz", tmp_path / "y.npz")
        plans.append(run_cpp("load_model", tmp_path / "model", *call, "explain", "serving_default"))
    assert plans[0] == plans[1]
    assert "Silu" in plans[0]
