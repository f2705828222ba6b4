"""TensorFlow 1's layers, losses and RNNs. The C++ restores Python's checkpoint, so the names must agree."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np


def test_same_graph_gives_same_values_gradients_and_collections(run_cpp, tmp_path):
    rng = np.random.default_rng(0)
    np.savez(
        tmp_path / "inputs.npz",
        images=rng.standard_normal((4, 4, 6, 2), "float32"),
        steps=rng.standard_normal((4, 3, 4), "float32"),
        labels=np.array([0, 2, 1, 2]),
        lengths=np.array([3, 0, 1, 2]),
        weights=np.array([[0.5], [0], [2], [1]], "float32"),
    )
    reference = Path(__file__).with_name("v1_layers_reference.py")
    subprocess.run([sys.executable, reference, tmp_path], env=os.environ | {"TF_USE_LEGACY_KERAS": "1"}, check=True)
    run_cpp("v1_layers", tmp_path)
    with np.load(tmp_path / "actual.npz") as actual, np.load(tmp_path / "expected.npz") as expected:
        assert set(actual) == set(expected)
        for name in expected:
            np.testing.assert_allclose(actual[name], expected[name], rtol=1e-5, atol=1e-5, err_msg=name, strict=True)
