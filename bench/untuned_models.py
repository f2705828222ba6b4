"""Models of other kinds and sizes than those of models.py. Each returns (model, x, y) for one batch."""

import keras
import numpy as np
from keras import layers

from models import Batch, Example


def _numbers(batch: int, *shape: int) -> Batch:
    rng = np.random.default_rng(0)
    return rng.random((batch, *shape), dtype="float32"), rng.integers(0, 10, batch).astype("int32")


def _tokens(batch: int, length: int, vocabulary: int) -> Batch:
    rng = np.random.default_rng(0)
    return rng.integers(1, vocabulary, (batch, length)).astype("int32"), rng.integers(0, 10, batch).astype("int32")


def wide_mlp(batch: int) -> Example:
    body = [layers.Dense(1000, "relu"), layers.Dense(700, "tanh"), layers.Dense(10)]
    return keras.Sequential([keras.Input((300,)), *body]), *_numbers(batch, 300)


def odd_convnet(batch: int) -> Example:
    body = [
        layers.Conv2D(19, 5, activation="relu"),
        layers.AveragePooling2D(2),
        layers.Conv2D(37, 3, activation="relu", padding="same"),
        layers.Conv2D(53, 3, 2, activation="relu"),
        layers.Flatten(),
        layers.Dense(10),
    ]
    return keras.Sequential([keras.Input((45, 45, 3)), *body]), *_numbers(batch, 45, 45, 3)


def batch_norm_convnet(batch: int) -> Example:
    model = keras.Sequential([keras.Input((32, 32, 3))])
    for width in (32, 64, 128):
        for _ in range(2):
            model.add(layers.Conv2D(width, 3, padding="same", use_bias=False))
            model.add(layers.BatchNormalization())
            model.add(layers.ReLU())
        model.add(layers.MaxPooling2D())
    model.add(layers.GlobalAveragePooling2D())
    model.add(layers.Dense(10))
    return model, *_numbers(batch, 32, 32, 3)


def conv1d(batch: int) -> Example:
    body = [
        layers.Conv1D(64, 7, activation="relu"),
        layers.MaxPooling1D(3),
        layers.Conv1D(96, 5, activation="relu"),
        layers.GlobalMaxPooling1D(),
        layers.Dense(10),
    ]
    return keras.Sequential([keras.Input((500, 12)), *body]), *_numbers(batch, 500, 12)


def gru(batch: int) -> Example:
    body = [layers.GRU(96, return_sequences=True), layers.GRU(96), layers.Dense(10)]
    return keras.Sequential([keras.Input((60, 24)), *body]), *_numbers(batch, 60, 24)


def bidirectional(batch: int) -> Example:
    body = [layers.Embedding(20000, 100), layers.Bidirectional(layers.LSTM(64)), layers.Dense(10)]
    return keras.Sequential([keras.Input((80,), dtype="int32"), *body]), *_tokens(batch, 80, 20000)


def large_embedding(batch: int) -> Example:
    body = [layers.Embedding(200_000, 64), layers.GlobalAveragePooling1D(), layers.Dense(64, "relu"), layers.Dense(10)]
    return keras.Sequential([keras.Input((40,), dtype="int32"), *body]), *_tokens(batch, 40, 200_000)


def unet(batch: int) -> Example:
    def block(h: keras.KerasTensor, width: int) -> keras.KerasTensor:
        for _ in range(2):
            h = layers.Conv2D(width, 3, padding="same", activation="relu")(h)
        return h

    h = image = keras.Input((128, 128, 3))
    skips = []
    for width in (16, 32, 64):
        skips.append(block(h, width))
        h = layers.MaxPooling2D()(skips[-1])
    h = block(h, 128)
    for skip in reversed(skips):
        h = layers.Conv2DTranspose(skip.shape[-1], 2, 2)(h)
        h = block(layers.Concatenate()([h, skip]), skip.shape[-1])
    return keras.Model(image, layers.Conv2D(2, 1)(h)), *_numbers(batch, 128, 128, 3)


def bert_base(batch: int) -> Example:
    tokens = keras.Input((128,), dtype="int32")
    h = layers.LayerNormalization()(layers.Embedding(30522, 768)(tokens))
    for _ in range(12):
        h = layers.LayerNormalization()(h + layers.MultiHeadAttention(12, 64)(h, h))
        h = layers.LayerNormalization()(h + layers.Dense(768)(layers.Dense(3072, "gelu")(h)))
    return keras.Model(tokens, layers.Dense(10)(h[:, 0])), *_tokens(batch, 128, 30522)


def efficientnet_b0(batch: int) -> Example:
    return keras.applications.EfficientNetB0(weights=None), *_numbers(batch, 224, 224, 3)


def densenet121(batch: int) -> Example:
    return keras.applications.DenseNet121(weights=None), *_numbers(batch, 224, 224, 3)
