import numpy as np
import tensorflow as tf

rng = np.random.default_rng(1)
SHAPES = {
    "lines": (2, 9, 3),
    "volumes": (2, 5, 6, 7, 2),
    "batches": (2, 2, 5, 6, 3),
    "f1": (3, 3, 4),
    "f2": (3, 2, 3, 4),
    "f3": (2, 3, 2, 2, 3),
    "grouped": (2, 2, 1, 6),
    "pointwise": (1, 1, 12, 2),
    "back1": (2, 4, 3),
    "back2": (3, 2, 2, 3),
    "back3": (2, 3, 2, 1, 2),
    "channel": (3,),
    "steps": (6, 2, 4),
}
INPUTS = {name: (rng.normal(size=shape) / 2).astype("f4") for name, shape in SHAPES.items()}
INPUTS |= {"classes": np.array([[0, 3, 1], [2, 2, 0]], "i4"), "labels": np.array([[1, 2, 2], [3, 1, 0]], "i4")}


def first(x):
    return tf.experimental.numpy.moveaxis(x, -1, 1)


def dilate(filters, rates):
    """The filters with zeros between their taps: the reference where Python's CPU kernels have no dilations."""
    sizes = [(size - 1) * rate + 1 for size, rate in zip(filters.shape, rates, strict=False)]
    spread = np.zeros([*sizes, *filters.shape[-2:]], "f4")
    spread[tuple(slice(None, None, rate) for rate in rates)] = filters
    return spread
