"""Each Optimizer and LearningRateSchedule goes to keras_optimizers.cc as JSON, runs there, and comes back."""

import json

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers
from keras import optimizers as opt
from keras.optimizers import schedules
from keras.saving import deserialize_keras_object, serialize_keras_object
from load_cache import cached

STEPS = 12
SCHEDULE_STEPS = [*range(45), 1000]
EVERYTHING = {
    "weight_decay": 0.1,
    "clipnorm": 0.8,
    "use_ema": True,
    "ema_momentum": 0.7,
    "ema_overwrite_frequency": 3,
    "loss_scale_factor": 64.0,
    "gradient_accumulation_steps": 2,
}
PLAIN = "SGD RMSprop Adam AdamW Adamax Nadam Lamb ScheduleFreeAdamW Muon Adadelta Adagrad Adafactor Ftrl Lion"


def falling():
    return schedules.ExponentialDecay(0.05, 4, 0.5)


def by_layer(**options):
    chosen = {"conv/.*": opt.SGD(0.05, 0.9, use_ema=True), "wide/bias": opt.Adagrad(falling())}
    return opt.MultiOptimizer(opt.OptimizerMap(opt.Adam(0.01, weight_decay=0.1), chosen), **options)


OPTIMIZERS = {
    **{name: getattr(opt, name) for name in PLAIN.split()},
    "sgd_momentum": lambda: opt.SGD(0.03, 0.9, name="named"),
    "sgd_nesterov": lambda: opt.SGD(0.03, 0.8, True),
    "rmsprop_centered": lambda: opt.RMSprop(0.002, 0.8, 0.5, 1e-3, True),
    "adam_amsgrad": lambda: opt.Adam(0.01, 0.8, 0.6, 1e-3, True),
    "adamw_options": lambda: opt.AdamW(0.01, 0.2, 0.8, 0.6, 1e-3, True, clipvalue=0.3),
    "adamax_options": lambda: opt.Adamax(0.02, 0.7, 0.8, 1e-3),
    "nadam_options": lambda: opt.Nadam(0.02, 0.7, 0.8, 1e-3),
    "lamb_options": lambda: opt.Lamb(0.02, 0.7, 0.8, 1e-3, 0.1),
    "schedule_free_options": lambda: opt.ScheduleFreeAdamW(0.05, 0.7, 0.8, 1e-3, 5, 0.1),
    "muon_options": lambda: opt.Muon(
        0.02, 0.7, 0.8, 0.2, 1e-3, 0.1, exclude_layers=["^wi.e"], exclude_embeddings=False, adam_lr_ratio=0.5
    ),
    "muon_iteration": lambda: opt.Muon(
        0.02, muon_a=2.0, muon_b=-1.5, muon_c=0.5, momentum=0.8, ns_steps=3, nesterov=False, rms_rate=None
    ),
    "adadelta_options": lambda: opt.Adadelta(1.0, 0.8, 1e-3),
    "adagrad_options": lambda: opt.Adagrad(0.05, 0.3, 1e-3),
    "adafactor_options": lambda: opt.Adafactor(0.4, -0.6, 1e-3, 0.3, 0.5, False),
    "ftrl_options": lambda: opt.Ftrl(0.5, -0.4, 0.2, 0.3, 0.2, 0.1, 0.4),
    "lion_options": lambda: opt.Lion(0.01, 0.7, 0.8),
    "schedule": lambda: opt.Adam(falling(), weight_decay=0.1),
    "clipnorm": lambda: opt.SGD(0.1, clipnorm=1.5),
    "global_clipnorm": lambda: opt.SGD(0.1, global_clipnorm=3.5),
    "ema": lambda: opt.RMSprop(0.01, use_ema=True, ema_momentum=0.8),
    "accumulation": lambda: opt.Nadam(0.01, gradient_accumulation_steps=5),
    "everything": lambda: opt.Adam(falling(), amsgrad=True, **EVERYTHING),
    "excluding": lambda: opt.AdamW(0.05, 0.5),
    "loss_scale": lambda: opt.LossScaleOptimizer(opt.Adam(0.01)),
    "overflow": lambda: opt.LossScaleOptimizer(opt.Adam(falling(), **EVERYTHING), 16.0, 3),
    "multi": by_layer,
    "multi_scaled": lambda: by_layer(loss_scale_factor=8.0),
}

# Those whose state is not simply slots.
IN_FILES = ["Adafactor", "Muon", "Nadam", "everything", "overflow", "multi"]

SCHEDULES = {
    "exponential": lambda: schedules.ExponentialDecay(0.1, 7, 0.6),
    "exponential_stairs": lambda: schedules.ExponentialDecay(0.1, 7, 0.6, True, "named"),
    "inverse": lambda: schedules.InverseTimeDecay(0.1, 1.0, 0.6),
    "inverse_stairs": lambda: schedules.InverseTimeDecay(0.1, 7, 0.6, True),
    "polynomial": lambda: schedules.PolynomialDecay(0.1, 20),
    "polynomial_cycle": lambda: schedules.PolynomialDecay(0.1, 7, 0.01, 0.5, True),
    "cosine": lambda: schedules.CosineDecay(0.1, 20),
    "cosine_warm": lambda: schedules.CosineDecay(0.01, 20, 0.2, warmup_target=0.3, warmup_steps=6),
    "cosine_no_warmup_steps": lambda: schedules.CosineDecay(0.01, 20, warmup_target=0.3),
    "restarts": lambda: schedules.CosineDecayRestarts(0.1, 5),
    "restarts_triple": lambda: schedules.CosineDecayRestarts(0.1, 3, 3.0, 0.7),
    "restarts_even": lambda: schedules.CosineDecayRestarts(0.1, 7, 1.0, 0.7, 0.1),
    "piecewise": lambda: schedules.PiecewiseConstantDecay([3, 10, 11], [1.0, 0.5, 0.2, 0.1]),
}


def make_model():
    """Weights of one to three axes, a tall and a wide matrix, one that Muon takes for an embedding, a constraint."""
    keras.utils.set_random_seed(0)
    x = keras.Input((4, 3))
    h = layers.Conv1D(4, 2, use_bias=False, name="conv")(x)
    h = layers.Dense(3, use_bias=False, name="tall")(h)
    h = layers.Dense(2, use_bias=False, name="Embedding_like")(h)
    return keras.Model(x, layers.Dense(5, kernel_constraint=keras.constraints.MaxNorm(0.8), name="wide")(h))


def make_reference(folder):
    model = make_model()
    model.save(folder / "model.keras")
    first, weights = model.get_weights(), model.trainable_weights
    rng = np.random.default_rng(0)
    finite = [rng.normal(0, 0.5, (STEPS, *weight.shape)).astype("float32") for weight in weights]
    broken = [gradient.copy() for gradient in finite]
    broken[1][4, 0, 0], broken[4][9, 2] = np.inf, np.nan
    gradients = {"finite.npz": finite, "broken.npz": broken}
    for file, arrays in gradients.items():
        np.savez(folder / file, *arrays)

    cases, results = [], {}
    for name, make in OPTIMIZERS.items():
        optimizer, file = make(), "broken.npz" if name == "overflow" else "finite.npz"
        cases.append({"name": name, "object": serialize_keras_object(optimizer), "gradients": file})
        if name == "excluding":
            cases[-1]["exclude"] = "bi.s|tall"
            optimizer.exclude_from_weight_decay(weights[:1], [cases[-1]["exclude"]])
        model.set_weights(first)
        for step in zip(*gradients[file], strict=True):
            optimizer.apply([optimizer.scale_loss(tf.constant(gradient)) for gradient in step], weights)
        values = [variable.numpy() for variable in weights + optimizer.variables]
        if name in IN_FILES:
            cases[-1]["file"] = f"{name}.weights.h5"
            model.compile(optimizer, "mse")
            model.save_weights(folder / cases[-1]["file"])
        optimizer.finalize_variable_values(weights)
        results |= {f"{name}:{i}": value for i, value in enumerate(values + model.get_weights())}
    for name, make in SCHEDULES.items():
        cases.append({"name": name, "object": serialize_keras_object(make()), "steps": SCHEDULE_STEPS})
        results[f"{name}:0"] = np.stack([make()(tf.constant(step, "int64")) for step in SCHEDULE_STEPS])
    (folder / "cases.json").write_text(json.dumps(cases))
    np.savez(folder / "results.npz", **results)


@pytest.fixture(scope="module")
def reference():
    return cached("keras_optimizers", make_reference, __file__)


@pytest.fixture(scope="module")
def ours(run_cpp, reference, tmp_path_factory):
    folder = tmp_path_factory.mktemp("keras_optimizers")
    run_cpp("keras_optimizers", reference, folder)
    return folder


@pytest.fixture(scope="module")
def results(ours, reference):
    return {**np.load(ours / "results.npz"), **np.load(reference / "results.npz")}


@pytest.mark.parametrize("mode", ["eager", "traced"])
@pytest.mark.parametrize("name", [*OPTIMIZERS, *SCHEDULES])
def test_same_values(results, name, mode):
    expected, actual = (
        {key.rpartition(":")[2]: value for key, value in results.items() if key.rpartition(":")[0] == prefix}
        for prefix in (name, f"{name}:{mode}")
    )
    assert expected
    assert actual.keys() == expected.keys()
    for key, value in expected.items():
        # Ftrl divides by its small default rate, so its sums reach hundreds, where float32 is coarser than 1e-6.
        tolerance = 1e-6 * (max(1, np.abs(value).max()) if name == "Ftrl" else 1)
        np.testing.assert_allclose(
            actual[key], value, rtol=0, atol=tolerance, equal_nan=False, strict=True, err_msg=key
        )


@pytest.mark.parametrize("name", [*OPTIMIZERS, *SCHEDULES])
def test_python_loads_an_equal_object(ours, reference, name):
    (original,) = (
        case["object"] for case in json.loads((reference / "cases.json").read_text()) if case["name"] == name
    )
    saved = json.loads((ours / "saved.json").read_text())[name]
    assert saved == original
    assert serialize_keras_object(deserialize_keras_object(saved)) == original


@pytest.mark.filterwarnings("error:Skipping variable loading")
@pytest.mark.parametrize("name", IN_FILES)
def test_state_survives_a_file_loaded_and_saved_in_cpp(ours, results, name):
    model = make_model()
    model.compile(OPTIMIZERS[name](), "mse")
    model.optimizer.build(model.trainable_weights)
    model.load_weights(ours / f"{name}.weights.h5")
    for i, variable in enumerate(model.weights + model.optimizer.variables):
        np.testing.assert_array_equal(variable.numpy(), results[f"{name}:{i}"], strict=True)
