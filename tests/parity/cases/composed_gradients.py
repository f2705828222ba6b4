import tensorflow as tf


def slope(f, x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        loss = tf.reduce_sum(tf.sin(f(x)))
    return tf.convert_to_tensor(tape.gradient(loss, x))
