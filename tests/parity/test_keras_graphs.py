"""The shapes that a model's graph can have, with regularizers and constraints."""

import keras
from keras import constraints, layers, regularizers
from keras_harness import case, floats, harness


def shared(a, b):
    dense = layers.Dense(4, "tanh")
    return [dense(dense(a)), layers.Dense(4)(dense(b))]


def nested(x):
    inner_input = keras.Input((4,))
    inner = keras.Model(inner_input, [layers.Dense(4)(inner_input), layers.Dense(2)(inner_input)])
    stack = keras.Sequential([layers.Dense(4, "relu"), layers.Dense(4, trainable=False)])
    first, second = inner(stack(x))
    return [*inner(first), second]


def by_name(a, b):
    return keras.Model({"b": b, "a": a}, {"y": layers.Dense(2)(a), "x": layers.Dense(2)(b)})


def frozen(x):
    stack = keras.Sequential([layers.Dense(3), layers.Dense(3)])
    y = layers.Dense(2)(stack(x))
    stack.trainable = False
    stack.layers[1].trainable = True
    return y


def dense(**options):
    return case(lambda x: layers.Dense(3, **options)(x), floats(2, 4))


CASES = {
    "sequential": case(lambda x: keras.Sequential([x, layers.Dense(5, "relu"), layers.Dense(2)]), floats(4)),
    "shared": case(shared, floats(4), floats(2, 4)),
    "nested": case(nested, floats(4)),
    "by_name": case(by_name, floats(4), floats(3)),
    "frozen": case(frozen, floats(4)),
    "dense": dense(activation="softmax", use_bias=False, kernel_initializer="he_normal", name="é"),
    "float64": dense(dtype="float64"),
    "l1_l2": dense(kernel_regularizer="l1", bias_regularizer=regularizers.L1L2(0.1, 0.2), activity_regularizer="l2"),
    "orthogonal_rows": dense(kernel_regularizer=regularizers.OrthogonalRegularizer(0.3)),
    "orthogonal_columns": dense(kernel_regularizer=regularizers.OrthogonalRegularizer(mode="columns")),
    "constraints": dense(kernel_constraint=constraints.MinMaxNorm(0.1, 0.5, 0.5, 1), bias_constraint="non_neg"),
    "norms": dense(kernel_constraint=constraints.MaxNorm(3, 1), bias_constraint=constraints.UnitNorm()),
}
test_layer = harness(CASES)
