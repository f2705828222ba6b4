"""Keras 3 exports of the benchmark's workloads and of keras.applications, with the logits that Keras computes."""

import keras
import numpy as np
from load_cache import cached

import models

# The smallest member of each family, and the side of its input.
APPLICATIONS = {
    "ConvNeXtTiny": 64,
    "DenseNet121": 64,
    "EfficientNetB0": 65,
    "EfficientNetV2B0": 64,
    "InceptionV3": 107,
    "MobileNet": 64,
    "MobileNetV3Small": 64,
    "NASNetMobile": 64,
    "ResNet50V2": 64,
    "VGG16": 32,
    "Xception": 71,
}
NAMES = [*models.INFERENCE, *APPLICATIONS]
CALIBRATION_BATCH = 8


def build(name, rng):
    if name in models.INFERENCE:
        model, x, _ = models.INFERENCE[name](CALIBRATION_BATCH)
    else:
        shape = (APPLICATIONS[name], APPLICATIONS[name], 3)
        top = {"include_top": False} if name == "VGG16" else {"classes": 10}
        model = getattr(keras.applications, name)(weights=None, input_shape=shape, **top)
        rescales = name.startswith(("ConvNeXt", "EfficientNet", "MobileNetV3"))
        x = rng.random((CALIBRATION_BATCH, *shape), "float32") * (255 if rescales else 1)
    if x.ndim == 4:  # Noise alone looks the same to a deep network, so each image gets its own colour.
        x = x * rng.uniform(0.2, 1, (len(x), 1, 1, x.shape[-1])).astype("float32")
    if getattr(model.layers[-1], "activation", None) is keras.activations.softmax:
        model.layers[-1].activation = keras.activations.linear
    return model, x


def give_realistic_weights(model, x, rng):
    """Fresh scales of one, offsets of zero and unit statistics would hide a fault in any of them."""
    for weight in model.weights:
        if weight.name == "gamma" or "layer_scale" in weight.path:
            weight.assign(rng.uniform(0.4, 1.0, weight.shape))
        elif weight.name in ("beta", "bias"):
            weight.assign(rng.normal(0.2 if weight.name == "beta" else 0, 0.05, weight.shape))
        elif weight.name == "embeddings":
            weight.assign(rng.normal(0, 1, weight.shape))
    norms = [layer for layer in model.layers if isinstance(layer, keras.layers.BatchNormalization)]
    for norm in norms:
        norm.momentum = 0.0
    if norms:
        model(x, training=True)
    for layer in model.layers:
        if not norms and isinstance(layer, keras.layers.Conv2D):
            layer.kernel.assign(layer.kernel * 1.5)  # Or each ReLU would shrink the signal beside the biases.


def export(name):
    """A folder with `model`, and `batch.npz` of three inputs `x` and their logits `y`."""

    def make(folder):
        keras.backend.clear_session()
        keras.utils.set_random_seed(0)
        rng = np.random.default_rng(0)
        model, x = build(name, rng)
        give_realistic_weights(model, x, rng)
        model.export(folder / "model", verbose=False)
        np.savez(folder / "batch.npz", x=x[:3], y=model(x[:3]).numpy())

    return cached(name, make, __file__, models.__file__)
