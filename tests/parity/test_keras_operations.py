"""Operators and `keras.ops` calls between the layers of a functional model."""

import keras
import numpy as np
from keras import layers, ops
from keras.src.applications import convnext, inception_resnet_v2
from keras_harness import case, floats, harness, tokens

X, Y, IDS = floats(4, 6), floats(6), tokens(4)


def each(names, *arguments, **options):
    return [getattr(ops, name)(*arguments, **options) for name in names.split()]


def residual(x):
    h = layers.Dense(6)(x)
    h = h + layers.Dense(6, "tanh")(h)
    return [layers.Dense(2)(2 * h - 1), layers.Dense(2)(x), -h / 3, 1 / (1 + h**2), abs(h) % 0.3, h // 0.7]


def binary(x, y):
    y = y[:, None]
    return [
        *each("add subtract multiply divide divide_no_nan maximum minimum arctan2", x, y),
        *each("equal not_equal less less_equal greater greater_equal", x, y),
        *each("logical_and logical_or logical_xor", x > 0, y < 0),
        ~(x > 0),
        ops.where(x > y, x, 0.5),
        x * np.arange(6, dtype="float32"),
        x + ops.ones((4, 1)),
    ]


def unary(x):
    return [
        *each("abs sign square exp expm1 sin cos sinh cosh tanh arctan arcsinh floor ceil copy erf", x),
        *each("isnan isinf isfinite zeros_like ones_like stop_gradient round", x),
        *each("sqrt rsqrt log log1p log2 log10 reciprocal arccosh", x * x + 2),
        *each("tan arcsin arccos arctanh", ops.clip(x, -0.5, 0.6)),
        ops.full_like(x, 3),
    ]


def activations(x):
    return [
        *each("relu relu6 sigmoid softplus softsign silu selu log_sigmoid hard_sigmoid hard_silu hard_tanh", x),
        *each("leaky_relu gelu elu softmax log_softmax normalize", x),
        *each("softmax log_softmax normalize", x, axis=1),
        ops.leaky_relu(x, 0.1),
        ops.gelu(x, False),
        ops.elu(x, 0.5),
        ops.normalize(x, order=1),
    ]


def reductions(x):
    return [
        *each("sum prod max amax min amin mean var std argmax argmin logsumexp", x, axis=-1),
        *each("sum mean", x, axis=(1, 2), keepdims=True),
        *each("all any count_nonzero", x > 0, axis=1),
        *each("cumsum cumprod sort argsort", x, axis=1),
        ops.mean(x),
        *ops.moments(x, [1]),
        *ops.top_k(x, 2),
    ]


def shapes(x):
    return [
        x[:, 0],
        x[..., None, 1:-1:2],
        x[:, ::-1],
        ops.reshape(x, (-1, 2, 12)),
        ops.squeeze(ops.expand_dims(x, (1, -1)), 1),
        ops.transpose(x, (0, 2, 1)),
        ops.swapaxes(x, 1, 2),
        ops.moveaxis(x, 1, -1),
        ops.flip(x, 1),
        ops.roll(x, 2, 2),
        ops.tile(x, (1, 2, 1)),
        ops.tile(x, [2]),
        ops.repeat(x, 2, 1),
        ops.pad(x, ((0, 0), (1, 2), (0, 1)), constant_values=2),
        ops.pad(x, ((0, 0), (1, 2), (0, 1)), "reflect"),
        *each("concatenate stack", [x, x * 2], axis=1),
        *each("hstack vstack", [x, x * 2]),
        *each("ravel tril triu", x),
        *ops.split(x, 2, -1),
        *ops.split(x, [1, 3], 1),
        *ops.unstack(x, axis=1),
        ops.take(x, [0, -1], 2),
        ops.take_along_axis(x, ops.argsort(x), -1),
        ops.image.resize(x[..., None], (5, 3)),
    ]


def products(x, y):
    kernel = np.linspace(-1, 1, 12, dtype="float32").reshape(6, 2)
    return [
        x @ ops.transpose(x, (0, 2, 1)),
        *each("matmul dot", x, kernel),
        ops.einsum("bij,bj->bi", x, y),
        ops.tensordot(x, kernel, 1),
        ops.tensordot(x, kernel, [[2], [0]]),
    ]


def dtypes(ids, x):
    half = ops.cast(x[..., 0], "float16")
    return [
        ids + 1,
        ids * 0.5,
        ids / 2,
        ids + half,
        half * 2.0,
        half + x[..., 0],
        ops.cast(ids, "uint8") + ids,
        *each("sum mean", ids > 2, axis=1),
        ops.sqrt(ids),
        ops.one_hot(ids, 10),
        ops.saturate_cast(x * 200, "int8"),
    ]


def application_layers(x):
    scaled = convnext.StochasticDepth(0.5)(convnext.LayerScale(0.1, 6)(x))
    return inception_resnet_v2.CustomScaleLayer(0.17)([x, scaled])


def any_length(x):
    x = keras.Input((None, 6))
    mask = layers.Masking()(x * ops.cast(x[..., :1] > 0, "float32"))
    first = ops.tile(ops.expand_dims(x[:, 0], 1), (1, 2, 1))
    gram = ops.tril(x @ ops.swapaxes(x, 1, 2))
    joined = ops.concatenate([first, ops.flip(x, 1)], 1)
    return keras.Model(x, [layers.LSTM(2)(mask), gram, ops.take(joined, [-1], 1), ops.argmax(x, 1)])


CASES = {
    "application_layers": case(application_layers, X),
    "any_length": case(any_length, X),
    "residual": case(residual, X),
    "binary": case(binary, X, Y),
    "unary": case(unary, X),
    "activations": case(activations, X),
    "reductions": case(reductions, X),
    "shapes": case(shapes, X),
    "products": case(products, X, Y),
    "dtypes": case(dtypes, IDS, X, tolerance=1e-3),
}
test_layer = harness(CASES)
