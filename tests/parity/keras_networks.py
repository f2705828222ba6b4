"""keras.applications as `.keras` files from Keras 3 and `.h5` files from Keras 2, with their outputs."""

import keras
import numpy as np
from load_cache import cached

# The side of each one's input.
KERAS_3 = {"ConvNeXtTiny": 32, "DenseNet121": 64, "EfficientNetB0": 65, "MobileNetV3Small": 64, "ResNet50V2": 64}
KERAS_2 = {"EfficientNetV2B0": 64, "InceptionV3": 107, "MobileNet": 64, "MobileNetV3Small": 64, "VGG16": 32}
KERAS_2 |= {"RegNetY002": 64, "Xception": 71}
FILES = [f"{name}.keras" for name in KERAS_3] + [f"{name}.h5" for name in KERAS_2]


def give_realistic_weights(model, x, rng):
    """Fresh scales of one, offsets of zero and unit statistics would hide a fault in any of them."""
    for weight in model.weights:
        name = weight.name.split("/")[-1].removesuffix(":0")
        if name == "gamma" or "layer_scale" in getattr(weight, "path", ""):
            weight.assign(rng.uniform(0.4, 1.0, weight.shape))
        elif name in ("beta", "bias"):
            weight.assign(rng.normal(0.2 if name == "beta" else 0, 0.05, weight.shape))
        elif name == "kernel":
            weight.assign(weight * 1.5)
    for layer in model.layers:
        if hasattr(layer, "momentum"):
            layer.momentum = 0.0
    model(x, training=True)


def network(file):
    """A folder with `file`, and `batch.npz` of three inputs `x` and their outputs `y`."""
    name, extension = file.split(".")

    def make(folder):
        library, side = (keras, KERAS_3[name]) if extension == "keras" else (__import__("tf_keras"), KERAS_2[name])
        library.utils.set_random_seed(0)
        rng = np.random.default_rng(0)
        top = {"include_top": False} if name == "VGG16" else {"classes": 10, "classifier_activation": None}
        model = getattr(library.applications, name)(weights=None, input_shape=(side, side, 3), **top)
        scale = 255 if name.startswith(("ConvNeXt", "EfficientNet", "MobileNetV3", "RegNet")) else 1
        x = (rng.random((8, side, side, 3)) * rng.uniform(0.2, 1, (8, 1, 1, 3)) * scale).astype("float32")
        give_realistic_weights(model, x, rng)
        model.save(str(folder / file))
        np.savez(folder / "batch.npz", x=x[:3], y=model(x[:3]).numpy())

    return cached(file, make, __file__)
