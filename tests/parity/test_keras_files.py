"""Whole models between Python and C++: `.keras`, Keras 2's `.h5`, SavedModels, and the commands on them."""

import functools
import json
import shutil
import signal
import subprocess
import zipfile
from pathlib import Path

import h5py
import keras
import keras_networks
import numpy as np
import pytest
import tensorflow as tf
import tf_keras
from cli_harness import fails, launch, run, saved, tfcpp
from keras import layers
from locations import PROGRAMS, SHARED_MODELS
from loopback import serving

pytestmark = [pytest.mark.usefixtures("in_empty_folder"), pytest.mark.filterwarnings("ignore")]
old = tf_keras.layers
RNG = np.random.default_rng(0)
X, TARGET = RNG.normal(size=(8, 4)).astype("float32"), RNG.normal(size=(8, 1)).astype("float32")
STEPS = RNG.normal(size=(3, 5, 4)).astype("float32")
XCEPTION = SHARED_MODELS / "mini_xception.hdf5"


@pytest.fixture
def cpp(run_cpp):
    def scenario(*args):
        assert run_cpp("keras_files", *args) == ""

    return scenario


def close(actual, expected, tolerance=1e-5):
    assert np.shape(actual) == np.shape(expected)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance * max(1, np.abs(expected).max()))


def predict(file, x):
    return list(run(file, "--input", saved("x.npy", x)).values())


def randomized(model):
    for weight in model.weights:
        low = 0.5 if "variance" in weight.name else -0.5
        weight.assign(RNG.uniform(low, low + 1, weight.shape))
    return model


def stack(library=keras, outputs=1):
    inner = [library.layers.Dense(3, "tanh", name="first"), library.layers.Dense(outputs, name="last")]
    return randomized(library.Sequential([library.Input((4,)), *inner]))


def assert_same_state(actual, expected):
    for ours, theirs in zip(actual, expected, strict=True):
        np.testing.assert_array_equal(np.array(ours.numpy()), np.array(theirs.numpy()), strict=True)


def edit_archive(file, member, change):
    """Leaves the archive unzipped, in the folder that it returns."""
    with zipfile.ZipFile(file) as archive:
        archive.extractall("unzipped")
    change(Path("unzipped") / member)
    return "unzipped"


@pytest.mark.parametrize("file", keras_networks.FILES)
def test_applications(file):
    folder = keras_networks.network(file)
    batch = np.load(folder / "batch.npz")
    assert np.ptp(batch["y"], axis=0).max() > 1e-2 * np.abs(batch["y"]).max()
    close(predict(folder / file, batch["x"])[0], batch["y"], 1e-4)


@pytest.mark.skipif(not XCEPTION.exists(), reason="../shared/models is absent")
def test_mini_xception(cpp):
    x = RNG.uniform(-1, 1, (3, 64, 64, 1)).astype("float32")
    expected = tf_keras.models.load_model(XCEPTION, compile=False)(x)
    close(predict(XCEPTION, x)[0], expected, 1e-4)
    cpp("again", XCEPTION)
    again = keras.models.load_model("again.keras")
    close(again(x), expected, 1e-4)
    assert (float(again.optimizer.learning_rate), again.optimizer.epsilon) == (pytest.approx(1e-4), 1e-8)


def train(file, *options):
    data = ["--x", saved("x.npy", X), "--y", saved("y.npy", TARGET), "--batch-size", 4, "--no-shuffle"]
    assert "loss" in tfcpp("train", file, *data, *options, "--output", "trained.keras")
    return keras.saving.load_model("trained.keras")


def fit(model, **options):
    model.fit(X, TARGET, batch_size=4, shuffle=False, verbose=0, **options)


OPTIMIZERS = {
    "schedule": lambda: keras.optimizers.AdamW(keras.optimizers.schedules.CosineDecay(0.1, 10), clipnorm=1),
    "loss_scale": lambda: keras.optimizers.LossScaleOptimizer(keras.optimizers.Adam(0.1)),
}


@pytest.mark.parametrize(("optimizer", "started"), [("schedule", True), ("schedule", False), ("loss_scale", True)])
def test_training_resumes(cpp, optimizer, started):
    model = stack()
    model.compile(OPTIMIZERS[optimizer](), keras.losses.LogCosh("sum"), metrics=["mae"])
    if started:
        fit(model)
    model.save("model.keras")
    if started:
        cpp("again", "model.keras")
        assert_same_state(keras.saving.load_model("again.keras").optimizer.variables, model.optimizer.variables)
    trained = train("model.keras", "--epochs", 2, "--validation-split", 0.25)
    fit(model, epochs=2, validation_split=0.25)
    close(trained(X), model(X))
    assert int(trained.optimizer.iterations) == int(model.optimizer.iterations)


def test_two_ranks_train_as_python_does_with_the_doubled_batch():
    model = stack()
    model.compile(keras.optimizers.SGD(0.05), "mse")
    model.save("model.keras")
    launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1", "--mca", "btl", "self,sm"]
    data = ["--x", saved("x.npy", X), "--y", saved("y.npy", TARGET), "--batch-size", "2", "--no-shuffle"]
    command = [PROGRAMS / "tfcpp", "train", "model.keras", *data, "--epochs", "5"]
    subprocess.run([*launcher, "-n", "2", *command, "--output", "trained.keras"], check=True, timeout=120)
    model.fit(X, TARGET, batch_size=4, epochs=5, shuffle=False, verbose=0)
    close(keras.saving.load_model("trained.keras")(X), model(X))


SQUARING = ["Adadelta", "Adafactor", "Adagrad", "Adam", "Adamax", "Ftrl", "Lamb", "Muon", "Nadam", "RMSprop"]
AROUND = [{"clipnorm": 0.05}, {"global_clipnorm": 0.05}, {"clipvalue": 0.01}, {"gradient_accumulation_steps": 2}]


@pytest.mark.parametrize(
    ("name", "options"),
    [(name, {}) for name in [*SQUARING, "Lion", "ScheduleFreeAdamW", "SGD"]] + [("Adam", each) for each in AROUND],
)
def test_repeated_words_train_an_embedding_as_in_python(name, options):
    keras.utils.set_random_seed(0)
    words = RNG.integers(0, 5, (8, 6), dtype="int32")
    body = [layers.Embedding(7, 3), layers.Flatten(), layers.Dense(1)]
    model = keras.Sequential([keras.Input((6,), dtype="int32"), *body])
    model.compile(getattr(keras.optimizers, name)(0.5 if name == "Adadelta" else 0.05, **options), "mse")
    model.optimizer.build(model.trainable_variables)  # Built by Python's fit, ScheduleFreeAdamW starts from zeros.
    model.save("model.keras")
    data = ["--x", saved("x.npy", words), "--y", saved("y.npy", TARGET), "--batch-size", 4, "--no-shuffle"]
    tfcpp("train", "model.keras", *data, "--epochs", 2, "--output", "trained.keras")
    model.fit(words, TARGET, batch_size=4, epochs=2, shuffle=False, verbose=0)
    close(keras.saving.load_model("trained.keras").get_weights()[0], model.get_weights()[0])


@pytest.mark.parametrize("interrupt", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_train_saves_what_it_has(interrupt):
    model = stack()
    model.compile("adam", "mse")
    model.save("model.keras")
    data = ["--x", saved("x.npy", X), "--y", saved("y.npy", TARGET), "--epochs", "1000000"]
    command = [PROGRAMS / "tfcpp", "train", "model.keras", *data, "--output", "out.keras"]
    restore = functools.partial(signal.signal, interrupt, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=restore) as training:
        training.stdout.readline()
        training.send_signal(interrupt)
        assert b"saved in 'out.keras'" in training.communicate()[1]
    assert training.returncode == -interrupt
    assert 0 < int(keras.saving.load_model("out.keras").optimizer.iterations) < 1000000


def test_train_takes_another_optimizer_or_loss():
    model = stack()
    model.save("model.keras")
    data = ["--x", saved("x.npy", X), "--y", saved("y.npy", TARGET)]
    fails("--optimizer and --loss", "train", "model.keras", *data, "--output", "out.keras")
    fails("absent/out.keras", "train", "model.keras", *data, "--output", "absent/out.keras")
    assert launch("train", "model.keras", *data, "--output", "out.h5").returncode == 2
    train("model.keras", "--optimizer", "adam", "--loss", "mse")
    model.compile("adam", "mse")
    fit(model)
    model.compile(model.optimizer, "mae")
    fit(model)
    close(train("trained.keras", "--loss", "mae")(X), model(X))


def test_train_keeps_the_metrics_and_loss_weights_that_it_can_read():
    model = stack()
    model.compile("sgd", "mae", loss_weights=[2.0], metrics=["mape"])
    model.save("model.keras")
    both = ["--optimizer", "adam", "--loss", "mse"]
    trained = train("model.keras", *both)
    logs = trained.evaluate(X, TARGET, verbose=0, return_dict=True)
    assert len(logs) == 2
    close(logs["loss"], 2 * np.mean((np.asarray(trained(X)) - TARGET) ** 2))

    def own_loss(y_true, y_pred):
        return y_true - y_pred

    model.compile("sgd", own_loss)
    model.save("model.keras")
    result = launch("train", "model.keras", "--x", "x.npy", "--y", "y.npy", *both, "--output", "out.keras")
    assert result.returncode == 0
    assert "dropped" in result.stderr


def test_convert_loads_op_libraries():
    stack().save("model.keras")
    result = launch("convert", "model.keras", "out.keras", "--op-library", "absent.so")
    assert result.returncode == 1
    assert "absent.so" in result.stderr


OLD_OPTIMIZERS = {
    "adam_decay": lambda: tf_keras.optimizers.legacy.Adam(0.1, decay=0.5, epsilon=1e-9),
    "sgd_decay": lambda: tf_keras.optimizers.legacy.SGD(0.1, 0.9, decay=0.5),
    "rmsprop": lambda: tf_keras.optimizers.RMSprop(0.01),
    "adam": lambda: tf_keras.optimizers.Adam(0.1),
    "sgd": lambda: tf_keras.optimizers.SGD(0.1),
}


@pytest.mark.parametrize("optimizer", OLD_OPTIMIZERS)
def test_keras_2_training_resumes(optimizer):
    model = stack(tf_keras)
    metrics = ["mae", tf_keras.metrics.RootMeanSquaredError()]
    model.compile(OLD_OPTIMIZERS[optimizer](), tf_keras.losses.MeanSquaredError(), metrics)
    fit(model)
    model.save("model.h5")
    with h5py.File("model.h5", "a") as file:
        if "decay" in optimizer:
            file.attrs["training_config"] = file.attrs["training_config"].replace("learning_rate", "lr")
    fit(model)
    close(train("model.h5")(X), model(X))


def old_nested(x):
    inner_input = tf_keras.Input((5, 4))
    normalized = old.BatchNormalization()(old.Dense(4)(inner_input))
    inner = tf_keras.Model(inner_input, [old.Dense(4)(normalized), old.Dense(4, trainable=False)(inner_input)])
    frozen = tf_keras.Sequential([old.BatchNormalization(), old.Dense(4, name="scope/dense")])
    frozen.trainable = False
    first, second = inner(frozen(x))
    return [*inner(frozen(first)), old.Add()([first, second])]


def old_recurrent(x):
    sequence, *state = old.LSTM(3, recurrent_activation="hard_sigmoid", return_sequences=True, return_state=True)(x)
    both = old.Bidirectional(old.GRU(2, reset_after=False, return_sequences=True))(old.Masking()(x))
    cells = old.RNN([old.SimpleRNNCell(2), old.GRUCell(2)])
    return [old.LSTM(3)(sequence, initial_state=state), cells(both), old.TimeDistributed(old.Dense(2))(x)]


def old_layers(x):
    attended = old.LayerNormalization()(old.MultiHeadAttention(2, 3)(x, x * 2, use_causal_mask=True))
    h = old.LeakyReLU(0.1)(old.SeparableConv1D(3, 2)(attended))
    h = old.PReLU()(old.Conv1DTranspose(2, 2)(old.ThresholdedReLU(0.1)(old.SpatialDropout1D(0.1)(h))))
    return [h, old.Embedding(2, 3, input_length=5)(tf.cast(x[..., 0] > 0, tf.int32))]


def old_ops(x):
    scores = tf.nn.softmax(tf.matmul(x, x, transpose_b=True) / 2)
    first, second = tf.split(1 - x, [1, 3], axis=-1)
    joined = tf.concat([tf.nn.gelu(second), tf.reduce_mean(scores, -1, keepdims=True), first**2], 2)
    raw = tf.compat.v1.NodeDef(name="mean", op="Mean", input=["x", "axis"])
    raw.attr["keep_dims"].b = True
    mean = tf_keras.src.engine.base_layer.TensorFlowOpLayer(
        raw.SerializeToString(), "mean", {1: np.array([1], "int32")}
    )
    return [
        tf.reshape(tf.transpose(joined, [0, 2, 1]), [tf.shape(x)[0], -1]),
        tf.math.l2_normalize(tf.clip_by_value(x[:, 1::2, None, -1], -1, 1), 1),
        tf.stack([tf.pad(x, [[0, 0], [1, 0], [0, 0]])] * 2, 1),
        mean([x]),
    ]


@pytest.mark.parametrize("connect", [old_nested, old_recurrent, old_layers, old_ops])
def test_keras_2_graphs(connect):
    x = tf_keras.Input((5, 4))
    model = randomized(tf_keras.Model(x, connect(x)))
    model.save("model.h5")
    for ours, theirs in zip(predict("model.h5", STEPS), model.predict(STEPS, verbose=0), strict=True):
        close(ours, theirs)


def test_keras_2_0_spells_a_stack_as_a_list():
    model = randomized(tf_keras.Sequential([old.GRU(2, reset_after=False, input_shape=(5, 4)), old.Dense(2)]))
    model.save("model.h5")
    model.save("model.keras")
    with h5py.File("model.h5", "a") as file:
        config = json.loads(file.attrs["model_config"])["config"]["layers"][1:]
        del config[0]["config"]["reset_after"]
        config[1]["config"]["kernel_initializer"]["config"]["dtype"] = "float32"
        file.attrs["model_config"] = json.dumps({"class_name": "Sequential", "config": config})
    close(predict("model.h5", STEPS)[0], model(STEPS))
    close(predict("model.keras", STEPS)[0], model(STEPS))


def test_keras_3_h5():
    x = keras.Input((4,))
    model = keras.Model(x, stack()(x + layers.BatchNormalization()(x)[:, ::-1]))
    model.compile("adam", "mse")
    fit(model)
    model.save("model.h5")
    fit(model)
    close(train("model.h5")(X), model(X))


def test_load_weights(cpp, run_cpp):
    stack().save("model.keras")
    new, earlier = stack(), stack(tf_keras)
    new.save("new.keras")
    earlier.save("whole.h5")
    earlier.save_weights("weights.h5")
    for file, source in ("new.keras", new), ("whole.h5", earlier), ("weights.h5", earlier):
        cpp("load_weights", "model.keras", file)
        assert_same_state(keras.saving.load_model("again.keras").weights, source.weights)

    wider = stack(outputs=2)
    wider.save("wider.keras")
    assert "layer 'last'" in run_cpp("keras_files", "load_weights", "wider.keras", "weights.h5")
    cpp("load_weights", "wider.keras", "new.keras", "skip_mismatch")
    assert_same_state(keras.saving.load_model("again.keras").weights, new.weights[:2] + wider.weights[2:])
    longer = randomized(keras.Sequential([keras.Input((3,)), layers.Dense(3), layers.Dense(1, name="last")]))
    longer.save("longer.keras")
    cpp("load_weights", "longer.keras", "weights.h5", "skip_mismatch", "by_name")
    assert_same_state(keras.saving.load_model("again.keras").weights, longer.weights[:2] + earlier.weights[2:])


@keras.saving.register_keras_serializable("tests")
class Gain(layers.Layer):
    def build(self, shape):
        self.gain = self.add_weight((shape[-1],))
        for dtype in "bool", "float16", "bfloat16", "int8", "uint8":
            self.add_weight((2,), "zeros", dtype, trainable=False).assign(np.array([0, 101.5]).astype(dtype))

    def call(self, x):
        return x * self.gain


@keras.saving.register_keras_serializable("tests")
class Net(keras.Model):
    def __init__(self, **options):
        super().__init__(**options)
        self.scale, self.head = Gain(), layers.Dense(2)

    def call(self, x):
        return self.head(self.scale(x))


def test_subclasses(cpp):
    model = Net()
    model.save("unbuilt.keras")
    cpp("again", "unbuilt.keras")
    assert not keras.saving.load_model("again.keras").built
    expected = model(X)
    model.save("model.keras")
    fails(r'register_class.*"tests>Net"', "run", "model.keras", "--input", saved("x.npy", X))
    cpp("again", "model.keras")
    close(np.load("y.npy"), expected)
    assert_same_state(keras.saving.load_model("again.keras").weights, model.weights)


@pytest.mark.parametrize(("library", "file"), [(keras, "model.keras"), (tf_keras, "model.h5")])
def test_lambdas_are_never_run(cpp, library, file):
    x = library.Input((4,))
    doubled = library.layers.Lambda(lambda x: x * 2, name="twice")(x)
    mix = library.layers.Lambda(lambda x, share: x[0] + x[1] * share, (4,), arguments={"share": 0.25}, name="mix")
    library.Model(x, mix([x, doubled])).save(file)
    fails(r'Lambda \'twice\'.*register_lambda\("twice"', "run", file, "--input", saved("x.npy", X))
    cpp("again", file)
    close(np.load("y.npy"), X * 1.5)


def test_operations_made_in_cpp(cpp):
    x = RNG.normal(size=(3, 4, 6)).astype("float32")
    saved("x.npy", x)
    cpp("operations")
    close(np.load("y.npy"), keras.saving.load_model("again.keras", {"twice": lambda t: t * 2})(x))


def test_a_layer_in_two_inner_models_stays_one(cpp):
    x, dense = keras.Input((4,)), layers.Dense(4)
    model = keras.Model(x, keras.Sequential([dense, layers.Dense(1)])(keras.Sequential([dense])(x)))
    model.save("model.keras")
    saved("x.npy", X)
    cpp("again", "model.keras")
    close(np.load("y.npy"), model(X))
    assert_same_state(keras.saving.load_model("again.keras").weights, model.weights)


def test_names_decide_among_layers_of_a_class():
    x = keras.Input((4,))
    model = randomized(keras.Model(x, layers.Dense(4)(layers.Dense(4)(layers.Dense(4)(x)))))
    model.save("model.keras")

    def rotate(path):
        with h5py.File(path, "a") as file:
            for source, target in ("", "_3"), ("_1", ""), ("_2", "_1"), ("_3", "_2"):
                file.move(f"layers/dense{source}", f"layers/dense{target}")

    close(predict(edit_archive("model.keras", "model.weights.h5", rotate), X)[0], model(X))


@pytest.mark.parametrize("way", ["link", "storage"])
def test_no_other_file_is_read(way):
    stack().save("model.keras")
    np.zeros(3, "float32").tofile("other.bin")

    def redirect(path):
        shutil.copy(path, "other.h5")
        with h5py.File(path, "a") as file:
            del file["layers/dense/vars/1"]
            if way == "link":
                file["layers/dense/vars/1"] = h5py.ExternalLink("other.h5", "layers/dense/vars/1")
            else:
                file.create_dataset("layers/dense/vars/1", (3,), "float32", external="other.bin")

    fails("(a link|another file)", "show", edit_archive("model.keras", "model.weights.h5", redirect))


def test_export():
    a, b = keras.Input((4,), name="z"), keras.Input((1,), name="a")
    outputs = [layers.BatchNormalization()(a), layers.Dense(2, trainable=False)(layers.Dropout(0.5)(b))]
    for name, pack in ("list", list), ("dict", lambda pair: dict(zip("za", pair, strict=True))):
        model = randomized(keras.Model(pack([a, b]), pack(outputs)))
        model.save("model.keras")
        tfcpp("convert", "model.keras", name)
        loaded, expected = tf.saved_model.load(name), model(pack([X, TARGET]))
        tf.nest.map_structure(close, loaded.serve(pack([X, TARGET])), expected, check_types=False)
        keyed = expected if name == "dict" else {"output_0": expected[0], "output_1": expected[1]}
        tf.nest.map_structure(close, loaded.signatures["serving_default"](z=X, a=TARGET), keyed)
        ours = run("model.keras", "--input", f"z={saved('z.npy', X)}", f"a={saved('a.npy', TARGET)}")
        tf.nest.map_structure(close, ours, keyed)
        assert (len(loaded.variables), len(loaded.trainable_variables)) == (6, 2)


def test_export_of_text_and_of_a_stateful_model():
    text = keras.Input((), dtype="string")
    tokens = layers.TextVectorization(vocabulary=["a", "b"], output_sequence_length=3)(text)
    reader = keras.Model(text, layers.GRU(2)(layers.Embedding(4, 2, mask_zero=True)(tokens)))
    stateful = keras.Sequential([keras.Input((5, 4), 3), layers.SimpleRNN(2, stateful=True)])
    for name, model, x in ("reader", reader, tf.constant(["b a", "c"])), ("stateful", stateful, STEPS):
        model.save("model.keras")
        tfcpp("convert", "model.keras", name)
        loaded = tf.saved_model.load(name)
        for _ in range(2):
            close(loaded.serve(x), model(x))


def test_every_command_takes_a_keras_file():
    model = stack(tf_keras)
    model.save("model.h5")
    shown = json.loads(tfcpp("show", "model.h5", "--json"))
    assert (shown["format"], shown["parameters"]) == ("Keras model", model.count_params())
    assert json.loads(tfcpp("bench", "model.h5", "--calls", 2, "--json"))["calls"] == 2
    tfcpp("plot", "model.h5", "out.svg")
    assert "MatMul" in Path("out.svg").read_text()
    for output in "frozen.pb", "model.keras", "folder":
        tfcpp("convert", "model.h5", output)
        close(predict(output, X)[0], model(X))
    model.save_weights("weights.h5")
    fails("load_weights", "show", "weights.h5")


def base_and_model(library):
    parts = [
        library.layers.Dense(3, kernel_regularizer="l2"),
        library.layers.BatchNormalization(momentum=0.5, name="output_0"),
    ]
    base = randomized(library.Sequential([library.Input((4,)), *parts]))
    model = library.Sequential([library.Input((4,)), base, library.layers.Dense(1, kernel_initializer="ones")])
    saved("x.npy", X)
    saved("target.npy", TARGET)
    return base, model


def assert_fine_tuned(model):
    close(np.load("before.npy"), model(X))
    model.compile("sgd", "mse")
    model.fit(X, TARGET, shuffle=False, verbose=0)
    close(np.load("y.npy"), model(X))


def test_tfsm_layer(cpp, run_cpp):
    """keras.layers.TFSMLayer, on what keras.Model.export and an ExportArchive write."""
    base, model = base_and_model(keras)
    base.layers[0].kernel.regularizer = None
    archive = keras.export.ExportArchive()
    archive.track(base)
    for name, training in ("serve", False), ("learn", True):
        archive.add_endpoint(name, lambda x, training=training: base(x, training=training), [tf.TensorSpec((None, 4))])
    archive.write_out("base", verbose=False)
    assert "It has: learn, serve, serving_default" in run_cpp("keras_files", "tfsm", "base", "absent", "learn")
    cpp("tfsm", "base", "serve", "learn")
    assert_fine_tuned(model)
    fails("safe_mode", "show", "again.keras")
    cpp("again", "again.keras")
    close(np.load("y.npy"), model(X))


def test_hub_keras_layer(cpp, monkeypatch):
    """hub.KerasLayer."""
    monkeypatch.setenv("KERAS_HOME", "home")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    base, model = base_and_model(tf_keras)
    base.save("base")
    shutil.make_archive("flat", "gztar", "base")
    shutil.make_archive("with folder", "zip", ".", "base")
    start = model.get_weights()
    for arguments in ("hub", "base", "trainable"), ("hub", "with folder.zip"), ("hub_signature", "base"):
        model.set_weights(start)
        base.trainable = len(arguments) > 2
        cpp(*arguments)
        assert_fine_tuned(model)
        base.trainable = True
    with serving() as server:
        server.files["flat.tar.gz"] = Path("flat.tar.gz").read_bytes()
        for _ in "downloaded", "cached":
            cpp("hub", server.url + "flat.tar.gz")
            close(np.load("y.npy"), model(X))
            server.files.clear()
