"""tf::load runs what Python saved, and gets Python's results."""

from pathlib import Path

import keras
import load_networks
import numpy as np
import pytest
import tensorflow as tf
from google.protobuf import text_format
from load_cache import cached
from locations import SHARED_MODELS
from tensorflow.core.protobuf import saved_model_pb2

v1 = tf.compat.v1
SERVE = "serving_default"
X = np.random.default_rng(0).standard_normal((4, 3), "float32")
WORDS = np.array([b"cat", b"", b"caf\xc3\xa9", b"x" * 100, b"dog"])


def assert_same(actual, expected):
    """Floats agree within 1e-4 of the output's scale, and all else exactly."""
    assert actual.keys() == expected.keys()
    for key, value in expected.items():
        wanted = np.asarray(value)
        if wanted.dtype.kind == "f":
            np.testing.assert_allclose(actual[key], wanted, 0, 1e-4 * np.abs(wanted).max(), err_msg=key, strict=True)
        elif wanted.dtype.kind in "OS":
            assert actual[key].tolist() == wanted.tolist()
        else:
            np.testing.assert_array_equal(actual[key], wanted, err_msg=key, strict=True)


@pytest.fixture
def ours(run_cpp, tmp_path):
    """Runs steps of load_model.cc in one process, and returns the arrays of each step that gives any."""

    def run(model, *steps):
        words, outputs = [], []
        for step in steps:
            for word in step:
                words.append(tmp_path / f"{len(words)}.npz" if isinstance(word, dict) else word)
                if isinstance(word, dict):
                    np.savez(words[-1], **word)
            if step[0] in ("call", "gradient", "variables"):
                words.append(tmp_path / f"{len(words)}.npz")
                outputs.append(words[-1])
        run_cpp("load_model", model, *words)
        return [dict(np.load(output)) for output in outputs]

    return run


@pytest.fixture
def check(ours):
    """Makes the calls in Python, and here from disk and again from memory. Each is a signature and its inputs."""

    def run(folder, calls, reference):
        expected = reference(folder, calls)
        steps = [("call", *call) for call in calls]
        for actual, wanted in zip(ours(folder, *steps, ("reload",), *steps), expected * 2, strict=True):
            assert_same(actual, wanted)
        return expected

    return run


def in_tf2(folder, calls):
    model = tf.saved_model.load(str(folder))
    return [model.signatures[key](**{k: tf.constant(x) for k, x in inputs.items()}) for key, inputs in calls]


def in_tf1(folder, calls):
    with tf.Graph().as_default(), v1.Session() as session:
        signatures = v1.saved_model.load(session, ["serve"], str(folder)).signature_def
        return [
            session.run(
                {name: info.name for name, info in signatures[key].outputs.items()},
                {signatures[key].inputs[name].name: x for name, x in inputs.items()},
            )
            for key, inputs in calls
        ]


def run_frozen(file, inputs, outputs):
    with tf.Graph().as_default(), v1.Session() as session:
        tf.import_graph_def(v1.GraphDef.FromString(file.read_bytes()), name="")
        return session.run({key: f"{key}:0" for key in outputs}, {f"{key}:0": x for key, x in inputs.items()})


def outside(name):
    if not SHARED_MODELS.is_dir():
        pytest.skip(f"There is no folder {SHARED_MODELS}")
    return SHARED_MODELS / name


def random(*shape):
    return np.random.default_rng(shape).standard_normal(shape, "float32")


def examples(feature, values):
    lists = (tf.train.Feature(float_list={"value": [value]}) for value in values)
    return np.array([tf.train.Example(features={"feature": {feature: x}}).SerializeToString() for x in lists])


@pytest.mark.parametrize("name", load_networks.NAMES)
def test_networks(ours, monkeypatch, name):
    if name in load_networks.models.INFERENCE:
        monkeypatch.setenv("TFCPP_TENSORFLOW_LIBRARY", "/no/such/library.so")
    folder = load_networks.export(name)
    batch = np.load(folder / "batch.npz")
    x, y = batch["x"], batch["y"]
    assert np.abs(y[0] - y[1]).max() > 0.01 * np.abs(y).max()
    one, three = ours(folder / "model", ("call", SERVE, {"": x[:1]}), ("call", "serve", {"": x}))
    assert_same(one, {"output_0": y[:1]})
    assert_same(three, {"output_0": y})


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("keras2_dense", {"input_1": (28, 28, 1)}),
        ("keras2_lstm", {"input_1": (5, 3)}),
        ("two_in_two_out", {"my_input_1": (5,), "my_input_2": (5,)}),
    ],
)
def test_keras_2_models(check, name, shapes):
    batches = [{key: random(n, *shape) + i for i, (key, shape) in enumerate(shapes.items())} for n in (1, 3)]
    check(outside(name), [(SERVE, inputs) for inputs in batches], in_tf2)


def test_a_training_signature_trains(check):
    train = [("train", {"x": random(n), "y": 3 * random(n) + 1}) for n in (8, 8, 5)]
    results = check(outside("trainable_regression"), [("w", {}), *train, ("w", {}), ("b", {})], in_tf2)
    assert results[0]["output"] != results[4]["output"]


def test_keras_3_from_memory_uses_the_variables_that_are_set(ours):
    folder = load_networks.export("mlp")
    batch = np.load(folder / "batch.npz")
    call = ("call", SERVE, {"": batch["x"]})
    before, variables = ours(folder / "model", ("reload",), call, ("variables",))
    assert_same(before, {"output_0": batch["y"]})
    assert len(variables) == 6
    shift = {"variables/5": variables["sequential/dense_2/bias"] + 1}
    assert_same(*ours(folder / "model", ("reload",), ("assign", shift), call), {"output_0": batch["y"] + 1})


def test_tf1_model_with_an_asset(check):
    parsing = [(key, {"inputs": examples("x", [1.1, 2.2])}) for key in ("regress_x_to_y", "classify_x_to_y")]
    plain = [(SERVE, {"x": random(1, 1)}), (SERVE, {"x": random(3, 1)}), ("regress_x2_to_y3", {"inputs": random(2, 1)})]
    check(outside("v1_half_plus_two"), plain + parsing, in_tf1)


def test_tf1_model_with_state(check):
    get, add = ("get_counter", {}), ("incr_counter_by", {"delta": np.float32(2.5)})
    check(outside("v1_counter"), [get, ("incr_counter", {}), get, add, get, ("reset_counter", {}), get, add], in_tf1)


def test_frozen_graph(ours):
    for x in (random(1, 5), random(3, 5)):
        expected = run_frozen(outside("frozen.pb"), {"x": x}, ["Identity"])
        for actual in ours(outside("frozen.pb"), *(("call", SERVE, {key: x}) for key in ("x", "x:0", ""))):
            assert_same(actual, expected)


def saved(make):
    """The model that `make(path)` saves."""
    return cached(make.__name__, lambda folder: make(str(folder / "model")), __file__) / "model"


def text_classifier(path):
    keras.utils.set_random_seed(0)
    vectorize = keras.layers.TextVectorization(output_sequence_length=6)
    vectorize.adapt(["the cat sat on the mat", "a dog ate my café"])
    text = keras.Input((), dtype="string", name="text")
    embedded = keras.layers.Embedding(vectorize.vocabulary_size(), 8, "glorot_normal")(vectorize(text))
    keras.Model(text, keras.layers.Dense(3)(keras.layers.GRU(8)(embedded))).export(path, verbose=False)


def test_text_model(check):
    texts = np.array([b"The cat ate!", "my café, my mat".encode(), b"", b"unheard of words"])
    _, result = check(saved(text_classifier), [(SERVE, {"text": texts[:1]}), (SERVE, {"text": texts})], in_tf2)
    assert len(np.unique(result["output_0"], axis=0)) == len(texts)


def write_vocabulary(path):
    file = Path(path).with_name("vocabulary.txt")
    file.write_text("dog\ncafé\ncat\n")
    return str(file)


def file_table(path):
    lines = tf.lookup.TextFileInitializer(write_vocabulary(path), tf.string, -2, tf.int64, -1)
    return tf.lookup.StaticHashTable(lines, -1)


def tables(path):
    module = tf.Module()
    module.ids = file_table(path)
    module.file = tf.saved_model.Asset(write_vocabulary(path))
    module.counts = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0)
    module.counts.insert(["cat"], tf.constant([40], tf.int64))
    module.dense = tf.lookup.experimental.DenseHashTable(tf.string, tf.float32, 0.0, "<empty>", "<deleted>")
    module.dense.insert(["dog"], [1.5])
    module.calls = tf.Variable(7)

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
    def count(words):
        module.counts.insert(words, module.counts.lookup(words) + 1)
        return {"counts": module.counts.lookup(words), "calls": module.calls.assign_add(1)}

    @tf.function(input_signature=[tf.TensorSpec([None], tf.string)])
    def look(words):
        found = {name: getattr(module, name).lookup(words) for name in ("ids", "counts", "dense")}
        return {**found, "echo": words + "!", "file": tf.io.read_file(module.file)}

    module.count, module.look = count, look
    tf.saved_model.save(module, path, {"count": count, "look": look})


def tables_saved_again(path):
    """Its tables are made inside functions."""
    model = tf.saved_model.load(str(saved(tables)))
    tf.saved_model.save(model, path, model.signatures)


@pytest.mark.parametrize("make", [tables, tables_saved_again])
def test_tables_assets_and_state(check, make):
    calls = [(key, {"words": WORDS}) for key in ("look", "count", "count", "look")]
    assert check(saved(make), calls, in_tf2)[-1]["counts"][0] == 42


def unusual_arguments(path):
    module = tf.Module()
    module.first, module.second = tf.Variable([1.0, 2.0, 3.0]), tf.Variable([4.0, 5.0, 6.0])
    module.twins = [tf.Variable(2.0, name="twin"), tf.Variable(3.0, name="twin")]
    module.alias = module.second

    @tf.function(input_signature=[tf.TensorSpec([None, 3]), tf.TensorSpec([], tf.bool), tf.TensorSpec([])])
    def serve(x, flip, scale=tf.constant(10.0)):  # noqa: B008
        y = tf.cond(flip, lambda: x * module.first, lambda: x - module.alias)
        return {"y": y * module.twins[0] + module.twins[1] * scale, "flipped": ~flip}

    tf.saved_model.save(module, path, serve)


def test_scalars_defaults_and_variables_that_share_a_name(check, ours):
    folder = saved(unusual_arguments)
    check(folder, [(SERVE, {"x": X, "flip": flip, "scale": np.float32(2)}) for flip in (np.True_, np.False_)], in_tf2)
    new = {"alias": np.zeros(3, "float32"), "twins/1": np.float32(1)}
    values, result = ours(folder, ("assign", new), ("variables",), ("call", SERVE, {"x": X, "flip": np.False_}))
    assert values.keys() == {"first", "second", "twins/0", "twins/1"}
    assert_same(result, {"y": 2 * X + 10, "flipped": np.True_})


def trained_with_adam(path):
    module = tf.Module()
    module.w = tf.Variable(random(3, 2), name="w")
    module.optimizer = v1.train.AdamOptimizer(0.1)

    @tf.function(input_signature=[tf.TensorSpec([None, 3])])
    def train(x):
        module.optimizer.apply_gradients([(2 * tf.transpose(x) @ (x @ module.w - 1), module.w)])
        return {"w": module.w.read_value()}

    train(X)
    tf.saved_model.save(module, path, train)


def test_an_optimizers_slots_are_restored(check):
    check(saved(trained_with_adam), [(SERVE, {"x": X})] * 3, in_tf1)


def save_tf1(path, resources, old_control_flow, as_text=False):
    (v1.disable_control_flow_v2 if old_control_flow else v1.enable_control_flow_v2)()
    try:
        with tf.Graph().as_default(), v1.Session() as session:
            v1.get_variable_scope().set_use_resource(resources)
            x, words = v1.placeholder(tf.float32, [None, 3]), v1.placeholder(tf.string, [None])
            w = v1.get_variable("w", initializer=random(3, 3))
            parts = v1.get_variable("parts", (5, 3), partitioner=v1.fixed_size_partitioner(2))
            offset = v1.get_variable("offset", initializer=0.5, collections=[v1.GraphKeys.LOCAL_VARIABLES])
            _, y = tf.while_loop(lambda i, _: i < 3, lambda i, h: (i + 1, tf.tanh(h @ w)), (0, x))
            y = tf.cond(x[0, 0] > 0, lambda: y + offset, lambda: -y)
            embedded = tf.nn.embedding_lookup(parts, file_table(path).lookup(words) + 1)
            counts = tf.lookup.experimental.MutableHashTable(tf.string, tf.float32, 0.0)
            session.run([v1.global_variables_initializer(), counts.insert(["cat"], [4.0])])
            define = v1.saved_model.predict_signature_def
            signatures = {
                SERVE: define({"x": x}, {"y": y}),
                "embed": define({"words": words}, {"embedded": embedded, "counts": counts.lookup(words)}),
                "halve": define({"x": x}, {"w": tf.convert_to_tensor(w.assign(w / 2))}),
            }
            builder = v1.saved_model.Builder(path)
            builder.add_meta_graph_and_variables(
                session,
                ["serve"],
                signatures,
                v1.get_collection(v1.GraphKeys.ASSET_FILEPATHS),
                main_op=tf.group(v1.tables_initializer(), v1.local_variables_initializer()),
            )
            builder.add_meta_graph(["train"])
            builder.save(as_text)
    finally:
        v1.enable_control_flow_v2()


def tf1_references(path):
    save_tf1(path, resources=False, old_control_flow=True)


def tf1_resources_as_text(path):
    save_tf1(path, resources=True, old_control_flow=True, as_text=True)


def tf1_functions(path):
    save_tf1(path, resources=True, old_control_flow=False)


@pytest.mark.parametrize("make", [tf1_references, tf1_resources_as_text, tf1_functions])
def test_tf1_control_flow_partitions_and_tables(check, make):
    serve = [(SERVE, {"x": X}), (SERVE, {"x": -X[:2]})]
    check(saved(make), [*serve, ("embed", {"words": WORDS}), ("halve", {"x": X}), *serve], in_tf1)


def test_a_variable_that_a_session_uses_can_be_set(ours):
    zero = {"w": np.zeros((3, 3), "float32")}
    call = ("call", SERVE, {"x": np.abs(X)})
    _, result = ours(saved(tf1_references), call, ("assign", zero), call)
    assert_same(result, {"y": np.full_like(X, 0.5)})


def test_tf2_model_as_text(check, tmp_path):
    source = saved(unusual_arguments)
    folder = tmp_path / "text"
    (folder / "variables").mkdir(parents=True)
    for file in (source / "variables").iterdir():
        (folder / "variables" / file.name).write_bytes(file.read_bytes())
    message = saved_model_pb2.SavedModel.FromString((source / "saved_model.pb").read_bytes())
    (folder / "saved_model.pbtxt").write_text(text_format.MessageToString(message))
    check(folder, [(SERVE, {"x": X, "flip": np.True_, "scale": np.float32(2)})], in_tf2)


@pytest.mark.parametrize("name", ["convnet", "lstm", "transformer"])
def test_python_runs_what_we_freeze(ours, tmp_path, name):
    folder = load_networks.export(name)
    batch = np.load(folder / "batch.npz")
    file = tmp_path / "frozen.pb"
    ours(folder / "model", ("freeze", SERVE, file))
    nodes = v1.GraphDef.FromString(file.read_bytes()).node
    assert not [node.op for node in nodes if "Call" in node.op or "Var" in node.op]
    inputs = {node.name: batch["x"] for node in nodes if node.op == "Placeholder"}
    assert_same(run_frozen(file, inputs, ["output_0"]), {"output_0": batch["y"]})
    assert_same(*ours(file, ("call", SERVE, inputs)), {"output_0": batch["y"]})


def save_loop(path, resources):
    v1.disable_control_flow_v2()
    try:
        with tf.Graph().as_default(), v1.Session() as session:
            x, w = v1.placeholder(tf.float32, [None, 3]), v1.Variable(random(3, 3), use_resource=resources)
            _, y = tf.while_loop(lambda i, _: i < 3, lambda i, h: (i + 1, tf.tanh(h @ w)), (0, x))
            y = tf.map_fn(lambda row: tf.cond(row[0] > 0, lambda: row * tf.gather(w, 1), lambda: -row), y)
            session.run(w.initializer)
            v1.saved_model.simple_save(session, path, {"x": x}, {"y": y})
    finally:
        v1.enable_control_flow_v2()


def loop_with_references(path):
    save_loop(path, resources=False)


def loop_with_resources(path):
    save_loop(path, resources=True)


@pytest.mark.parametrize("make", [loop_with_references, loop_with_resources])
def test_tf1_control_flow_freezes(ours, tmp_path, make):
    folder, file = saved(make), tmp_path / "frozen.pb"
    (expected,) = in_tf1(folder, [(SERVE, {"x": X})])
    ours(folder, ("call", SERVE, {"x": X}), ("freeze", SERVE, file))
    assert_same(run_frozen(file, {"x": X}, ["y"]), expected)
    assert_same(*ours(file, ("call", SERVE, {"x": X})), expected)


@pytest.mark.parametrize("name", ["mlp", "convnet", "lstm", "transformer"])
def test_gradients(ours, name):
    folder = load_networks.export(name)
    x = np.load(folder / "batch.npz")["x"]

    def differentiate(into):
        model = tf.saved_model.load(str(folder / "model"))
        variables = model.signatures[SERVE].trainable_variables
        with tf.GradientTape() as tape:
            loss = tf.reduce_sum(model.serve(x) ** 2)
        pairs = zip(variables, tape.gradient(loss, variables), strict=True)
        np.savez(into / "gradients.npz", **{v.name.removesuffix(":0"): tf.convert_to_tensor(g) for v, g in pairs})

    key = (__file__, load_networks.__file__, load_networks.models.__file__)
    expected = dict(np.load(cached(f"{name}_gradients", differentiate, *key) / "gradients.npz"))
    (actual,) = ours(folder / "model", ("gradient", SERVE, {"": x}))
    # Attention ignores its keys' bias, so that gradient is only rounding.
    for found in (expected, actual):
        for noise in [key for key in found if key.endswith("key/bias")]:
            assert np.abs(found.pop(noise)).max() < 1e-4
    assert_same(actual, {f"{mode}/{key}": g for mode in ("eager", "traced") for key, g in expected.items()})
