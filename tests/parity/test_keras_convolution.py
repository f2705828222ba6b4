"""Convolutions, pools, and the layers that pad, crop and enlarge."""

import keras
import numpy as np
from keras import layers
from keras_harness import case, floats, harness, tokens

LINE, PLANE, VOLUME = floats(9, 4), floats(7, 8, 4), floats(5, 6, 7, 4)
FIRST = {"data_format": "channels_first"}
SAME = {"padding": "same"}
PENALTIES = {"bias_regularizer": "l1", "activity_regularizer": "l2", "bias_constraint": "non_neg"}


def any_size(layer, inputs):
    """A case whose model does not know the sizes of the spatial axes."""
    shape = (*[None] * (inputs.ndim - 2), inputs.shape[-1])
    return case(lambda _: keras.Sequential([keras.Input(shape), layer]), inputs)


def masked(layer):
    return case(lambda x: layer(layers.Embedding(10, 6, mask_zero=True)(x)), tokens(6))


CASES = {
    "conv1d": case(layers.Conv1D(5, 3), LINE),
    "conv1d_causal": case(layers.Conv1D(5, 3, padding="causal", dilation_rate=2, activation="relu"), LINE),
    "conv1d_strided": case(layers.Conv1D(6, 2, strides=2, groups=2, use_bias=False, **SAME), LINE),
    "conv2d": case(layers.Conv2D(5, 3, kernel_regularizer="l2", **PENALTIES), PLANE),
    "conv2d_strided": case(layers.Conv2D(5, (2, 3), strides=(2, 1), activation="tanh", **SAME), PLANE),
    "conv2d_dilated": case(layers.Conv2D(5, 2, dilation_rate=(2, 3), **SAME), PLANE),
    "conv2d_groups": case(layers.Conv2D(6, 3, groups=2), PLANE),
    "conv2d_first": case(layers.Conv2D(7, 2, groups=7, activation="softmax", **FIRST), PLANE),
    "conv2d_any_size": any_size(layers.Conv2D(5, 3, strides=2), PLANE),
    # Few pixels, because Python adds up the filter's gradient in bfloat16, and over all of PLANE is 3% from the truth.
    "conv2d_mixed": case(layers.Conv2D(5, 3, dtype="mixed_bfloat16"), PLANE[:, :4, :5], tolerance=2e-2),
    "conv2d_leaky": case(layers.Conv2D(5, 3, activation=layers.LeakyReLU(0.1)), PLANE),
    "conv3d": case(layers.Conv3D(3, 2, strides=(1, 2, 3), **SAME), VOLUME),
    "conv3d_groups": case(layers.Conv3D(6, 2, groups=2, dilation_rate=2), VOLUME),
    "conv3d_first": case(layers.Conv3D(2, 2, **FIRST), VOLUME),
    "transpose1d": case(layers.Conv1DTranspose(5, 2, strides=3), LINE),
    "transpose2d": case(layers.Conv2DTranspose(5, 3, strides=2, activation="relu", **SAME, **PENALTIES), PLANE),
    "transpose2d_padded": case(layers.Conv2DTranspose(5, (3, 2), strides=(2, 3), output_padding=(0, 2)), PLANE),
    "transpose2d_padded_same": case(layers.Conv2DTranspose(5, (3, 4), strides=3, output_padding=1, **SAME), PLANE),
    "transpose2d_any_size": any_size(layers.Conv2DTranspose(5, 3, strides=2), PLANE),
    "transpose3d": case(layers.Conv3DTranspose(2, 2, strides=(1, 2, 1), use_bias=False), VOLUME),
    "depthwise1d": case(layers.DepthwiseConv1D(3, strides=2, depth_multiplier=2, **SAME), LINE),
    "depthwise1d_dilated": case(layers.DepthwiseConv1D(2, strides=2, dilation_rate=3, **SAME), LINE),
    "depthwise2d": case(layers.DepthwiseConv2D(3, depthwise_regularizer="l2", **PENALTIES), PLANE),
    "depthwise2d_dilated": case(layers.DepthwiseConv2D(2, strides=(2, 1), dilation_rate=2, **SAME), PLANE),
    "depthwise2d_first": case(layers.DepthwiseConv2D(2, strides=2, depth_multiplier=2, **FIRST), PLANE),
    "separable1d": case(layers.SeparableConv1D(5, 3, strides=2, depth_multiplier=2, **FIRST), LINE),
    "separable2d": case(layers.SeparableConv2D(5, 3, pointwise_regularizer="l1", depthwise_regularizer="l2"), PLANE),
    "separable2d_double": case(layers.SeparableConv2D(5, 3, dtype="float64"), PLANE),
    "separable2d_dilated": case(layers.SeparableConv2D(5, 2, dilation_rate=2, use_bias=False, **SAME), PLANE),
    "max1d": case(layers.MaxPooling1D(), LINE),
    "max2d": case(layers.MaxPooling2D((3, 2), strides=(2, 1), **SAME), PLANE),
    "max3d": case(layers.MaxPooling3D(**FIRST), VOLUME),
    "average1d": case(layers.AveragePooling1D(3, strides=1, **FIRST), LINE),
    "average2d": case(layers.AveragePooling2D(3, strides=2, **SAME), PLANE),
    "average3d": case(layers.AveragePooling3D((1, 2, 3)), VOLUME),
    "global_max1d": case(layers.GlobalMaxPooling1D(), LINE),
    "global_max2d": case(layers.GlobalMaxPooling2D(keepdims=True, **FIRST), PLANE),
    "global_max3d": case(layers.GlobalMaxPooling3D(), VOLUME),
    "global_average1d": case(layers.GlobalAveragePooling1D(), LINE),
    "global_average1d_masked": masked(layers.GlobalAveragePooling1D()),
    "global_average1d_masked_first": masked(layers.GlobalAveragePooling1D(keepdims=True, **FIRST)),
    "global_average2d": any_size(layers.GlobalAveragePooling2D(keepdims=True), PLANE),
    "global_average3d": case(layers.GlobalAveragePooling3D(**FIRST), VOLUME),
    "adaptive_max1d": case(layers.AdaptiveMaxPooling1D(4), np.round(LINE)),
    "adaptive_max2d": case(layers.AdaptiveMaxPooling2D((5, 4)), PLANE),
    "adaptive_max3d": case(layers.AdaptiveMaxPooling3D((4, 3, 2), **FIRST), VOLUME),
    "adaptive_average1d": case(layers.AdaptiveAveragePooling1D(14), LINE),
    "adaptive_average2d": case(layers.AdaptiveAveragePooling2D(3, **FIRST), PLANE),
    "adaptive_average3d": case(layers.AdaptiveAveragePooling3D((3, 2, 5)), VOLUME),
    "padding1d": case(layers.ZeroPadding1D((1, 2), **FIRST), LINE),
    "padding2d": case(layers.ZeroPadding2D(((0, 1), (2, 3))), PLANE),
    "padding3d": case(layers.ZeroPadding3D(), VOLUME),
    "cropping1d": case(layers.Cropping1D((2, 0)), LINE),
    "cropping2d": any_size(layers.Cropping2D(((0, 1), (2, 3))), PLANE),
    "cropping3d": case(layers.Cropping3D((2, 0, 1), **FIRST), VOLUME),
    "up1d": case(layers.UpSampling1D(3), LINE),
    "up2d": any_size(layers.UpSampling2D((2, 3)), PLANE),
    "up2d_any_size": any_size(layers.UpSampling2D(interpolation="bilinear"), PLANE),
    "up2d_first": case(layers.UpSampling2D(interpolation="bilinear", **FIRST), PLANE),
    "up3d": case(layers.UpSampling3D((2, 1, 3), **FIRST), VOLUME),
} | {
    f"up2d_{method}": case(layers.UpSampling2D((3, 2), interpolation=method), PLANE)
    for method in ("bilinear", "bicubic", "lanczos3", "lanczos5")
}

test_layer = harness(CASES)
