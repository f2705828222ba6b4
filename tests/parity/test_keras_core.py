"""Activations, dense layers, embeddings, dropout, merging and reshaping."""

import keras
import numpy as np
from keras import initializers, layers
from keras_harness import case, floats, harness, tokens

STEPS = floats(5, 4)
OTHER = floats(4, 5).transpose(0, 2, 1) * 2
ACTIVATIONS = """celu elu exponential gelu glu hard_shrink hard_sigmoid hard_silu hard_swish hard_tanh leaky_relu linear
log_sigmoid log_softmax mish relu relu6 selu sigmoid silu soft_shrink softmax softplus softsign sparse_plus
sparse_sigmoid sparsemax squareplus swish tanh tanh_shrink"""


def one(make, *inputs, **options):
    return case(lambda *x: make()(x[0] if len(x) == 1 else list(x)), *(inputs or [STEPS]), **options)


def noisy(make, *inputs):
    return one(make, *inputs, training=True)


def stack(make, x, **options):
    return case(lambda first: keras.Sequential([first, *make()]), x, **options)


def masked(make, second_has_mask=True):
    def connect(a, b, c):
        first, second, third = (layers.Embedding(10, 4, mask_zero=m) for m in (True, second_has_mask, True))
        return make()([first(a), second(b), third(c)])

    return case(connect, tokens(5), tokens(5)[::-1], tokens(5)[:, ::-1] * (np.arange(5) < 4).astype("int32"))


def any_length(make, x=STEPS, **options):
    return case(lambda _: keras.Sequential([keras.Input((None, *x.shape[2:])), make()]), x, **options)


def there_and_back(**options):
    def connect(x):
        layer = layers.ReversibleEmbedding(10, 4, **options)
        return [layer(x), layer(layers.Dense(4)(layer(x)), reverse=True)]

    return case(connect, tokens(5))


def einsum(equation, shape, x=STEPS, **options):
    return one(lambda: layers.EinsumDense(equation, shape, **options), x)


CASES = {
    "input": case(lambda _: keras.Sequential([layers.InputLayer((5, 4), name="x"), layers.Dense(2)]), STEPS),
    "activations": case(lambda x: [layers.Activation(name)(x) for name in ACTIVATIONS.split()], STEPS * 3),
    "activation_layer": one(lambda: layers.Dense(3, layers.LeakyReLU(0.1))),
    "elu": one(lambda: layers.ELU(0.3)),
    "leaky_relu": one(layers.LeakyReLU),
    "relu": one(layers.ReLU),
    "relu6": one(lambda: layers.ReLU(6), STEPS * 5),
    "relu_options": one(lambda: layers.ReLU(1.2, 0.1, 0.3)),
    "prelu": one(layers.PReLU),
    "prelu_shared": any_length(lambda: layers.PReLU("ones", "l2", "non_neg", shared_axes=1)),
    "softmax": one(lambda: layers.Softmax(1)),
    "softmax_axes": one(lambda: layers.Softmax((1, 2))),
    "softmax_mask": case(lambda x, mask: layers.Softmax()(x, mask=mask), STEPS, OTHER > 1),
    "identity": one(layers.Identity),
    "activity": one(lambda: layers.ActivityRegularization(0.1, 0.2)),
    "masking": stack(lambda: [layers.Masking(2.0), layers.Dropout(0.5)], np.where(tokens(5)[..., None], STEPS, 2)),
    "einsum": einsum("abc,cde->abde", (None, 2, 3), bias_axes="de", activation="tanh", activity_regularizer="l2"),
    "einsum_inner_bias": einsum("abc,cd->abd", (5, 3), bias_axes="b"),
    "einsum_dots_first": einsum("...x,xy->...y", 3, bias_axes="y"),
    "einsum_dots_last": einsum("ab...,bc->ac...", 3, floats(2, 3, 4), bias_axes="c"),
    "fan_axes": one(lambda: layers.Dense(2, kernel_initializer=initializers.HeNormal(1, [1], [0]))),
    "constant_list": one(lambda: layers.Dense(2, bias_initializer=initializers.Constant([0.1, 2]))),
    "embedding": one(lambda: layers.Embedding(10, 3, "he_normal", "l2", "unit_norm"), tokens(5) - 2),
    "embedding_mask": one(lambda: layers.Embedding(10, 3, mask_zero=True), tokens(5).astype("int64")),
    "embedding_mixed": one(lambda: layers.Embedding(999, 3, dtype="mixed_bfloat16"), tokens(5, 999).astype("float32")),
    "reversible": there_and_back(mask_zero=True),
    "reversible_untied": there_and_back(tie_weights=False, reverse_dtype="float64", logit_soft_cap=0.2),
    "dropout": noisy(lambda: layers.Dropout(0.3, seed=1)),
    "dropout_off": one(lambda: layers.Dropout(0.3)),
    "dropout_all": noisy(lambda: layers.Dropout(1.0)),
    "dropout_shape": noisy(lambda: layers.Dropout(0.3, (None, 1, 4), 2)),
    "alpha_dropout": noisy(lambda: layers.AlphaDropout(0.3, (None, None, 1), 3)),
    "gaussian_dropout": noisy(lambda: layers.GaussianDropout(0.3, 4)),
    "gaussian_noise": noisy(lambda: layers.GaussianNoise(0.3, 5)),
    "spatial1": noisy(lambda: layers.SpatialDropout1D(0.3, 6)),
    "spatial2": noisy(lambda: layers.SpatialDropout2D(0.3, "channels_first", 7), floats(4, 2, 3)),
    "spatial3": noisy(lambda: layers.SpatialDropout3D(0.3, seed=8), floats(2, 3, 2, 4)),
    "add": one(layers.Add, STEPS, floats(4), floats(5, 1)),
    "add_integers": one(layers.Add, floats(5), tokens(5)),
    "subtract": one(layers.Subtract, STEPS, OTHER),
    "average": one(layers.Average, STEPS, OTHER, floats(1, 4)),
    "multiply": one(layers.Multiply, STEPS, OTHER),
    "maximum": one(layers.Maximum, STEPS, OTHER),
    "minimum": one(layers.Minimum, STEPS, OTHER),
    "concatenate": one(lambda: layers.Concatenate(1), STEPS, floats(2, 4)),
    **{
        f"masked_{kind.__name__}_{every}": masked(kind, every)
        for kind in (layers.Add, layers.Multiply, layers.Maximum, layers.Concatenate)
        for every in (True, False)
    },
    "masked_steps": masked(lambda: layers.Concatenate(1), False),
    "dot": one(lambda: layers.Dot(-1, normalize=True), floats(4), floats(5)[:, 1:]),
    "dot_axes": one(lambda: layers.Dot((1, 2)), floats(4, 2, 3), STEPS),
    "dot_vector": one(lambda: layers.Dot((1, 1)), floats(5), STEPS),
    "flatten": one(lambda: layers.Flatten("channels_first"), floats(2, 3, 4)),
    "flatten_scalars": one(layers.Flatten, floats()),
    "flatten_any_length": any_length(layers.Flatten),
    "reshape": one(lambda: layers.Reshape((2, -1, 5))),
    "reshape_any_length": any_length(lambda: layers.Reshape((-1, 2))),
    "permute": one(lambda: layers.Permute((3, 1, 2)), floats(2, 3, 4)),
    "repeat_vector": one(lambda: layers.RepeatVector(2), floats(4)),
    "rescaling": one(lambda: layers.Rescaling(1 / 255, -1), tokens(5, 255).astype("uint8")),
    "rescaling_lists": one(lambda: layers.Rescaling([0.1, 0.2, 0.3, 4], [1, 2, 3, 4])),
}
test_layer = harness(CASES)
