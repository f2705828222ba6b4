"""Operators and subscripts give Python's values and dtypes, and refuse what Python refuses."""

import numpy as np
import pytest
import tensorflow as tf


def evaluate(expression, x):
    try:
        result = eval(expression, {"tf": tf, "x": tf.constant(x)})
    except (AttributeError, TypeError, ValueError, tf.errors.OpError):
        return np.array(b"error")
    return np.asarray(result.numpy(), "S" if result.dtype == tf.string else None)


def agree(ours, theirs):
    if (ours.shape, ours.dtype) != (theirs.shape, theirs.dtype):
        return False
    if ours.dtype.kind in "fc":
        return np.allclose(ours, theirs, rtol=2 * np.finfo(ours.dtype).eps, atol=0)
    return np.array_equal(ours, theirs)


@pytest.mark.parametrize("dtype", ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "S"])
def test_expressions(run_cpp, tmp_path, dtype):
    x = np.random.default_rng(0).choice([-7, -3, -1, 1, 2, 3, 7], (2, 3, 4))
    x = x > 0 if dtype == "?" else x.astype(dtype)
    np.save(tmp_path / "x.npy", x)
    run_cpp("expressions", tmp_path / "x.npy", tmp_path / "results.npz")
    with np.load(tmp_path / "results.npz") as results:
        assert results["x[1]"].tolist() == x[1].tolist()
        pairs = {expression: (ours, evaluate(expression, x)) for expression, ours in results.items()}
    if dtype == "?":
        # Python truncates the number and gives bools, so `mask * 0.1` is silently all False. tfcpp refuses.
        for expression in ["x * 0.1", "x * 3", "x * tf.constant(2.0)"]:
            assert pairs.pop(expression)[0] == b"error"
    assert {expression: pair for expression, pair in pairs.items() if not agree(*pair)} == {}
