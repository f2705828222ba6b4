"""What the expressions of core.cc call."""

from pathlib import Path

import tensorflow as tf


def unranked(x):
    return x


def printed(*inputs, **options):
    tf.print(*inputs, output_stream="file://printed.txt", **options)
    text = Path("printed.txt").read_bytes()
    Path("printed.txt").unlink()
    return text


def passes(_check):
    return True


def traced_shape(function, *shapes):
    return tf.function(function, autograph=False).get_concrete_function(*map(tf.TensorSpec, shapes)).output_shapes


def each_dtype(function):
    return [
        function(tf.as_dtype(name)) for name in ["bool", "uint8", "int16", "bfloat16", "float64", "complex64", "string"]
    ]


def limits(dtype):
    return dtype.as_numpy_dtype(dtype.min), dtype.as_numpy_dtype(dtype.max)


INPUTS = {
    "listed_message": tf.make_tensor_proto(7, tf.int16, [2, 3]).SerializeToString(),
}
