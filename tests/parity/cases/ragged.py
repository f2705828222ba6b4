import numpy as np
import tensorflow as tf

INPUTS = {
    "items": np.array([3, -1, 4, 1, -5, 9, 2, 6], "f4"),
    "pairs": np.arange(16).reshape(8, 2),
    "splits": np.array([0, 4, 4, 7, 8, 8]),
}
Ragged = tf.RaggedTensor
rows = Ragged.from_row_splits


def nested(values, splits):
    return Ragged.from_row_lengths(rows(values, splits), [2, 0, 3])


def describe(x):
    return x.row_splits, x.row_starts(), x.row_limits(), x.row_lengths(), x.value_rowids(), x.nrows()


def describe_partition(p):
    return p.row_splits(), p.row_lengths(), p.value_rowids(), p.offsets_in_rows(), p.nrows(), p.nvals()
