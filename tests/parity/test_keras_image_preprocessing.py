"""The layers that prepare and augment images. Seeded ones give Python's numbers."""

import keras
from keras import layers
from keras_harness import case, floats, harness

IMAGES = floats(9, 12, 3)
FIRST = {"data_format": "channels_first"}


def trained(layer, inputs=IMAGES, **options):
    return case(layer, inputs, training=True, **options)


def any_size(layer):
    return trained(lambda _: keras.Sequential([keras.Input((None, None, 3)), layer]))


def one_image(layer):
    """The batch's axis serves as the height."""
    return trained(layer, floats(8, 3), fixed_batch=True)


CASES = {
    "resizing": case(layers.Resizing(5, 14), IMAGES),
    "resizing_smooth": case(layers.Resizing(2, 4, "lanczos3", antialias=True, **FIRST), IMAGES),
    "resizing_cropped": any_size(layers.Resizing(6, 5, "bicubic", crop_to_aspect_ratio=True)),
    "resizing_padded": case(layers.Resizing(7, 5, "nearest", pad_to_aspect_ratio=True, fill_value=2.5), IMAGES),
    "resizing_one": one_image(layers.Resizing(4, 4)),
    "center_crop": case(layers.CenterCrop(4, 7), IMAGES),
    "center_crop_small": case(layers.CenterCrop(10, 7), IMAGES),
    "center_crop_any_size": any_size(layers.CenterCrop(6, 5)),
    "center_crop_first": case(layers.CenterCrop(5, 2, **FIRST), IMAGES),
    "brightness": trained(layers.RandomBrightness(0.3, seed=1), IMAGES * 100),
    "brightness_range": trained(layers.RandomBrightness((0.4, -0.1), value_range=(-1, 1), seed=2)),
    "contrast": trained(layers.RandomContrast(0.5, seed=3)),
    "contrast_range": trained(layers.RandomContrast((0.3, 0.8), value_range=(-2, 2), seed=4, **FIRST)),
    "crop": trained(layers.RandomCrop(4, 5, seed=5)),
    "crop_small": trained(layers.RandomCrop(10, 7, seed=6)),
    "crop_any_size": any_size(layers.RandomCrop(3, 6, seed=7)),
    "crop_then_dense": trained(lambda x: layers.Dense(2)(layers.Flatten()(layers.RandomCrop(4, 5, seed=5)(x)))),
    "crop_inference": case(layers.RandomCrop(4, 5, seed=5), IMAGES),
    "flip": trained(layers.RandomFlip(seed=8)),
    "flip_horizontal": trained(layers.RandomFlip("horizontal", seed=8, **FIRST)),
    "flip_vertical": trained(layers.RandomFlip("vertical", seed=8)),
    "rotation": trained(layers.RandomRotation(0.2, seed=9)),
    "rotation_filled": trained(layers.RandomRotation((0.1, 0.4), "constant", "nearest", 10, 1.5, **FIRST)),
    "rotation_one": one_image(layers.RandomRotation(0.2, seed=11)),
    "rotation_inference": case(layers.RandomRotation(0.2), IMAGES),
    "translation": any_size(layers.RandomTranslation(0.2, (-0.4, 0.1), "wrap", seed=12)),
    "zoom_mixed": trained(layers.RandomZoom(0.3, seed=13, dtype="mixed_float16"), tolerance=2e-3),
    "zoom": trained(layers.RandomZoom(0.3, seed=13)),
    "zoom_both": trained(layers.RandomZoom((-0.5, 0.1), 0.4, "nearest", seed=14)),
}

test_layer = harness(CASES)
