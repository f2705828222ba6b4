"""Recurrent layers and wrappers, through the harness."""

import keras
import numpy as np
from keras import layers as L
from keras_harness import case, floats, harness, tokens

X = floats(5, 4)
H = floats(3)
C = floats(3) * 2 + 1
# Steps are missing at the start, in the middle and at the end.
MASK = np.array([[0, 1, 1, 0, 1], [1, 1, 1, 0, 0], [1, 1, 1, 1, 1]], bool)
EVERYTHING = {"return_sequences": True, "return_state": True}
DROPOUT = {"dropout": 0.3, "recurrent_dropout": 0.4, "seed": 7}


def any_length(layer):
    return lambda _: keras.Sequential([keras.Input((None, 4)), layer()])


def twice(layer, x):
    """The second call starts where the first ended."""
    return layer(layer(x))


def stack(**options):
    return [L.LSTMCell(3, **options), L.GRUCell(2, **options), L.SimpleRNNCell(4, **options)]


CASES = {
    "lstm": case(lambda x: L.LSTM(3)(x), X),
    "lstm_everything": case(lambda x, h, c: L.LSTM(3, **EVERYTHING)(x, initial_state=[h, c]), X, H, C),
    "lstm_options": case(
        lambda x: L.LSTM(
            3,
            activation="softsign",
            recurrent_activation="tanh",
            use_bias=False,
            kernel_regularizer="l2",
            recurrent_regularizer="l1",
            activity_regularizer="l2",
            recurrent_constraint="max_norm",
            go_backwards=True,
            return_sequences=True,
        )(x),
        X,
    ),
    "lstm_activation_layer": case(lambda x: L.LSTM(3, activation=L.LeakyReLU(0.2))(x), X),
    "lstm_masked": case(lambda x, m, h, c: L.LSTM(3, **EVERYTHING)(x, mask=m, initial_state=[h, c]), X, MASK, H, C),
    "lstm_masked_last": case(lambda x, m: L.LSTM(3, go_backwards=True)(x, mask=m), X, MASK),
    "lstm_masked_to_zero": case(lambda x, m: L.LSTM(3, zero_output_for_mask=True, **EVERYTHING)(x, mask=m), X, MASK),
    "lstm_unrolled": case(lambda x, m: L.LSTM(3, unroll=True, **EVERYTHING)(x, mask=m), X, MASK),
    "lstm_any_length": case(any_length(lambda: L.LSTM(3, return_sequences=True)), X),
    "lstm_dropout": case(lambda x: L.LSTM(3, dropout=0.3, seed=1)(x), X, training=True),
    "lstm_both_dropouts": case(lambda x: L.LSTM(3, **DROPOUT)(x), X, training=True),
    "lstm_dropout_in_inference": case(lambda x: L.LSTM(3, **DROPOUT)(x), X),
    "lstm_stateful": case(lambda x: twice(L.LSTM(4, stateful=True, return_sequences=True), x), X, fixed_batch=True),
    "lstm_mixed": case(lambda x: L.LSTM(3, dtype="mixed_float16")(x), X, tolerance=5e-3),
    "gru": case(lambda x: L.GRU(3)(x), X),
    "gru_masked": case(lambda x, m, h: L.GRU(3, **EVERYTHING)(x, mask=m, initial_state=h), X, MASK, H),
    "gru_reset_before": case(lambda x: L.GRU(3, reset_after=False, return_sequences=True)(x), X),
    "gru_without_bias": case(lambda x: L.GRU(3, use_bias=False)(x), X),
    "gru_dropouts": case(lambda x: L.GRU(3, **DROPOUT)(x), X, training=True),
    "gru_reset_before_dropouts": case(lambda x: L.GRU(3, reset_after=False, **DROPOUT)(x), X, training=True),
    "simple": case(lambda x: L.SimpleRNN(3)(x), X),
    "simple_dropouts": case(lambda x: L.RNN(L.SimpleRNNCell(3, "relu", **DROPOUT), **EVERYTHING)(x), X, training=True),
    "cell": case(lambda x: L.RNN(L.GRUCell(3), return_sequences=True)(x), X),
    "stacked": case(lambda x: L.RNN(L.StackedRNNCells(stack()))(x), X),
    "stacked_masked": case(
        lambda x, m: L.RNN(stack(**DROPOUT), return_sequences=True)(x, mask=m), X, MASK, training=True
    ),
    "stacked_states": case(lambda x: keras.tree.flatten(L.RNN(stack(), return_state=True)(x)), X),
    "bidirectional": case(lambda x: L.Bidirectional(L.LSTM(3))(x), X),
    "bidirectional_any_length": case(any_length(lambda: L.Bidirectional(L.GRU(3, return_sequences=True))), X),
    "bidirectional_states": case(
        lambda x, m, h, c: L.Bidirectional(L.LSTM(3, **EVERYTHING))(x, mask=m, initial_state=[h, c, c, h]),
        X,
        MASK,
        H,
        C,
    ),
    "bidirectional_other_layer": case(
        lambda x: L.Bidirectional(L.LSTM(3), backward_layer=L.GRU(3, go_backwards=True))(x), X
    ),
    "embedded": case(
        lambda x: L.GRU(2)(L.Bidirectional(L.LSTM(3, return_sequences=True))(L.Embedding(10, 4, mask_zero=True)(x))),
        tokens(5),
    ),
    "conv_1d": case(lambda x, m: L.ConvLSTM1D(2, 2, dilation_rate=2, **EVERYTHING)(x, mask=m), floats(5, 4, 3), MASK),
    "conv_2d": case(lambda x: L.ConvLSTM2D(2, (3, 2), strides=2, padding="same")(x), floats(3, 5, 4, 2)),
    "conv_3d": case(lambda x: L.ConvLSTM3D(1, 2, go_backwards=True)(x), floats(2, 3, 3, 3, 2)),
    "conv_dropouts": case(lambda x: L.ConvLSTM1D(2, 2, **DROPOUT)(x), floats(3, 4, 3), training=True),
    "distributed": case(lambda x, m: L.TimeDistributed(L.Dense(2))(x, mask=m), X, MASK, training=True),
    "distributed_any_length": case(any_length(lambda: L.TimeDistributed(L.Dense(2))), X),
    "distributed_lstm": case(lambda x: L.TimeDistributed(L.LSTM(2))(x), floats(2, 3, 4)),
    "distributed_dropout": case(lambda x: L.TimeDistributed(L.Dropout(0.5, seed=1))(x), X, training=True),
    "distributed_statistics": case(lambda x: L.TimeDistributed(L.BatchNormalization())(x), X, training=True),
    "spectral": case(lambda x: L.SpectralNormalization(L.Dense(3))(x), X),
    "spectral_training": case(lambda x: L.SpectralNormalization(L.Conv1D(3, 2), 3)(x), X, training=True),
    "spectral_zeros": case(
        lambda x: L.SpectralNormalization(L.Dense(3, kernel_initializer="zeros"))(x),
        X,
        training=True,
        keep_weights=True,
    ),
    "spectral_frozen": case(lambda x: L.SpectralNormalization(L.Dense(3, trainable=False))(x), X),
}
for mode in "sum", "mul", "ave", None:
    CASES[f"bidirectional_{mode}"] = case(
        lambda x, m, mode=mode: L.Bidirectional(L.SimpleRNN(3, return_sequences=True), mode)(x, mask=m), X, MASK
    )

test_layer = harness(CASES)
