import tensorflow as tf


def twice(draw):
    return [draw(), draw()]


def generator_draws(seed):
    g = tf.random.Generator.from_seed(seed)
    draws = [g.normal([3], 1, 2), g.uniform([2, 2], -1, 1), g.uniform([5], 0, 9, tf.int32), g.truncated_normal([9])]
    draws += [g.uniform_full_int([3]), g.make_seeds(2), g.split(2)[1].normal([2]), g.state.read_value()]
    g.reset_from_seed(1)
    return [*draws, g.normal([])]


def normal_statistics(loc, scale, x):
    d = tf.compat.v1.distributions.Normal(loc, scale)
    return d.mean(), d.stddev(), d.variance(), d.entropy(), d.log_prob(x), d.prob(x), d.cdf(x), d.sample([2], 4)
