"""prepare_training.py NAME BATCH STEPS FOLDER: saves what every side of a training benchmark starts from.

It prints the float operations of the products and convolutions for one sample, counted as direct arithmetic.
"""

import sys
from pathlib import Path

import keras
import numpy as np
from keras import layers

import all_models


def prepare(name: str, batch: int, steps: int, folder: Path) -> int:
    keras.utils.set_random_seed(0)
    model, x, y = all_models.make(name, batch * steps)
    if x.dtype.kind == "i":
        # Adam treats a repeated word one way in Keras on TensorFlow, and another in JAX and PyTorch. The first batch is
        # the one on which all must agree, so it has none.
        x[:batch] = np.random.default_rng(0).choice(np.arange(1, int(x.max()) + 1), x[:batch].shape, replace=False)
    np.savez(folder / "data.npz", x=x, y=y)
    model.save(folder / "model.keras")
    for layer in model.layers:
        if isinstance(layer, layers.Dropout):
            layer.rate = 0.0
    model.save(folder / "without_dropout.keras")
    counts = all_models.multiplications(model)
    # Each product is done forward and for two gradients, but the data needs no gradient.
    return 2 * (3 * sum(counts) - counts[0])


if __name__ == "__main__":
    print(prepare(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), Path(sys.argv[4])))
