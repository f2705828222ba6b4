"""Attention layers, and the masks that they take."""

import keras
from keras import layers
from keras_harness import case, floats, harness, tokens

QUERY, VALUE, KEY = floats(5, 4), floats(6, 4), floats(4, 6).transpose(0, 2, 1) * 2
VISIBLE = floats(5, 6) > 0.8  # Some queries see nothing.


def heads(call=(), inputs=(QUERY, VALUE), training=False, tolerance=1e-5, **options):
    def connect(*x):
        return layers.MultiHeadAttention(2, 3, **options)(*x, **dict.fromkeys(call, True))

    return case(connect, *inputs, training=training, tolerance=tolerance)


def with_mask(make):
    return case(lambda q, v, mask: make()(q, v, attention_mask=mask), QUERY, VALUE, VISIBLE)


def embedded(connect):
    def on_tokens(*x):
        return connect(*(layers.Embedding(10, 4, mask_zero=True)(one) for one in x))

    return case(on_tokens, tokens(5), tokens(6)[::-1])


def listed(make, training=False, **call):
    return case(lambda *x: make()(list(x), **call), QUERY, VALUE, KEY, training=training)


def block(x):
    x = layers.LayerNormalization()(layers.Add()([x, layers.MultiHeadAttention(2, 2)(x, x)]))
    return layers.Add()([x, layers.Dense(4)(layers.Dense(8, "gelu")(x))])


def any_length(connect):
    def model(_query, _value):
        inputs = [keras.Input((None, 4)), keras.Input((None, 4))]
        return keras.Model(inputs, connect(*inputs))

    return case(model, QUERY, VALUE)


CASES = {
    "heads": heads(),
    "block": case(block, QUERY),
    "masked_blocks": case(lambda x: block(block(layers.Embedding(10, 4, mask_zero=True)(x))), tokens(5)),
    "masks_used_up": embedded(
        lambda q, v: layers.Add()([q, layers.MultiHeadAttention(2, 3)(layers.Dropout(0.1)(q), v)])
    ),
    "masks_left": embedded(lambda q, v: layers.Add()([q, layers.GroupQueryAttention(3, 2, 1)(q, v)])),
    "options": heads(inputs=(QUERY, VALUE, KEY), value_dim=2, use_bias=False, output_shape=(2, 3), use_gate=True),
    "penalties": heads(kernel_regularizer="l1", activity_regularizer="l2", bias_constraint="non_neg", output_shape=5),
    "causal": heads(["use_causal_mask"]),
    "window": heads(["use_causal_mask", "return_attention_scores"], sliding_window=2),
    "dropout": heads(training=True, dropout=0.3, seed=1),
    "mixed": heads(dtype="mixed_float16", tolerance=4e-3),
    "images": heads(inputs=(floats(2, 3, 4), floats(3, 2, 5))),
    "rows": heads(inputs=(floats(2, 3, 4), floats(2, 5, 4)), attention_axes=-2),
    "mask": with_mask(lambda: layers.MultiHeadAttention(2, 3)),
    "mask_with_dropout": with_mask(lambda: layers.MultiHeadAttention(2, 3, dropout=0.1)),
    "carried_masks": embedded(lambda q, v: layers.MultiHeadAttention(2, 3)(query=q, value=v)),
    "grouped": with_mask(lambda: layers.GroupQueryAttention(3, 4, 2, use_gate=True, sliding_window=3)),
    "grouped_masks": embedded(lambda q, v: layers.GroupQueryAttention(3, 2, 1)(q, v, use_causal_mask=True)),
    "grouped_any_length": any_length(lambda q, v: layers.GroupQueryAttention(3, 4, 2)(q, v, use_causal_mask=True)),
    "luong_any_length": any_length(lambda q, v: layers.Attention()([q, v], use_causal_mask=True)),
    "luong": listed(layers.Attention, return_attention_scores=True),
    "luong_options": listed(lambda: layers.Attention(True, "concat", 0.3, 2), True, use_causal_mask=True),
    "luong_masks": embedded(lambda q, v: layers.Attention(use_scale=True)([q, v])),
    "bahdanau": listed(layers.AdditiveAttention),
    "bahdanau_masks": embedded(lambda q, v: layers.AdditiveAttention(False)([q, v], use_causal_mask=True)),
}
test_layer = harness(CASES)
