"""Layers that normalise."""

import keras
import numpy as np
from keras import layers
from keras_harness import case, floats, harness, tokens

IMAGES = floats(4, 2, 6) * 2 + 1
PADDED = np.where(tokens(5)[..., None], floats(5, 4), 0)


def one(kind, *arguments, training=False, tolerance=1e-5, **options):
    return case(lambda x: kind(*arguments, **options)(x), IMAGES, training=training, tolerance=tolerance)


def batch(*arguments, **options):
    return one(layers.BatchNormalization, *arguments, training=True, **options)


def renorm(**options):
    def connect(x):
        layer = layers.BatchNormalization(momentum=0.5, renorm=True, renorm_momentum=0.7, **options)
        return layer(layer(x) if options else x)

    return case(connect, IMAGES, training=True, keep_weights=True)


def any_size(kind, **options):
    return case(lambda _: keras.Sequential([keras.Input((None, None, 6)), kind(**options)]), IMAGES, training=True)


CASES = {
    "batch_inference": one(layers.BatchNormalization),
    "batch": batch(gamma_regularizer="l2", beta_constraint="non_neg"),
    "batch_axis": batch(1, 0.6, 0.1, center=False),
    "batch_frozen": batch(scale=False, trainable=False),
    "batch_mixed": batch(dtype="mixed_float16", tolerance=2e-3),
    "batch_any_size": any_size(layers.BatchNormalization),
    "batch_mask": case(
        lambda x: keras.Sequential([x, layers.Masking(), layers.BatchNormalization(momentum=0.5)]),
        PADDED,
        training=True,
    ),
    "renorm": renorm(),
    "renorm_clipped": renorm(scale=False, renorm_clipping={"rmax": 1.5, "rmin": 0.9, "dmax": 0.5}),
    "layer": one(layers.LayerNormalization),
    "layer_axes": one(layers.LayerNormalization, (1, 3), 0.1, scale=False),
    "layer_mixed_signs": one(layers.LayerNormalization, (1, -1), center=False),
    "layer_rms": one(layers.LayerNormalization, rms_scaling=True),
    "layer_mixed": one(layers.LayerNormalization, dtype="mixed_float16", tolerance=2e-3),
    "group": one(layers.GroupNormalization, 3),
    "group_axis": one(layers.GroupNormalization, 2, 1, 0.1, center=False),
    "group_any_size": any_size(layers.GroupNormalization, groups=-1),
    "rms": one(layers.RMSNormalization),
    "rms_axes": one(layers.RMSNormalization, (2, 3), 0.1),
    "unit": one(layers.UnitNormalization),
    "unit_axes": one(layers.UnitNormalization, (1, 2)),
    "features": one(layers.Normalization),
    "features_axes": one(layers.Normalization, (-1, 1), invert=True),
    "features_all": one(layers.Normalization, None),
    "features_given": one(layers.Normalization, 2, [0.1, 2], [3, 0.4]),
    "features_numbers": one(layers.Normalization, mean=0.5, variance=2),
}
test_layer = harness(CASES)
