"""Checkpoints go both ways between Python and C++, and Python loads, runs and trains our SavedModels."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from test_keras_models import Classifier

X = np.array([[0.1, 0.2], [-0.3, 0.4], [0.5, 0.6]], np.float32)


@pytest.mark.parametrize("interrupted", [False, True])
def test_checkpoints_of_every_dtype(run_cpp, tmp_path, interrupted):
    if interrupted:
        # The data cannot take its usual name, so the checkpoint stays as it is in the middle of being replaced.
        (tmp_path / "cpp.data-00000-of-00001" / "obstacle").mkdir(parents=True)
    names = "float16 bfloat16 float32 float64 complex64 complex128 bool int8 int16 int32 int64"
    values = {name: tf.cast([[0, 1, 100], [7, 0, 3]], name) for name in f"{names} uint8 uint16 uint32 uint64".split()}
    values |= {"text": [b"", b"a\0b", b"\xff" * 300], "word": "one", "empty": tf.zeros([0, 2])}
    values |= {"no_text": tf.zeros([0], tf.string)}
    values |= {f"{'long' * 200}{i}": i for i in range(200)}  # So that the index has several blocks.
    tf.train.Checkpoint(**{name: tf.Variable(value) for name, value in values.items()}).write(tmp_path / "python")
    run_cpp("saving", "copy", tmp_path / "python", tmp_path / "cpp")

    restored = {name: tf.Variable(tf.zeros_like(value)) for name, value in values.items()}
    tf.train.Checkpoint(**restored).read(tmp_path / "cpp").assert_consumed()
    for name, value in values.items():
        np.testing.assert_array_equal(restored[name].numpy(), tf.constant(value).numpy(), name)


def compiled(name, optimizer):
    layers = keras.layers
    if name == "subclass":
        model = Classifier()
    elif name == "sequential":
        model = keras.Sequential([layers.Dense(5, "tanh"), layers.Flatten(), layers.Dense(10)])
    else:
        x = keras.Input([4])
        model = keras.Model(x, layers.Add()([layers.Dense(10)(x), layers.Dense(10)(layers.Dense(4)(x))]))
    optimizers = {
        "sgd": keras.optimizers.SGD(momentum=0.9),
        "adam": keras.optimizers.Adam(0.01, amsgrad=True),
        "rmsprop": keras.optimizers.RMSprop(momentum=0.5, centered=True),
    }
    model(np.zeros([1, 4], np.float32))
    model.compile(optimizers[optimizer], "mse", run_eagerly=True)
    model.optimizer.build(model.trainable_weights)
    return model, tf.train.Checkpoint(model=model, optimizer=model.optimizer)


@pytest.mark.parametrize(
    ("name", "optimizer"), [("sequential", "adam"), ("functional", "sgd"), ("subclass", "rmsprop")]
)
def test_keras_training_resumes_in_the_other_language(run_cpp, tmp_path, name, optimizer):
    keras.utils.set_random_seed(1)
    x, y = (np.random.default_rng(0).normal(size=[8, n]).astype(np.float32) for n in (4, 10))
    np.savez(tmp_path / "data.npz", x=x, y=y)
    model, checkpoint = compiled(name, optimizer)
    manager = tf.train.CheckpointManager(checkpoint, tmp_path, max_to_keep=2)
    for _ in range(2):
        model.train_on_batch(x, y)
        manager.save()
    run_cpp("saving", "resume", name, optimizer, tmp_path)
    model.train_on_batch(x, y)

    resumed, checkpoint = compiled(name, optimizer)
    manager = tf.train.CheckpointManager(checkpoint, tmp_path, max_to_keep=2)
    assert manager.checkpoints == [f"{tmp_path}/ckpt-2", f"{tmp_path}/ckpt-3"]
    assert not list(tmp_path.glob("ckpt-1*"))
    checkpoint.restore(manager.latest_checkpoint).assert_consumed()
    for ours, theirs in zip(
        resumed.weights + resumed.optimizer.variables, model.weights + model.optimizer.variables, strict=True
    ):
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), rtol=1e-5, atol=1e-6, err_msg=theirs.path)
    keys = [{key for key, _ in tf.train.list_variables(path)} for path in manager.checkpoints]
    assert keys[0] == keys[1]


@pytest.fixture(scope="module")
def exported(run_cpp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("exported")
    (folder / "words.txt").write_text("some words")
    run_cpp("saving", "export", folder)
    (folder / "words.txt").unlink()
    return folder


def affine(model, x):
    return x @ model.w + model.biases[0]


def loop(model, x):
    return affine(model, affine(model, tf.tanh(affine(model, x))))


def scan(model, x):
    return tf.scan(lambda total, row: tf.tanh(total * model.biases[0] + row), x, tf.zeros([2]))


def test_python_loads_objects_and_signatures(exported):
    model = tf.saved_model.load(exported / "module")
    np.testing.assert_array_equal(model.w, [[0.5, -1], [0.25, 0.75]])
    assert model.table["word"].numpy() == b"hello"
    assert [v.shape for v in model.trainable_variables] == [[2], [], [2, 2], []]
    serve = model.signatures["serving_default"]
    assert serve.structured_input_signature[1]["z"] == tf.TensorSpec([None, 2], name="z")
    for calls, result in enumerate([serve(z=X, a=tf.constant(2.0)), model.named(X, 2.0)], 1):
        np.testing.assert_allclose(result["y"], affine(model, X) * 6, rtol=1e-6)
        assert (result["calls"], result["same"]) == (calls, 2)
    assert model.calls.numpy() == 2
    np.testing.assert_allclose(model(X), affine(model, X), rtol=1e-6)
    np.testing.assert_allclose(model.signatures["concrete"](tf.constant(X))["y"], affine(model, X), rtol=1e-6)
    assert model.signatures["read"](wanted=tf.constant(True))["output_0"] == b"some words"
    first, second = (model.signatures["noise"]()["output_0"].numpy() for _ in range(2))
    assert (first != second).all()


@pytest.mark.parametrize(("key", "reference"), [("concrete", affine), ("loop", loop), ("scan", scan)])
def test_python_takes_gradients(exported, key, reference):
    model = tf.saved_model.load(exported / "module")
    x = tf.constant(X)
    extra = {"n": tf.constant(3)} if key == "loop" else {}

    def value_and_gradients(function):
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = function()
            loss = tf.reduce_sum(y * y)
        return [y, *tape.gradient(loss, [x, model.w, model.biases[0]], unconnected_gradients="zero")]

    ours = value_and_gradients(lambda: next(iter(model.signatures[key](x=x, **extra).values())))
    for got, expected in zip(ours, value_and_gradients(lambda: reference(model, x)), strict=True):
        np.testing.assert_allclose(got, expected, rtol=1e-5, atol=1e-6)


def test_python_runs_a_saved_training_step(exported):
    model = tf.saved_model.load(exported / "module")
    with tf.GradientTape() as tape:
        loss = tf.reduce_sum(scan(model, loop(model, X)))
    expected = model.w - 0.5 * tape.gradient(loss, model.w)
    np.testing.assert_allclose(model.signatures["train"](x=X)["output_0"], loss, rtol=1e-5)
    np.testing.assert_allclose(model.w, expected, rtol=1e-5)


def test_a_session_runs_and_saves(exported, tmp_path):
    model = tf.saved_model.load(exported / "module")
    with tf.compat.v1.Session(graph=tf.Graph()) as session:
        meta = tf.compat.v1.saved_model.load(session, ["serve"], str(exported / "module"))

        def run(key, **feeds):
            signature = meta.signature_def[key]
            fetches = {name: info.name for name, info in signature.outputs.items()}
            return session.run(fetches, {signature.inputs[name].name: value for name, value in feeds.items()})

        served, looped, read = run("serving_default", z=X, a=2), run("loop", x=X, n=3), run("read", wanted=True)
        session.run(meta.saver_def.save_tensor_name, {meta.saver_def.filename_tensor_name: f"{tmp_path}/later"})
    np.testing.assert_allclose(served["y"], affine(model, X) * 6, rtol=1e-6)
    np.testing.assert_allclose(looped["output_0"], loop(model, X), rtol=1e-6)
    assert read["output_0"] == b"some words"
    tf.train.Checkpoint(model).read(tmp_path / "later").assert_consumed()
    assert model.calls.numpy() == 1


def test_a_keras_model_is_fine_tuned_and_saved_again(exported, tmp_path):
    data = np.load(exported / "keras.npz")
    model = tf.saved_model.load(exported / "keras")
    serve = model.signatures["serving_default"]
    x = tf.constant(data["x"])
    np.testing.assert_allclose(serve(image=x)["output_0"], data["y"], rtol=1e-5, atol=1e-6)
    assert [v.shape for v in model.trainable_variables] == [[8, 3], [3]]

    with tf.GradientTape() as tape:
        total = tf.reduce_sum(serve(x)["output_0"])
    bias = model.trainable_variables[1]
    bias.assign_sub(tape.gradient(total, bias))
    tf.saved_model.save(model, tmp_path, model.signatures)
    tuned = tf.saved_model.load(tmp_path).signatures["serving_default"](image=x)["output_0"]
    np.testing.assert_allclose(tuned, data["y"] - len(x), rtol=1e-5)
