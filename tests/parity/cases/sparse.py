import numpy as np
import tensorflow as tf

INPUTS = {
    "coords": np.array([[0, 1], [0, 3], [2, 0], [2, 3]]),
    "dims": np.array([3, 4]),
}
sp = tf.SparseTensor


def large(x):
    return tf.sparse.from_dense(tf.where(abs(x) > 0.6, x, 0))
