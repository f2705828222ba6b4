"""Every benchmark's model by name, and how much arithmetic it takes."""

import math

import keras
from keras import layers

import models
import untuned_models


def make(name: str, batch: int) -> models.Example:
    example: models.Example = (models.INFERENCE.get(name) or getattr(untuned_models, name))(batch)
    return example


def _products(layer: layers.Layer) -> int:
    weights = sum(math.prod(weight.shape) for weight in layer.weights if "kernel" in weight.name)
    if isinstance(layer, layers.RNN | layers.Bidirectional):
        return int(weights * layer.input.shape[1])
    if isinstance(layer, layers.MultiHeadAttention):
        length = layer.output.shape[1]
        return int(length * (weights + length * layer.num_heads * (layer.key_dim + layer.value_dim)))
    pixels = layer.input if isinstance(layer, layers.Conv2DTranspose) else layer.output
    return int(weights * math.prod(pixels.shape[1:-1]))


def multiplications(model: keras.Model) -> list[int]:
    """Those of each layer's products and convolutions for one sample, counted as direct arithmetic."""
    return [_products(layer) for layer in model.layers if layer.weights]
