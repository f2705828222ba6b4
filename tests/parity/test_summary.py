"""TensorBoard's reader finds the same in our event files as in Python's."""

import numpy as np
import pytest
import tensorflow as tf
from tensorboard.backend.event_processing.plugin_event_accumulator import EventAccumulator

RANDOM = np.random.default_rng(0)
DATA = {
    "scalar": np.float64(0.1),
    "scalar/of ints": np.int64(7),
    "scalar_nan": np.float32("nan"),
    "text": np.array("# Größe <b>"),
    "text_table": np.array([["a", ""], ["c", "d"]]),
    "histogram": RANDOM.normal(size=[40, 25]).astype(np.float32),
    "histogram_of_ints": np.arange(-30, 61),
    "histogram_of_one_value": np.full([4], 2.5),
    "histogram_of_nothing": np.zeros([0]),
    "buckets": np.array([0.0, 1.0, 2.0, 3.0]),
    "image_floats": RANDOM.uniform(-0.2, 1.2, [3, 4, 5, 3]).astype(np.float32),
    "image_bytes": RANDOM.integers(0, 256, [1, 5, 4, 1], np.uint8),
    "audio": RANDOM.uniform(-1, 1, [4, 20, 2]).astype(np.float32),
}


def read(folder):
    return EventAccumulator(str(folder)).Reload()


def assert_same_summaries(ours, theirs, tags):
    assert sorted(ours.Tags()["tensors"]) == sorted(theirs.Tags()["tensors"])
    for tag in tags:
        assert ours.SummaryMetadata(tag) == theirs.SummaryMetadata(tag), tag
        (got,), (expected,) = ours.Tensors(tag), theirs.Tensors(tag)
        assert got.step == expected.step
        assert abs(got.wall_time - expected.wall_time) < 3600
        got, expected = (tf.make_ndarray(event.tensor_proto) for event in (got, expected))
        if expected.dtype == np.float64:
            np.testing.assert_allclose(got, expected, rtol=1e-14, atol=1e-14, err_msg=tag, strict=True)
        else:
            np.testing.assert_array_equal(got, expected, tag, strict=True)


@pytest.fixture(scope="module")
def logs(run_cpp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("logs")
    np.savez(folder / "data.npz", **DATA)
    run_cpp("summaries", folder)
    return folder


def test_every_kind_eager_and_traced(logs):
    write = {
        "scalar": lambda name, value: tf.summary.scalar(name, value, step=1 << 40, description="*Größe*"),
        "text": lambda name, value: tf.summary.text(name, tf.constant(value.tolist())),
        "histogram": tf.summary.histogram,
        "buckets": lambda name, value: tf.summary.histogram(name, value, buckets=3),
        "image": lambda name, value: tf.summary.image(name, value, max_outputs=2),
        "audio": lambda name, value: tf.summary.audio(name, value, 8000),
    }
    with tf.summary.create_file_writer(str(logs / "python")).as_default(step=5):
        for name, value in DATA.items():
            write[next(filter(name.startswith, write))](name, value)
    for mode in ("eager", "traced"):
        assert_same_summaries(read(logs / mode), read(logs / "python"), DATA)


def test_histograms_leave_out_what_is_not_finite(run_cpp, tmp_path):
    np.savez(tmp_path / "data.npz", buckets=[0, np.nan, 3, np.inf, 0.5, -np.inf])
    run_cpp("summaries", tmp_path)
    (event,) = read(tmp_path / "eager").Tensors("buckets")
    np.testing.assert_array_equal(tf.make_ndarray(event.tensor_proto), [[0, 1, 2], [1, 2, 0], [2, 3, 1]])


def test_a_functions_graph(logs):
    graph_def = read(logs / "graph").Graph()
    assert [node.op for node in graph_def.node] == ["Placeholder", "Placeholder", "ReadVariableOp", "Mul", "Tanh"]
    with tf.Graph().as_default():
        tf.graph_util.import_graph_def(tf.compat.v1.GraphDef.FromString(graph_def.SerializeToString()))


def test_tensorflow_1(logs):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), tf.name_scope("outer"), v1.Session() as session:
        v1.summary.scalar("a loss", 1.5)
        v1.summary.scalar("a loss", 2.5)
        v1.summary.histogram("weights", [1.0, 2.0, 4.0], family="layer")
        with v1.summary.FileWriter(str(logs / "python_v1"), session.graph) as writer:
            writer.add_summary(session.run(v1.summary.merge_all()), 3)
    ours, theirs = read(logs / "v1"), read(logs / "python_v1")
    assert_same_summaries(ours, theirs, ["outer/a_loss", "outer/a_loss_1", "layer/outer/layer/weights"])
    assert "MergeSummary" in {node.op for node in ours.Graph().node}
