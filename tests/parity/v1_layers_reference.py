"""v1_layers_reference.py FOLDER: the graph of v1_layers.cc, in a process with TF_USE_LEGACY_KERAS=1."""

import sys

import numpy as np
import tensorflow.compat.v1 as tf


def network(images, training, reuse):
    with tf.variable_scope("net", reuse=reuse):
        x = tf.layers.conv2d(images, 3, 3, padding="same", activation="tanh")
        x = tf.layers.batch_normalization(x, momentum=0.5, training=training)
        x = tf.layers.flatten(tf.layers.max_pooling2d(x, 2, 2))
        x = tf.layers.dense(x, 5, use_bias=False)
        x = tf.layers.batch_normalization(x, scale=False, training=training)
        return tf.layers.dense(x, 3)


def add_layers(given, training, out):
    out["logits"] = network(given["images"], training, False)
    out["logits_again"] = network(given["images"], False, True)
    # A CPU has no kernels for channels first.
    x = tf.layers.conv2d(tf.transpose(given["images"], [0, 2, 3, 1]), 2, (2, 1), strides=(2, 1), name="first")
    x = tf.layers.batch_normalization(x, center=False, training=True, trainable=False)
    out["channels_first"] = tf.layers.flatten(tf.layers.max_pooling2d(x, 2, 1, padding="same"))
    out["dense"] = tf.layers.dense(tf.layers.dense(given["steps"], 4), 4, reuse=True)


def add_losses(given, out):
    labels, logits, weights = given["labels"], out["logits"], given["weights"]
    out["loss"] = tf.losses.sparse_softmax_cross_entropy(labels, logits)
    for name in set(tf.losses.Reduction.all()):
        out[name] = tf.losses.compute_weighted_loss(logits, weights, reduction=name)
    out["column"] = tf.losses.sparse_softmax_cross_entropy(labels[:, None], logits, weights, loss_collection=None)


def add_recurrent(given, out):
    BasicLSTMCell, BasicRNNCell = tf.nn.rnn_cell.BasicLSTMCell, tf.nn.rnn_cell.BasicRNNCell
    lengths, steps = given["lengths"], tf.unstack(given["steps"], axis=1)
    lstm = BasicLSTMCell(3, forget_bias=0.5)
    out["dynamic"], (out["c"], out["h"]) = tf.nn.dynamic_rnn(lstm, given["steps"], lengths, dtype=tf.float32)
    out["one_step"] = lstm(steps[0], tf.nn.rnn_cell.LSTMStateTuple(out["c"], out["h"]))[0]
    out["time_major"] = tf.nn.dynamic_rnn(BasicRNNCell(2), tf.stack(steps), dtype=tf.float32, time_major=True)[0]
    out["static"] = tf.stack(tf.nn.static_rnn(BasicRNNCell(3, "relu"), steps, out["h"], scope="other")[0])
    both, forward, backward = tf.nn.static_bidirectional_rnn(
        BasicLSTMCell(2), BasicLSTMCell(3), steps, dtype=tf.float32, sequence_length=lengths
    )
    out.update(both=tf.stack(both), fw=forward.c, bw=backward.h)


def main(folder):
    arrays = np.load(f"{folder}/inputs.npz")
    training = tf.placeholder(tf.bool, [])
    given = {name: tf.placeholder(x.dtype, (None, *x.shape[1:])) for name, x in arrays.items()}
    out = {}
    add_layers(given, training, out)
    add_losses(given, out)
    add_recurrent(given, out)
    total = out["loss"] + tf.reduce_sum(out["dynamic"]) + tf.reduce_sum(out["both"])
    for variable, gradient in zip(tf.trainable_variables(), tf.gradients(total, tf.trainable_variables()), strict=True):
        if gradient is not None:
            out[f"gradient of {variable.op.name}"] = gradient
    out |= {variable.op.name: variable for variable in tf.global_variables()}
    for key in tf.GraphKeys.LOSSES, tf.GraphKeys.UPDATE_OPS, tf.GraphKeys.TRAINABLE_VARIABLES:
        out[key] = tf.constant(len(tf.get_collection(key)))

    rng, results = np.random.default_rng(0), {}
    with tf.Session() as session:
        values = {
            v.initial_value: rng.uniform(-0.5, 0.5, v.shape) + ("variance" in v.name) for v in tf.global_variables()
        }
        session.run(tf.global_variables_initializer(), values)
        tf.train.Saver().save(session, f"{folder}/model", write_meta_graph=False)
        for mode in "training", "inference":
            feeds = {given[name]: x for name, x in arrays.items()} | {training: mode == "training"}
            session.run(tf.get_collection(tf.GraphKeys.UPDATE_OPS), feeds)
            results |= {f"{mode} {name}": value for name, value in session.run(out, feeds).items()}
    np.savez(f"{folder}/expected.npz", **results)


if __name__ == "__main__":
    tf.disable_eager_execution()
    main(sys.argv[1])
