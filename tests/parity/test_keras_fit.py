"""`fit` and its callbacks against Python's, and training that is resumed from a `.keras` file on the other side."""

import csv
import json
import shutil
from unittest import mock

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from load_cache import cached

import models

RNG = np.random.default_rng(0)
COUNT = 14
ARRAYS = {
    "a": RNG.normal(size=(COUNT, 3)).astype("float32"),
    "b": RNG.normal(size=(COUNT, 2)).astype("float32"),
    "price": RNG.normal(size=(COUNT, 1)).astype("float32"),
    "kind": RNG.integers(0, 3, COUNT).astype("int32"),
    "one_hot": np.eye(3, dtype="float32")[RNG.integers(0, 3, COUNT)],
    "w": RNG.uniform(0, 2, COUNT).astype("float32"),
    "v": RNG.uniform(0, 2, COUNT).astype("float32"),
    "tokens": RNG.integers(0, 3, (COUNT, 4)).astype("int32"),
    "tags": RNG.integers(0, 3, (COUNT, 4)).astype("int32"),
    "step_weights": RNG.uniform(0, 2, (COUNT, 4)).astype("float32"),
}
SPARSE = "sparse_categorical_crossentropy"


def classifier(**options):
    return keras.Sequential([keras.Input((3,)), layers.Dense(4, "tanh", **options), layers.Dense(3, "softmax")])


def penalised():
    return classifier(kernel_regularizer="l2", activity_regularizer="l1", kernel_constraint="unit_norm")


def tagger():
    body = [layers.Embedding(3, 4, mask_zero=True), layers.Dense(3, "softmax")]
    return keras.Sequential([keras.Input((4,), dtype="int32"), *body])


def two_heads(as_dict=False):
    a, b = keras.Input((3,), name="a"), keras.Input((2,), name="b")
    h = layers.Add()([layers.Dense(4, "tanh")(a), layers.Dense(4)(b)])
    price, kind = layers.Dense(1, name="price")(h), layers.Dense(3, "softmax", name="kind")(h)
    return keras.Model({"a": a, "b": b}, {"p": price, "k": kind}) if as_dict else keras.Model([a, b], [price, kind])


def arrays_of(names):
    return keras.tree.map_structure(lambda name: name and ARRAYS[name], names)


def run_job(run_cpp, folder, arrays, job):
    np.savez(folder / "data.npz", **arrays)
    (folder / "job.json").write_text(json.dumps({"class_weight": {}, "callbacks": {}, **job}))
    run_cpp("keras_fit", folder)
    return json.loads((folder / "results.json").read_text()), np.load(folder / "state.npz")


def python_callback(name, options):
    fixed = {
        "EarlyStopping": {"restore_best_weights": True},
        "LearningRateScheduler": {"schedule": lambda epoch, rate: rate / (1 + epoch)},
        "CSVLogger": {"filename": "log.csv"},
        "ModelCheckpoint": {"save_weights_only": True},
    }
    return getattr(keras.callbacks, name)(**options, **fixed.get(name, {}))


def assert_same_figures(ours, theirs):
    assert ours.keys() == theirs.keys()
    for figure, expected in theirs.items():
        np.testing.assert_allclose(ours[figure], expected, rtol=1e-4, atol=1e-6, err_msg=figure)


@pytest.fixture
def compare(run_cpp, tmp_path, monkeypatch):
    """Trains on both sides, with tmp_path and its folder "python" as their working folders."""
    (tmp_path / "python").mkdir()
    monkeypatch.chdir(tmp_path / "python")

    def run(make, compiled, **job):
        keras.backend.clear_session()
        keras.utils.set_random_seed(3)
        model = make()
        model.save(tmp_path / "model.keras")
        model.compile(**{"optimizer": keras.optimizers.SGD(0.1), **compiled})
        job = {"batch_size": 4, "epochs": 2, **job}
        job = {option: value for option, value in job.items() if value is not None}
        ours, state = run_job(run_cpp, tmp_path, ARRAYS, {"compile": model.get_compile_config(), **job})

        data = {part: arrays_of(job.pop(part, None)) for part in ("x", "y", "sample_weight")}
        if "validation_data" in job:
            job["validation_data"] = tuple(arrays_of(job["validation_data"]).values())
        job["callbacks"] = [python_callback(*item) for item in job.get("callbacks", {}).items()]
        model.run_eagerly = True
        assert_same_figures(ours["fit"], model.fit(**data, **job, shuffle=False, verbose=0).history)
        for i, expected in enumerate(model.get_weights()):
            np.testing.assert_allclose(state[f"last_weight{i}"], expected, rtol=1e-4, atol=1e-5)
        # A twin is compiled with the options as C++ writes them.
        twin = keras.models.clone_model(model)
        twin.set_weights(model.get_weights())
        twin.compile_from_config({**ours["compile"], "run_eagerly": True})
        for either in (model, twin):
            assert_same_figures(ours["evaluate"], either.evaluate(**data, batch_size=5, verbose=0, return_dict=True))
        assert_same_figures(ours["train_on_batch"], model.train_on_batch(**data, return_dict=True))
        assert_same_figures(ours["test_on_batch"], model.test_on_batch(data["x"], data["y"], return_dict=True))
        return ours["fit"]

    return run


CLASSIFY = {"loss": SPARSE, "metrics": ["accuracy"], "weighted_metrics": ["accuracy", SPARSE]}
LABELLED = {"x": "a", "y": "kind"}
BOTH = {"x": ["a", "b"], "y": ["price", "kind"]}
FITS = {
    "sample_weight": (classifier, CLASSIFY, {**LABELLED, "sample_weight": "w", "validation_split": 0.3}),
    "class_weight": (classifier, CLASSIFY, {**LABELLED, "class_weight": {0: 3, 2: 0.5}, "validation_split": 0.3}),
    "class_weight_one_hot": (
        classifier,
        {"loss": "categorical_crossentropy", "loss_weights": 2.0, "metrics": ["acc", "mae", "mae"]},
        {"x": "a", "y": "one_hot", "class_weight": {1: 4}},
    ),
    "validation_options": (
        classifier,
        CLASSIFY,
        {
            **LABELLED,
            "epochs": 4,
            "validation_data": {"x": "one_hot", "y": "kind", "sample_weight": "v"},
            "validation_batch_size": 9,
            "validation_freq": 2,
        },
    ),
    "batch_size_from_steps": (
        classifier,
        CLASSIFY,
        {**LABELLED, "batch_size": None, "steps_per_epoch": 2, "epochs": 1},
    ),
    "penalties": (penalised, CLASSIFY, LABELLED),
    "penalties_alone": (
        lambda: keras.Sequential([keras.Input((3,)), layers.Dense(4, activity_regularizer="l2")]),
        {},
        {"x": "a"},
    ),
    "masks": (tagger, CLASSIFY, {"x": "tokens", "y": "tags"}),
    "masks_and_weights": (tagger, CLASSIFY, {"x": "tokens", "y": "tags", "sample_weight": "step_weights"}),
    "lists": (
        two_heads,
        {"loss": ["mse", SPARSE], "loss_weights": [0.3, 2], "metrics": [["mae", "mse"], "accuracy"]},
        {**BOTH, "sample_weight": ["w", "v"], "validation_split": 0.2},
    ),
    "by_name": (
        two_heads,
        {
            "loss": {"price": keras.losses.MeanSquaredError(reduction="sum"), "kind": SPARSE},
            "loss_weights": {"price": 0.1, "kind": 1},
            "metrics": {"kind": [keras.metrics.SparseCategoricalAccuracy(name="hits")]},
            "weighted_metrics": {"price": "mae"},
        },
        {**BOTH, "sample_weight": "w"},
    ),
    "one_loss_of_two": (two_heads, {"loss": [None, SPARSE]}, BOTH),
    "dicts": (
        lambda: two_heads(as_dict=True),
        {"loss": {"p": keras.losses.mean_absolute_error, "k": SPARSE}, "metrics": {"k": "accuracy", "p": ["mse"]}},
        {"x": {"a": "a", "b": "b"}, "y": {"p": "price", "k": "kind"}, "sample_weight": {"p": "w", "k": "v"}},
    ),
}


@pytest.mark.parametrize("case", FITS)
def test_fit_evaluate_and_single_batches(compare, case):
    make, compiled, job = FITS[case]
    compare(make, compiled, **job)


VALIDATED = {**LABELLED, "batch_size": 10, "validation_split": 0.25}


@pytest.mark.parametrize(
    "options",
    [
        {"monitor": "val_loss", "min_delta": 0.02, "patience": 2},
        {"monitor": "accuracy", "min_delta": 0, "patience": 1, "start_from_epoch": 2},
        {"monitor": "loss", "min_delta": 0.03, "patience": 2, "baseline": 0.1},
    ],
)
def test_early_stopping(compare, options):
    history = compare(classifier, CLASSIFY, **VALIDATED, epochs=15, callbacks={"EarlyStopping": options})
    assert len(history["loss"]) < 15


def test_learning_rate_callbacks(compare):
    plateau = {"factor": 0.5, "patience": 1, "min_delta": 0.05, "cooldown": 2, "min_lr": 0.02}
    history = compare(classifier, CLASSIFY, **VALIDATED, epochs=8, callbacks={"ReduceLROnPlateau": plateau})
    assert min(history["learning_rate"]) == pytest.approx(0.02)
    compare(classifier, CLASSIFY, **VALIDATED, epochs=3, callbacks={"LearningRateScheduler": {}})


@pytest.mark.parametrize("callbacks", [{}, {"SwapEMAWeights": {}}, {"SwapEMAWeights": {"swap_on_epoch": True}}])
def test_moving_averages(compare, callbacks):
    optimizer = keras.optimizers.SGD(0.1, use_ema=True, ema_momentum=0.5)
    compare(classifier, {"optimizer": optimizer, "loss": SPARSE}, **VALIDATED, epochs=3, callbacks=callbacks)


def test_csv_logger_and_model_checkpoint_write_pythons_files(compare, tmp_path):
    metric = keras.metrics.SparseCategoricalAccuracy(name='a;"b"')
    callbacks = {
        "CSVLogger": {"separator": ";"},
        "ModelCheckpoint": {"filepath": "saved/{{{epoch:03d}}}-{loss:.2f}.weights.h5"},
    }
    compare(classifier, {"loss": SPARSE, "metrics": [metric]}, **VALIDATED, validation_freq=2, callbacks=callbacks)
    sides = (tmp_path, tmp_path / "python")
    ours, theirs = (sorted(path.name for path in (side / "saved").iterdir()) for side in sides)
    assert ours == theirs
    ours, theirs = ((side / "log.csv").read_bytes().decode().splitlines(keepends=True) for side in sides)
    assert ours[0] == theirs[0]
    numbers = [np.char.replace(list(csv.reader(side[1:], delimiter=";")), "NA", "-1") for side in (ours, theirs)]
    np.testing.assert_allclose(numbers[0].astype(float), numbers[1].astype(float), rtol=1e-4)


def read_events(folder):
    """Each summary by its run, tag and step, and whether there is a graph."""
    summaries, has_graph = {}, False
    for path in folder.glob("*/events.*"):
        for event in tf.compat.v1.train.summary_iterator(str(path)):
            has_graph |= bool(event.graph_def)
            for value in event.summary.value:
                summaries[path.parent.name, value.tag, event.step] = tf.make_ndarray(value.tensor)
    return summaries, has_graph


def test_tensor_board(run_cpp, tmp_path):
    model = classifier()
    model.save(tmp_path / "model.keras")
    model.compile(keras.optimizers.SGD(0.1), SPARSE)
    callbacks = {"TensorBoard": {"histogram_freq": 2, "update_freq": 2}}
    job = {"compile": model.get_compile_config(), **VALIDATED, "epochs": 3, "callbacks": callbacks}
    history = run_job(run_cpp, tmp_path, ARRAYS, job)[0]["fit"]
    summaries, has_graph = read_events(tmp_path / "logs")
    assert has_graph
    for epoch in range(3):
        assert summaries["train", "epoch_loss", epoch] == pytest.approx(history["loss"][epoch])
        assert summaries["train", "epoch_learning_rate", epoch] == pytest.approx(0.1)
        for key in (("epoch_loss", epoch), ("evaluation_loss_vs_iterations", epoch + 1)):
            assert summaries["validation", *key] == pytest.approx(history["val_loss"][epoch])
    assert [step for _, tag, step in summaries if tag == "batch_loss"] == [2]
    for kind in ("kernel/histogram", "kernel/image"):
        assert sorted(step for _, tag, step in summaries if tag.endswith(kind)) == [0, 0, 2, 2]


RESUMED_BATCH = 32


def losses_of_steps(model, x, y):
    model.run_eagerly = True  # Tracing would take longer than these few steps.
    batches = zip(np.split(x, len(x) // RESUMED_BATCH), np.split(y, len(y) // RESUMED_BATCH), strict=True)
    return [model.train_on_batch(*batch, return_dict=True)["loss"] for batch in batches]


def steps_job(x, y, steps):
    """The same in C++, with each step as an epoch."""
    plain = {"batch_size": RESUMED_BATCH, "steps_per_epoch": 1, "class_weight": {}, "callbacks": {}}
    return {"x": x, "y": y, "epochs": steps, **plain}


def state_of(model):
    parts = {"weight": model.weights, "state": model.optimizer.variables}
    return {f"{kind}{i}": variable.numpy() for kind, part in parts.items() for i, variable in enumerate(part)}


def assert_identical(ours, when, expected):
    assert sum(key.startswith(when) for key in ours) == len(expected)
    for key, value in expected.items():
        np.testing.assert_array_equal(ours[f"{when}_{key}"], value, err_msg=key, strict=True)


@pytest.fixture(params=models.TRAINING)
def trained(request):
    """A folder with a workload before and after five steps in Python, and the next three losses."""

    def train(folder):
        keras.utils.set_random_seed(1)
        with mock.patch.object(layers, "Dropout", return_value=layers.Dropout(0)):
            model, x, y = models.TRAINING[request.param](8 * RESUMED_BATCH)
        model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True), metrics=["accuracy"])
        model.optimizer.build(model.trainable_weights)
        model.save(folder / "start.keras")
        done = 5 * RESUMED_BATCH
        losses_of_steps(model, x[:done], y[:done])
        model.save(folder / "trained.keras")
        np.savez(folder / "state.npz", **state_of(model))
        losses = losses_of_steps(model, x[done:], y[done:])
        np.savez(folder / "data.npz", x=x[:done], y=y[:done], next_x=x[done:], next_y=y[done:], losses=losses)

    return cached(f"keras_resume_{request.param}", train, __file__, models.__file__)


def test_training_resumes_from_python(run_cpp, tmp_path, trained):
    shutil.copy(trained / "trained.keras", tmp_path / "model.keras")
    data = np.load(trained / "data.npz")
    ours, state = run_job(run_cpp, tmp_path, data, {**steps_job("next_x", "next_y", 3), "more": steps_job("x", "y", 0)})
    assert_identical(state, "first", np.load(trained / "state.npz"))
    np.testing.assert_allclose(ours["fit"]["loss"], data["losses"], rtol=1e-4)


def test_training_resumes_in_python(run_cpp, tmp_path, trained):
    shutil.copy(trained / "start.keras", tmp_path / "model.keras")
    data = np.load(trained / "data.npz")
    ours, state = run_job(run_cpp, tmp_path, data, {**steps_job("x", "y", 5), "more": steps_job("next_x", "next_y", 3)})
    model = keras.models.load_model(tmp_path / "cpp.keras")
    assert model.optimizer.iterations.numpy() == 5
    assert_identical(state, "last", state_of(model))
    theirs = losses_of_steps(model, data["next_x"], data["next_y"])
    np.testing.assert_allclose(ours["more"]["loss"], theirs, rtol=1e-4)
