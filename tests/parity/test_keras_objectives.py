"""Losses and metrics against Python Keras.

Each is serialised here and loaded by keras_objectives.cc, which runs it eagerly, traced, and traced for any batch size.
A loss gives its value and gradient; a metric its results over unequal batches and after a reset, and its variables.
What C++ serialises must load here with the same options.
"""

import json
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import losses, metrics
from keras.src.backend import set_keras_mask
from keras.src.losses.losses import LossFunctionWrapper
from keras.src.trainers.compile_utils import get_loss, get_metric

pytestmark = pytest.mark.filterwarnings("ignore:More independent predictors", "ignore:You are passing weight")

WAYS = ["eager", "traced", "any_batch"]
RNG = np.random.default_rng(0)
N = 24
LOGITS = RNG.standard_normal((N, 4), "float32")
CLASSES = RNG.integers(0, 4, N)
CLASS_GRID = RNG.integers(0, 4, (N, 5))
TAGS = RNG.integers(0, 2, (N, 4)).astype("float32")
ARRAYS = {
    "logits": LOGITS,
    "extreme": LOGITS * 40,  # Its probabilities round to 0 and 1.
    "reals": LOGITS + RNG.standard_normal((N, 4), "float32"),
    "units": LOGITS / np.linalg.norm(LOGITS, axis=1, keepdims=True),
    "chances": (0.02 + 0.7 * RNG.random((N, 4)) + 0.25 * TAGS).astype("float32"),
    "edges": np.vstack([RNG.integers(0, 11, (N - 1, 4)) / 10, [0, 1, 0, 0]]).astype("float32"),
    "column": RNG.random((N, 1), "float32"),
    "bits": RNG.integers(0, 2, N).astype("float32"),
    "tags": TAGS,
    "signs": 2 * TAGS - 1,
    "one_hot": np.eye(4, dtype="float32")[CLASSES],
    "classes": CLASSES.astype("uint8"),
    "guesses": LOGITS.argmax(1).astype("int32"),
    "ranking": np.argsort(-LOGITS).astype("int32"),
    "class_column": CLASSES[:, None].astype("float32"),
    "lone_class": np.where(np.arange(N) == 3, 9, CLASSES),
    "class_grid": CLASS_GRID,
    "guess_grid": RNG.integers(0, 4, (N, 5)),
    "gappy_grid": np.where(RNG.random((N, 5)) < 0.3, 255, CLASS_GRID),
    "one_hot_grid": np.eye(4, dtype="float32")[CLASS_GRID],
    "one_hot_columns": np.eye(5, dtype="float32")[CLASS_GRID[:, :4]].transpose(0, 2, 1).copy(),
    "logit_grid": RNG.standard_normal((N, 5, 4), "float32"),
    "chance_grid": RNG.dirichlet(np.ones(4), (N, 5)).astype("float32"),
    "transcripts": RNG.integers(1, 4, (N, 2)) * (np.arange(2) < RNG.integers(1, 3, (N, 1))),
    "scalar": np.float32(2.5),
    "by_row": RNG.random(N, "float32"),
    "whole_by_row": RNG.integers(0, 4, N).astype("float32"),
    "by_element": RNG.random((N, 4), "float32"),
    "by_step": RNG.random((N, 5), "float32"),
    "steps": np.arange(5) < RNG.integers(1, 6, (N, 1)),
}


@dataclass
class Case:
    """`subject` is an object, a function or a string. `inputs` names the array that has each role."""

    subject: Any
    inputs: dict
    activation: str


def case(subject, y_true, y_pred, weights=None, mask=None, activation="linear"):
    roles = {"y_true": y_true, "y_pred": y_pred, "weights": weights, "mask": mask}
    return Case(subject, {role: name for role, name in roles.items() if name}, activation)


def each(subjects, *inputs, **more):
    return [case(subject, *inputs, **more) for subject in subjects]


def plain_and_weighted(subjects, y_true, y_pred, weights="by_row"):
    return each(subjects, y_true, y_pred) + each(subjects, y_true, y_pred, weights)


class SigmoidFocalCrossEntropy(losses.Loss):
    """TensorFlow Addons' formula, from Lin and others, 2017."""

    def __init__(self, from_logits=False, alpha=0.25, gamma=2.0, reduction="none", name="focal"):
        super().__init__(name, reduction)
        self.options = {"from_logits": from_logits, "alpha": alpha, "gamma": gamma}

    def get_config(self):
        return super().get_config() | self.options

    def call(self, y_true, y_pred):
        from_logits, alpha, gamma = self.options.values()
        p = tf.sigmoid(y_pred) if from_logits else y_pred
        right = tf.where(y_true == 1, p, 1 - p)
        balance = tf.where(y_true == 1, alpha, 1 - alpha) if alpha else 1
        return -tf.reduce_sum(balance * (1 - right) ** gamma * tf.math.log(right), -1)


class HammingLoss(metrics.MeanMetricWrapper):
    """TensorFlow Addons' formula."""

    def __init__(self, mode, name="hamming_loss", threshold=None, dtype=None):
        super().__init__(self.score, name, dtype)
        self.mode, self.threshold = mode, threshold

    def get_config(self):
        return {"name": self.name, "mode": self.mode, "threshold": self.threshold}

    def score(self, y_true, y_pred):
        y_true, y_pred = y_true.numpy(), y_pred.numpy()
        if self.mode == "multiclass":
            return y_true.argmax(1) != y_pred.argmax(1)
        return (y_true != (y_pred > self.threshold)).mean(1)


ADDONS = {"SigmoidFocalCrossEntropy": SigmoidFocalCrossEntropy, "HammingLoss": HammingLoss}
REDUCTIONS = ["sum_over_batch_size", "sum", "none", None, "mean", "mean_with_sample_weight"]
SHORT_NAMES = ["mse", "MAE", "mape", "msle", "bce"]

LOSSES = [
    *plain_and_weighted(
        [losses.MeanSquaredError(), losses.MeanAbsoluteError(name="mine"), losses.MeanAbsolutePercentageError()],
        "reals",
        "logits",
    ),
    *each([losses.MeanSquaredLogarithmicError(), losses.CosineSimilarity(), losses.Huber()], "reals", "logits"),
    case(losses.LogCosh(), "reals", "extreme"),
    case(losses.MeanSquaredError(), "bits", "column"),
    *each([losses.Hinge(), losses.SquaredHinge()], "tags", "logits"),
    *each([losses.Hinge(), losses.SquaredHinge()], "signs", "logits"),
    case(losses.CategoricalHinge(), "one_hot", "logits"),
    *each([losses.Circle(), losses.Circle(8.0, 0.25, False)], "lone_class", "units"),
    *each([losses.Dice(), losses.Dice(axis=(1, 2)), losses.Tversky()], "one_hot_grid", "chance_grid"),
    case(losses.Tversky(0.3, 0.9, "none", axis=1), "one_hot_grid", "chance_grid"),
    *each([losses.KLDivergence(), losses.Poisson()], "edges", "chances"),
    case(losses.CTC(), "transcripts", "logit_grid"),
    *each([losses.CategoricalGeneralizedCrossEntropy(q) for q in (0.5, 0.2)], "classes", "chances"),
    case(losses.BinaryCrossentropy(), "bits", "column", "by_row"),
    case(losses.BinaryCrossentropy(), "tags", "edges"),
    case(losses.BinaryCrossentropy(), "tags", "extreme", activation="sigmoid"),
    case(losses.BinaryCrossentropy(True, 0.2, 1, "none"), "one_hot_grid", "logit_grid"),
    *each([losses.BinaryFocalCrossentropy(), SigmoidFocalCrossEntropy()], "tags", "chances"),
    case(losses.BinaryFocalCrossentropy(True, 0.4, 1.5, True, 0.1), "tags", "logits"),
    case(losses.BinaryFocalCrossentropy(from_logits=True), "tags", "extreme"),
    *each(
        [SigmoidFocalCrossEntropy(True, 0.0, 3.0, "sum"), SigmoidFocalCrossEntropy(True, 0.7, 0.0)], "tags", "logits"
    ),
    *each([losses.CategoricalCrossentropy(), losses.CategoricalFocalCrossentropy()], "one_hot", "chances"),
    case(losses.CategoricalCrossentropy(), "one_hot", "extreme", activation="softmax"),
    case(losses.CategoricalCrossentropy(True, 0.2), "one_hot", "logits", "by_row"),
    *each(
        [losses.CategoricalCrossentropy(logits, axis=1) for logits in (False, True)], "one_hot_columns", "chance_grid"
    ),
    case(losses.CategoricalFocalCrossentropy([0.1, 0.2, 0.3, 0.9], 1.5, True, 0.1), "one_hot", "logits"),
    case(losses.SparseCategoricalCrossentropy(), "classes", "chances"),
    case(losses.SparseCategoricalCrossentropy(), "classes", "extreme", activation="softmax"),
    case(losses.SparseCategoricalCrossentropy(True), "class_column", "logits", "scalar"),
    case(losses.SparseCategoricalCrossentropy(True), "class_grid", "logit_grid", mask="steps"),
    case(losses.SparseCategoricalCrossentropy(ignore_class=255), "gappy_grid", "chance_grid"),
    case(losses.SparseCategoricalCrossentropy(True, 255), "gappy_grid", "logit_grid", "by_step", "steps"),
    *each([losses.MeanSquaredError(r) for r in REDUCTIONS], "one_hot_grid", "logit_grid", "by_step"),
    *each([losses.MeanSquaredError(r) for r in REDUCTIONS], "one_hot_grid", "logit_grid", mask="steps"),
    *each([losses.MeanSquaredError(r) for r in REDUCTIONS], "one_hot_grid", "logit_grid", "by_step", "steps"),
    *each([*SHORT_NAMES, "kld", "huber", "log_cosh", "MeanSquaredError", "crossentropy"], "one_hot", "chances"),
    case("crossentropy", "classes", "chances"),
    case("ce", "bits", "column"),
    *each([losses.mean_squared_error, losses.cosine_similarity, losses.huber], "reals", "logits"),
    # Python's own configs of these classes leave the option out.
    case(LossFunctionWrapper(losses.huber, name="wrapped", delta=0.3), "reals", "logits"),
    case(LossFunctionWrapper(losses.cosine_similarity, "none", "wrapped", axis=1), "one_hot_grid", "logit_grid"),
]

METRICS = [
    *plain_and_weighted([metrics.Mean(), metrics.Sum()], None, "logits"),
    *each([metrics.Mean(), metrics.Sum("mine", "float64")], None, "logit_grid", "by_step", "steps"),
    *each([metrics.Mean(), metrics.Sum()], None, "logits", "scalar"),
    *plain_and_weighted([metrics.Accuracy()], "classes", "guesses"),
    *plain_and_weighted([metrics.BinaryAccuracy()], "bits", "column"),
    case(metrics.BinaryAccuracy(threshold=0.3), "tags", "edges", "by_element"),
    *plain_and_weighted([metrics.CategoricalAccuracy(), metrics.TopKCategoricalAccuracy(2)], "one_hot", "logits"),
    *each(
        [metrics.CategoricalAccuracy(), metrics.TopKCategoricalAccuracy(3)], "one_hot_grid", "logit_grid", mask="steps"
    ),
    *each([metrics.SparseCategoricalAccuracy(), metrics.SparseTopKCategoricalAccuracy(2)], "class_column", "logits"),
    *each(
        [metrics.SparseCategoricalAccuracy(), metrics.SparseTopKCategoricalAccuracy(2)],
        "class_grid",
        "logit_grid",
        "by_step",
        "steps",
    ),
    case(metrics.SparseTopKCategoricalAccuracy(2, from_sorted_ids=True), "classes", "ranking"),
    *plain_and_weighted([metrics.MeanSquaredError(), metrics.RootMeanSquaredError()], "reals", "logits"),
    *each([metrics.MeanSquaredError(), metrics.RootMeanSquaredError()], "one_hot_grid", "logit_grid", mask="steps"),
    *each(
        [metrics.MeanAbsoluteError(), metrics.MeanAbsolutePercentageError(), metrics.LogCoshError()], "reals", "logits"
    ),
    *each([metrics.MeanSquaredLogarithmicError(), metrics.CosineSimilarity()], "reals", "logits"),
    *each([metrics.PearsonCorrelation(), metrics.ConcordanceCorrelation()], "reals", "logits", "by_row"),
    *each([metrics.PearsonCorrelation(axis=1), metrics.ConcordanceCorrelation(axis=1)], "chance_grid", "logit_grid"),
    *each([metrics.Hinge(), metrics.SquaredHinge(), metrics.CategoricalHinge()], "one_hot", "logits"),
    *each([metrics.KLDivergence(), metrics.Poisson()], "edges", "chances"),
    *each([metrics.BinaryCrossentropy(), metrics.CategoricalCrossentropy()], "one_hot", "chances"),
    case(metrics.BinaryCrossentropy(from_logits=True, label_smoothing=0.1), "tags", "logits"),
    case(metrics.CategoricalCrossentropy(from_logits=True, label_smoothing=0.1, axis=1), "one_hot_grid", "logit_grid"),
    case(metrics.SparseCategoricalCrossentropy(), "classes", "chances"),
    *plain_and_weighted(
        [metrics.SparseCategoricalCrossentropy(from_logits=True, ignore_class=255)],
        "gappy_grid",
        "logit_grid",
        "by_step",
    ),
    case(HammingLoss("multiclass"), "one_hot", "logits"),
    case(HammingLoss("multilabel", threshold=0.6), "tags", "chances", "by_row"),
    *plain_and_weighted([metrics.TruePositives(), metrics.FalsePositives(0.3)], "tags", "edges"),
    *each([metrics.TrueNegatives([0.7, 0.2]), metrics.FalseNegatives([0.0, 0.5, 1.0])], "tags", "edges", "by_element"),
    *plain_and_weighted([metrics.Precision(), metrics.Recall()], "bits", "column"),
    *each(
        [metrics.Precision([0.2, 0.6]), metrics.Recall(top_k=2), metrics.Recall(0.7, 1)], "tags", "chances", "scalar"
    ),
    *each([metrics.Precision(top_k=2, class_id=1), metrics.Recall(class_id=3)], "tags", "logits", "by_row"),
    case(metrics.Precision(0.3), "one_hot_grid", "chance_grid", "by_step"),
    *plain_and_weighted([metrics.PrecisionAtRecall(0.7), metrics.RecallAtPrecision(0.8, 30, 2)], "tags", "chances"),
    *each([metrics.SensitivityAtSpecificity(0.4, n) for n in (1, 2, 11)], "tags", "edges"),
    case(metrics.SpecificityAtSensitivity(0.6), "tags", "chances", "by_element"),
    *each(
        [metrics.AUC(20, c, s) for c in ("ROC", "PR", "PRGAIN") for s in ("interpolation", "minoring", "majoring")],
        "tags",
        "chances",
    ),
    *plain_and_weighted([metrics.AUC()], "bits", "column"),
    *each([metrics.AUC(11), metrics.AUC(thresholds=[0.7, 0.2, 0.3])], "tags", "edges"),
    case(metrics.AUC(from_logits=True, label_weights=[1, 2, 0, 4]), "tags", "logits", "by_row"),
    case(metrics.AUC(multi_label=True), "tags", "chances", "by_row"),
    case(metrics.AUC(curve="PR", multi_label=True, num_labels=4, label_weights=[1, 2, 0, 4]), "tags", "chances"),
    case(metrics.AUC(thresholds=[0.4, 0.6], multi_label=True), "tags", "chances"),
    *each([metrics.F1Score(average) for average in (None, "micro", "macro", "weighted")], "one_hot", "chances"),
    *plain_and_weighted([metrics.FBetaScore(), metrics.FBetaScore("weighted", 2.0, 0.4)], "tags", "chances"),
    *plain_and_weighted([metrics.R2Score(), metrics.R2Score(None)], "reals", "logits"),
    *each([metrics.R2Score("variance_weighted_average", 3), metrics.R2Score(num_regressors=40)], "reals", "logits"),
    case(metrics.R2Score(), "bits", "column"),
    *plain_and_weighted([metrics.IoU(4, [0, 2]), metrics.MeanIoU(6)], "classes", "guesses", "whole_by_row"),
    case(metrics.MeanIoU(4, dtype="float32", ignore_class=1), "gappy_grid", "guess_grid", "by_step"),
    case(metrics.IoU(4, [1], sparse_y_pred=False), "class_grid", "logit_grid"),
    *each([metrics.OneHotIoU(4, [1, 3]), metrics.OneHotMeanIoU(4, ignore_class=0)], "one_hot_grid", "logit_grid"),
    case(metrics.OneHotMeanIoU(4, sparse_y_pred=True), "one_hot", "guesses"),
    *each([metrics.BinaryIoU(), metrics.BinaryIoU([1], 0.3)], "tags", "edges"),
    *each([*SHORT_NAMES, "auc", "Precision", "f1_score", "root_mean_squared_error", "accuracy"], "one_hot", "chances"),
    case("accuracy", "classes", "logits"),
    case("acc", "class_column", "logits"),
    case("accuracy", "bits", "column"),
    *each([metrics.mean_absolute_error, metrics.mean_absolute_percentage_error], "reals", "logits"),
    *each([losses.cosine_similarity, metrics.huber, metrics.pearson_correlation], "reals", "logits"),
    *each(
        [metrics.binary_accuracy, metrics.categorical_accuracy, metrics.categorical_crossentropy], "one_hot", "chances"
    ),
    *each([metrics.sparse_categorical_accuracy, metrics.sparse_categorical_crossentropy], "classes", "chances"),
    case(metrics.MeanMetricWrapper(metrics.top_k_categorical_accuracy, "top_2", k=2), "one_hot", "logits"),
    case(metrics.MeanMetricWrapper(losses.huber, "wrapped", delta=0.3), "reals", "logits", "by_row"),
    case(metrics.MeanMetricWrapper(losses.LogCosh(), "wrapped"), "reals", "logits"),
]


def label(subject):
    return subject if isinstance(subject, str) else getattr(subject, "__name__", type(subject).__name__)


CASES = {
    f"{kind}-{label(given.subject)}-{i}": (kind, given)
    for kind, cases in {"loss": LOSSES, "metric": METRICS}.items()
    for i, given in enumerate(cases)
}


def serialized(subject):
    saved = keras.saving.serialize_keras_object(subject)
    if label(subject) in ADDONS:
        del saved["module"]  # As Keras 2, which they are for.
    return saved


@pytest.fixture(scope="module")
def ours(run_cpp, tmp_path_factory):
    folder = tmp_path_factory.mktemp("objectives")
    cases = {
        key: {"kind": kind, "saved": serialized(given.subject), "inputs": given.inputs, "activation": given.activation}
        for key, (kind, given) in CASES.items()
    }
    (folder / "cases.json").write_text(json.dumps(cases))
    np.savez(folder / "arrays.npz", **ARRAYS)
    run_cpp("keras_objectives", folder)
    return json.loads((folder / "answers.json").read_text()), dict(np.load(folder / "results.npz"))


def tensors(given, rows=slice(None)):
    arrays = {role: ARRAYS[name] for role, name in given.inputs.items()}
    return {role: tf.constant(array[rows] if array.ndim else array) for role, array in arrays.items()}


def masked(y_pred, inputs):
    set_keras_mask(y_pred, inputs.get("mask"))
    return y_pred


def run_loss(loss, given):
    inputs = tensors(given)
    with tf.GradientTape() as tape:
        tape.watch(inputs["y_pred"])
        y_pred = masked(keras.activations.get(given.activation)(inputs["y_pred"]), inputs)
        value = loss(inputs["y_true"], y_pred, inputs.get("weights"))
    return [value, tape.gradient(value, inputs["y_pred"])]


def run_metric(metric, given):
    def update(rows):
        inputs = tensors(given, rows)
        labels = [inputs["y_true"]] if "y_true" in inputs else []
        return metric(*labels, masked(inputs["y_pred"], inputs), sample_weight=inputs.get("weights")).numpy()

    metric.reset_state()
    results = [update(slice(7)), update(slice(7, None))]
    metric.reset_state()
    return [*results, update(slice(7, None)), *(variable.numpy() for variable in metric.variables)]


def options(subject):
    """Its config, where a list of one number is that number, and no reduction is spelt one way."""
    config = json.loads(json.dumps(keras.saving.serialize_keras_object(subject)))["config"]
    config = {key: value[0] if isinstance(value, list) and len(value) == 1 else value for key, value in config.items()}
    return config | {"reduction": config.get("reduction") or "none"}


@pytest.mark.parametrize("key", CASES)
def test_agrees_with_keras(ours, key):
    (answers, results), (kind, given) = ours, CASES[key]
    assert "error" not in answers[key], answers[key]["error"]
    resolve, run = (get_loss, run_loss) if kind == "loss" else (get_metric, run_metric)
    theirs = given.subject
    if not isinstance(theirs, losses.Loss | metrics.Metric):
        theirs = resolve(theirs, ARRAYS[given.inputs["y_true"]], ARRAYS[given.inputs["y_pred"]])
    if given.subject != "MeanSquaredError":  # Python names that one as it names its function.
        assert answers[key]["name"] == theirs.name

    expected = [np.asarray(value) for value in run(theirs, given)]
    for way in WAYS:
        assert f"{key}.{way}.{len(expected)}" not in results
        for i, value in enumerate(expected):
            actual = results[f"{key}.{way}.{i}"]
            assert actual.shape == value.shape
            assert actual.dtype == value.dtype or value.dtype.kind == "i"
            assert np.isfinite(value).all()
            np.testing.assert_allclose(actual, value, rtol=2e-5, atol=2e-6 * np.abs(value).max(), err_msg=f"{way} {i}")

    if "saved" not in answers[key]:
        return
    if label(theirs) in ADDONS:
        again = type(theirs).from_config(answers[key]["saved"]["config"])
    else:
        again = keras.saving.deserialize_keras_object(answers[key]["saved"])
    if theirs is given.subject and type(theirs) is not LossFunctionWrapper:
        assert type(again) is type(theirs)
        assert options(again) == options(theirs)
    else:
        np.testing.assert_allclose(run(again, given)[0], expected[0], rtol=1e-6)


def test_every_class_of_keras_has_a_case():
    tested = {type(given.subject) for _, given in CASES.values()}
    for module, base in ((losses, losses.Loss), (metrics, metrics.Metric)):
        classes = {value for value in vars(module).values() if isinstance(value, type) and issubclass(value, base)}
        assert classes - tested == {base}
