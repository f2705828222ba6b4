import keras
import tensorflow as tf
from keras import activations, constraints, initializers, layers, regularizers  # noqa: F401

slices = tf.data.Dataset.from_tensor_slices


def seeded(function):
    keras.utils.set_random_seed(3)
    return function()


def first_weights(x, ids, matrix):
    def built(layer, *inputs):
        layer(*inputs)
        return layer.get_weights()

    return [
        built(layers.Embedding(10, 3), ids),
        built(layers.MultiHeadAttention(2, 3, dropout=0.1, use_gate=True), x, x),
        built(layers.GroupQueryAttention(3, 4, 2), x, x),
        built(layers.AdditiveAttention(), [x, x]),
        built(layers.EinsumDense("abc,dce->abde", (3, 2, 5), kernel_initializer="he_normal"), x),
        built(layers.Embedding(3, 4, weights=[matrix]), ids),
    ]


def adapted(layer, data, x):
    layer.adapt(data)
    return layer(x), layer.get_weights()
