"""TensorFlow 1 training and its files, in both directions. v1_training.cc has the same model."""

from contextlib import contextmanager

import keras
import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import text_format
from locations import SHARED_MODELS

v1 = tf.compat.v1
RNG = np.random.default_rng(0)
INPUTS = {"x": RNG.random((4, 3), "float32"), "w": RNG.standard_normal((3, 3), "float32")}
FEEDS = {"x:0": INPUTS["x"]}


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=1e-5, atol=1e-5, strict=True)


@pytest.fixture
def ours(run_cpp, tmp_path):
    def run(command):
        np.savez(tmp_path / "inputs.npz", **INPUTS)
        run_cpp("v1_training", command, tmp_path)
        with np.load(tmp_path / "results.npz") as results:
            return dict(results)

    return run


@contextmanager
def new_session():
    with tf.Graph().as_default(), v1.Session() as session:
        yield session


@pytest.fixture(params=["resources", "references", "resources in old control flow"])
def use_resource(request):
    """Chooses the kind of variable, and between `If` and `While` and the older `Switch` and `Merge`."""
    if request.param != "resources":
        v1.disable_control_flow_v2()
    yield request.param != "references"
    v1.enable_control_flow_v2()


def build_model(optimizer, use_resource=True):
    x = v1.placeholder(tf.float32, [None, 3], "x")
    with v1.variable_scope("net", use_resource=use_resource):
        w = v1.get_variable("w", initializer=INPUTS["w"])
        b = v1.get_variable("b", [3], initializer=v1.constant_initializer(0.1))
    hidden = tf.cond(tf.reduce_sum(x) > 0, lambda: x + b, lambda: x - b)
    _, y = tf.while_loop(lambda i, _: i < 2, lambda i, h: (i + 1, tf.tanh(h @ w)), (0, hidden))
    loss = tf.reduce_mean(tf.square(tf.identity(y, "y") - x), name="loss")

    step = v1.train.create_global_step()
    rule = v1.train.AdamOptimizer(0.05) if optimizer == "adam" else v1.train.GradientDescentOptimizer(0.3)
    with tf.control_dependencies([rule.minimize(loss, step)]):
        tf.group(tf.train.ExponentialMovingAverage(0.3, step).apply([w, b]), name="train")


def train(session, steps=5):
    for _ in range(steps):
        session.run("train", FEEDS)


def state(session):
    """The output, and the variables that have the same names on both sides."""
    variables = [*v1.trainable_variables(), v1.train.get_global_step()]
    variables += [v for v in v1.global_variables() if "ExponentialMovingAverage" in v.name]
    assert len(variables) == 5
    return session.run({"y": "y:0"} | {v.op.name: v for v in variables}, FEEDS)


def assert_same_state(actual, expected):
    for name, value in expected.items():
        assert_close(actual[name], value)


def assert_python_reads(folder, results):
    """Checks the files that `train_and_write` left against the values that it had."""
    prefix = tf.train.latest_checkpoint(folder)
    assert prefix == f"{folder}/model-{results['global_step']}"
    for meta in [f"{prefix}.meta", f"{folder}/text.meta"]:
        with new_session() as session:
            v1.train.import_meta_graph(meta).restore(session, prefix)
            assert_same_state(results, state(session))
    binary = v1.GraphDef.FromString((folder / "frozen.pb").read_bytes())
    for frozen in [binary, text_format.Parse((folder / "frozen.pbtxt").read_text(), v1.GraphDef())]:
        with new_session() as session:
            tf.import_graph_def(frozen, name="")
            assert_close(session.run("y:0", FEEDS), results["y"])


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_training_matches_and_python_resumes_it(ours, tmp_path, optimizer):
    with new_session() as session:
        build_model(optimizer)
        session.run(v1.global_variables_initializer())
        train(session)
        after_five = state(session)
        train(session)
        after_ten = state(session)

    results = ours(optimizer)
    assert_same_state(results, after_five)
    assert_python_reads(tmp_path / "ours", results)
    with new_session() as session:
        prefix = tf.train.latest_checkpoint(tmp_path / "ours")
        v1.train.import_meta_graph(f"{prefix}.meta").restore(session, prefix)
        train(session)
        assert_same_state(state(session), after_ten)


def save_from_python(session, folder, use_resource):
    build_model("adam", use_resource)
    saver = v1.train.Saver()
    session.run(v1.global_variables_initializer())
    train(session, 2)
    saver.save(session, f"{folder}/model")
    saver.export_meta_graph(f"{folder}/text.meta", as_text=True)
    tf.io.write_graph(session.graph, str(folder), "graph.pb", as_text=False)
    tf.io.write_graph(session.graph, str(folder), "graph.pbtxt")


@pytest.mark.parametrize("meta", ["model.meta", "text.meta"])
def test_we_resume_pythons_training(ours, tmp_path, use_resource, meta):
    with new_session() as session:
        save_from_python(session, tmp_path, use_resource)
        train(session)
        expected = state(session)
    results = ours(meta)
    if not use_resource:
        # Nothing orders a read of a reference variable after a step, so its average may be a step behind.
        expected = {name: value for name, value in expected.items() if "Average" not in name}
    assert_same_state(results, expected)
    assert_python_reads(tmp_path / "ours", results)


@pytest.mark.parametrize("graph", ["graph.pb", "graph.pbtxt"])
def test_we_freeze_pythons_graph(ours, tmp_path, use_resource, graph):
    with new_session() as session:
        save_from_python(session, tmp_path, use_resource)
        assert_close(ours(graph)["y"], session.run("y:0", FEEDS))


def test_we_read_partitioned_variables(ours, tmp_path):
    with new_session() as session:
        for axis in range(3):
            v1.get_variable(f"w{axis}", [70, 5, 200], partitioner=v1.fixed_size_partitioner(3, axis))
        session.run(v1.global_variables_initializer())
        v1.train.Saver(sharded=True).save(session, f"{tmp_path}/model")
    results = ours("read")
    assert sorted(results) == ["w0", "w1", "w2"]
    for name, value in results.items():
        np.testing.assert_array_equal(value, tf.train.load_variable(tmp_path, name), strict=True)


def test_seeded_initializers_and_queues(ours):
    results = ours("draw")
    assert_close(results["truncated"], keras.initializers.TruncatedNormal(mean=1, seed=4)((5, 6)).numpy())
    assert_close(results["tall"], keras.initializers.Orthogonal(2, seed=4)((2, 3, 4)).numpy())
    assert_close(results["wide"], keras.initializers.Orthogonal(seed=4)((2, 5)).numpy())
    with new_session() as session:
        queue = tf.queue.RandomShuffleQueue(20, 0, [tf.int32], [()], seed=4)
        session.run(queue.enqueue_many([tf.range(20)]))
        assert_close(results["shuffled"], session.run(queue.dequeue_many(20)))


@pytest.mark.skipif(not SHARED_MODELS.is_dir(), reason=f"there is no folder {SHARED_MODELS}")
def test_xor_converges_from_the_weights_of_the_cpp_test():
    feeds = {"Placeholder:0": [[0, 0], [0, 1], [1, 0], [1, 1]], "Placeholder_1:0": [0, 1, 1, 0]}
    with new_session() as session:
        v1.train.import_meta_graph(str(SHARED_MODELS / "xor.meta"))
        session.run(v1.global_variables_initializer())
        for w in v1.trainable_variables():
            session.run(w.assign(np.sin(1 + np.arange(w.shape.num_elements())).reshape(w.shape)))
        for _ in range(2000):
            session.run("train_op", feeds)
        assert list(session.run("Sigmoid:0", feeds) > 0.5) == [False, True, True, False]
