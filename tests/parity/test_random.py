"""With the same seeds, tfcpp draws Python's numbers: call after call, and again after `set_seed`."""

import numpy as np
import pytest
import tensorflow as tf


def draw(seed):
    return [
        tf.random.uniform([5], seed=seed),
        tf.random.uniform([5], seed=seed),
        tf.random.uniform([2, 3], -1, 3, seed=seed),
        tf.random.uniform([3], dtype=tf.float64, seed=seed),
        tf.random.uniform([7], 5, 1000, tf.int32, seed=seed),
        tf.random.normal([7], 1, 2, seed=seed),
        tf.random.truncated_normal([50], seed=seed),
        tf.nn.dropout(tf.ones([20]), 0.25, seed=seed),
        tf.random.stateless_uniform([5], [1, 2]),
        tf.random.stateless_uniform([5], [1, 2], maxval=100, dtype=tf.int64),
        tf.random.stateless_normal([5], [3, 4], 1, 2),
        tf.random.stateless_truncated_normal([50], [5, 6], dtype=tf.float64),
    ]


@pytest.mark.parametrize("mode", ["eager", "traced"])
@pytest.mark.parametrize(("global_seed", "op_seed"), [(7, None), (None, 3), (7, 3), (0, 0), (2**40, None), (-5, 2**33)])
def test_seeded_numbers(run_cpp, tmp_path, mode, global_seed, op_seed):
    function = tf.function(draw) if mode == "traced" else draw
    expected = []
    for call in range(4):
        if global_seed is not None and call % 3 == 0:
            tf.random.set_seed(global_seed)
        expected += function(op_seed)

    run_cpp("random_numbers", tmp_path / "draws.npz", mode, global_seed, op_seed)
    with np.load(tmp_path / "draws.npz") as draws:
        assert len(draws) == len(expected)
        for i, values in enumerate(expected):
            # A fused scale and shift may round differently.
            np.testing.assert_allclose(
                draws[str(i)], values.numpy(), rtol=1e-6, atol=1e-6, err_msg=f"draw {i}", strict=True
            )
