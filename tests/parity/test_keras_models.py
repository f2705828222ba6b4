"""Whole models against Python Keras: training, seeding and weight files."""

from unittest import mock

import keras
import numpy as np
import pytest
from keras import layers

import models

OPTIMIZERS = {
    "sgd": lambda: keras.optimizers.SGD(0.01, momentum=0.9),
    "adam": keras.optimizers.Adam,
    "amsgrad": lambda: keras.optimizers.Adam(amsgrad=True),
    "centered": lambda: keras.optimizers.RMSprop(momentum=0.5, centered=True),
}
WORKLOADS = ["mlp", "convnet", "small_resnet"]


class ScaledBlock(keras.Layer):
    def __init__(self):
        super().__init__()
        self.inner = layers.Dense(3, "tanh")

    def build(self, input_shape):
        self.shift = self.add_weight(input_shape[-1:], "random_normal", trainable=False)
        self.scale = self.add_weight(input_shape[-1:], "ones")

    def call(self, inputs):
        return self.inner(inputs * self.scale + self.shift)


class Classifier(keras.Model):
    def __init__(self):
        super().__init__()
        self.hidden = layers.Dense(5, "relu")
        self.block = ScaledBlock()
        self.scores = layers.Dense(10)

    def call(self, inputs):
        return self.scores(self.block(self.hidden(inputs)))


def tangled():
    inputs = keras.Input((4,))
    shared = layers.Dense(4, "tanh")
    nested = keras.Sequential([layers.Dense(6), layers.Dropout(0.25), layers.Dense(4)])
    shallow = layers.Dense(4)(inputs)
    sibling = layers.Dense(4)(inputs)
    deep = shared(nested(shared(inputs)))
    return keras.Model(inputs, layers.Dense(10)(layers.Add()([sibling, deep, shallow])))


SMALL_MODELS = {
    "tangled": (tangled, (16, 4)),
    "subclass": (Classifier, (16, 4)),
    "xor": (lambda: keras.Sequential([layers.Dense(8, "tanh"), layers.Dense(1)]), (4, 2)),
}


class Twins:
    """A model in Python, and the program that makes the same one in C++."""

    def __init__(self, run_cpp, folder, name, optimizer, seed):
        keras.backend.clear_session()
        keras.utils.set_random_seed(seed)
        if name in WORKLOADS:
            with mock.patch.object(layers, "Dropout", return_value=layers.Dropout(0)):
                self.model, x, _ = models.TRAINING[name]()
            self.batch_shape = x.shape
        else:
            make, self.batch_shape = SMALL_MODELS[name]
            self.model = make()
            self.model(np.zeros(self.batch_shape, "float32"))
        loss = "mse" if name == "xor" else keras.losses.SparseCategoricalCrossentropy(from_logits=True)
        self.model.compile(OPTIMIZERS[optimizer](), loss, metrics=["accuracy"], jit_compile=False)
        self.folder = folder
        self.run = lambda: run_cpp("keras_models", name, optimizer, folder)

    def batches(self, count):
        rng = np.random.default_rng(count)
        return rng.random((count, *self.batch_shape), "float32"), rng.integers(0, 10, (count, self.batch_shape[0]))

    def send_weights(self):
        self.model.save_weights(self.folder / "python.weights.h5")

    def fit_python(self, x, y, **options):
        options = {"batch_size": x.shape[1], **options}
        runs = [self.model.fit(*batch, shuffle=False, verbose=0, **options).history for batch in zip(x, y, strict=True)]
        return {figure: [run[figure][0] for run in runs] for figure in runs[0]}

    def fit_cpp(self, x, y, **options):
        np.savez(self.folder / "data.npz", x=x, y=y, **{"batch_size": x.shape[1], "validation_split": 0.0, **options})
        layer_names = self.run().split()
        return {**np.load(self.folder / "results.npz"), "layer_names": layer_names}

    def assert_same_history(self, x, y, **options):
        self.send_weights()
        ours = self.fit_cpp(x, y, **options)
        for figure, expected in self.fit_python(x, y, **options).items():
            np.testing.assert_allclose(ours[figure], expected, rtol=1e-4, err_msg=figure)


@pytest.fixture
def twins(run_cpp, tmp_path):
    return lambda name, optimizer, seed=1: Twins(run_cpp, tmp_path, name, optimizer, seed)


def assert_identical(results, kind, variables):
    assert sum(key.startswith(kind) for key in results) == len(variables)
    for i, variable in enumerate(variables):
        np.testing.assert_array_equal(results[f"{kind}{i}"], variable.numpy(), err_msg=variable.path, strict=True)


@pytest.mark.parametrize(("optimizer", "steps"), [("sgd", 20), ("adam", 5)])
@pytest.mark.parametrize("name", WORKLOADS)
def test_losses_match_step_by_step(twins, name, optimizer, steps):
    pair = twins(name, optimizer)
    x, y = pair.batches(steps)
    pair.send_weights()
    ours, theirs = pair.fit_cpp(x, y)["loss"], np.array(pair.fit_python(x, y)["loss"])
    np.testing.assert_allclose(ours, theirs, rtol=1e-4)


@pytest.mark.parametrize("label_shape", [(4,), (4, 1)])
def test_xor_matches_with_flat_and_column_labels(twins, label_shape):
    x = np.array([[0, 0], [0, 1], [1, 0], [1, 1]], "float32")
    y = np.array([0, 1, 1, 0], "float32").reshape(label_shape)
    twins("xor", "sgd").assert_same_history(np.stack([x] * 20), np.stack([y] * 20))


def test_short_last_batches_and_validation_weigh_as_in_python(twins):
    pair = twins("subclass", "sgd")
    pair.assert_same_history(*pair.batches(3), batch_size=3, validation_split=0.3)


@pytest.mark.parametrize("name", [*WORKLOADS, "tangled", "subclass"])
def test_one_seed_gives_the_same_layers_and_weights(twins, name):
    pair = twins(name, "sgd", seed=7)
    ours = pair.fit_cpp(*pair.batches(1))
    assert ours["layer_names"] == [layer.name for layer in pair.model.layers]
    for i, expected in enumerate(pair.model.get_weights()):
        np.testing.assert_allclose(ours[f"first_weight{i}"], expected, rtol=0, atol=1e-6)


def test_one_seed_gives_the_same_training_with_dropout(twins):
    pair = twins("tangled", "adam", seed=7)
    pair.assert_same_history(*pair.batches(5))


@pytest.mark.parametrize(
    ("name", "optimizer"),
    [("mlp", "sgd"), ("convnet", "adam"), ("small_resnet", "adam"), ("tangled", "amsgrad"), ("subclass", "centered")],
)
def test_weight_files_travel_both_ways_with_optimizer_state(twins, name, optimizer):
    pair = twins(name, optimizer)
    x, y = pair.batches(2)
    pair.fit_python(x, y)
    pair.send_weights()
    ours = pair.fit_cpp(x, y)
    assert_identical(ours, "first_weight", pair.model.weights)
    assert_identical(ours, "first_state", pair.model.optimizer.variables)

    pair.model.load_weights(pair.folder / "cpp.weights.h5")
    assert_identical(ours, "last_weight", pair.model.weights)
    assert_identical(ours, "last_state", pair.model.optimizer.variables)
    assert pair.model.optimizer.iterations.numpy() == 4
    np.testing.assert_allclose(ours["predictions"], pair.model(x[0]), rtol=1e-4, atol=1e-5)
