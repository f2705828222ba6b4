"""Prints the seconds that it takes to build a graph of the given number of nodes, as graph_build.cc does."""

import sys
import time

import tensorflow as tf


def build(nodes: int) -> float:
    with tf.Graph().as_default() as graph:
        start = time.perf_counter()
        h = tf.compat.v1.placeholder(tf.float32, [None, 8])
        for _ in range(nodes // 5):
            h = tf.tanh(tf.matmul(h, h, transpose_a=True) * tf.constant(0.5) + h)
        seconds = time.perf_counter() - start
    if len(graph.get_operations()) != nodes + 1:
        sys.exit("the graph has the wrong number of nodes")
    return seconds


if __name__ == "__main__":
    build(5)  # Python imports much of TensorFlow at its first op.
    print(build(int(sys.argv[1])))
