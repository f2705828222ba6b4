"""The gradient of each case in tests/autodiff/op_cases.txt is Python's."""

from pathlib import Path

import numpy as np
import tensorflow as tf

CASES = Path(__file__).parents[1] / "autodiff" / "op_cases.txt"


def test_gradients_match_python(run_cpp, tmp_path):
    rows = [line.split("\t") for line in run_cpp("op_gradients", CASES, tmp_path).splitlines()]
    assert len(rows) > 300
    with tf.Graph().as_default() as graph:
        tf.import_graph_def(tf.compat.v1.GraphDef.FromString((tmp_path / "cases.pb").read_bytes()), name="")
        fetches = {}
        for _, objective, *names in rows:
            inputs = [graph.get_tensor_by_name(name) for name in names]
            gradients = tf.gradients(graph.get_tensor_by_name(objective), inputs, unconnected_gradients="zero")
            fetches.update(zip(names, map(tf.convert_to_tensor, gradients), strict=True))
        config = tf.compat.v1.ConfigProto()
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        config.graph_options.optimizer_options.opt_level = tf.compat.v1.OptimizerOptions.L0
        expected = tf.compat.v1.Session(config=config).run(fetches)

    actual = np.load(tmp_path / "gradients.npz")

    def agrees(name):
        got, wanted = actual[name], expected[name]
        tolerance = 1e-4 if wanted.dtype == np.float32 else 1e-7
        return (got.shape, got.dtype) == (wanted.shape, wanted.dtype) and np.allclose(got, wanted, tolerance, tolerance)

    different = [case for case, _, *names in rows if not all(map(agrees, names))]
    assert not different, "\n".join(different)
