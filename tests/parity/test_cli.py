"""The tfcpp program, as a user runs it, on models and files that Python made."""

import itertools
import json
import re
import struct
import zlib
from pathlib import Path
from xml.etree import ElementTree

import keras
import numpy as np
import pytest
import tensorflow as tf
from cli_harness import NO_LIBTENSORFLOW, fails, launch, run, saved, tfcpp
from locations import SHARED_MODELS

ODD_KEY = '<b>&"é\x1b'
RNG = np.random.default_rng(0)
X = RNG.random((2, 8, 8, 3), dtype="float32")
PHOTO = RNG.integers(0, 256, (6, 10, 3), dtype="uint8")

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture(scope="module")
def net(tmp_path_factory):
    """A residual block with batch norm: its folder, and its output for X."""
    image = keras.Input((8, 8, 3), name="image")
    h = keras.layers.Conv2D(4, 3, activation="relu", bias_initializer="random_normal")(image)
    norm = keras.layers.BatchNormalization(moving_mean_initializer="random_normal")
    h = keras.layers.Add()([h, norm(keras.layers.Conv2D(4, 3, padding="same")(h))])
    model = keras.Model(image, keras.layers.Dense(5)(keras.layers.Flatten()(h)))
    folder = tmp_path_factory.mktemp("cli") / "net"
    model.export(str(folder), verbose=False)
    return folder, model(X).numpy()


ECHOES = {
    "float32": ([None], "float32"),
    "float64": ([None], "float64"),
    "int32": ([None], "int32"),
    "uint64": ([None], "uint64"),
    "text": ([None], "string"),
    "rgb": ([None, None, None, 3], "uint8"),
    "rgba": ([None, None, None, 4], "uint8"),
    "grey": ([None, 6, 10], "float32"),
    "planes": ([1, 3, 6, 10], "float32"),
    "unbatched": ([None, None, 3], "int32"),
    "small": ([None, 4, 5, 3], "float32"),
}


@pytest.fixture(scope="module")
def toolbox(tmp_path_factory):
    """A model with many signatures. Those of ECHOES return their input."""
    module = tf.Module()
    module.count = tf.Variable(0.0, name="count")
    module.table = tf.Variable(tf.eye(3))

    def signature(function, **specs):
        return tf.function(function).get_concrete_function(
            **{name: tf.TensorSpec(*spec, name=name) for name, spec in specs.items()}
        )

    signatures = {name: signature(lambda x: {"y": tf.identity(x)}, x=spec) for name, spec in ECHOES.items()}
    vector = ECHOES["float32"]
    signatures |= {
        "pair": signature(lambda a, b: {"sum": a + b, "difference": a - b}, a=vector, b=vector),
        "count": signature(lambda x: {ODD_KEY: module.count.assign_add(tf.reduce_sum(x))}, x=vector),
        "words": signature(
            lambda ids, text: {"rows": tf.gather(module.table, ids), "upper": tf.strings.upper(text)},
            ids=([None, None], "int64"),
            text=ECHOES["text"],
        ),
    }
    folder = tmp_path_factory.mktemp("cli") / "toolbox"
    tf.saved_model.save(module, str(folder), signatures)
    return folder


@pytest.fixture
def echo(toolbox):
    return lambda signature, file: run(toolbox, "--signature", signature, "--input", file)["y"]


@pytest.fixture
def frozen():
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder("float32", [None], name="in/x")
        tf.add(tf.multiply(x, 2.0, name="twice"), 1.0, name="y")
    Path("frozen.pb").write_bytes(graph.as_graph_def().SerializeToString())
    return "frozen.pb"


def test_show(net, toolbox):
    facts = json.loads(tfcpp("show", net[0], "--json", env=NO_LIBTENSORFLOW))
    assert "SavedModel" in facts["format"]
    assert facts["parameters"] == (27 + 1) * 4 + (36 + 1) * 4 + 4 * 4 + (144 + 1) * 5
    signature = facts["signatures"]["serving_default"]
    assert signature["inputs"] == {"image": {"dtype": "float32", "shape": [None, 8, 8, 3]}}
    assert signature["outputs"] == {"output_0": {"dtype": "float32", "shape": [None, 5]}}
    assert signature["native"]
    assert {"type": "Conv2D", "count": 2, "native": True} in signature["ops"]

    assert list(json.loads(tfcpp("show", toolbox, "--json"))["signatures"]["count"]["outputs"]) == [ODD_KEY]
    text = tfcpp("show", toolbox, env=NO_LIBTENSORFLOW)
    assert re.search(r"input +ids +int64 +\(None, None\)", text)
    assert re.search(r"need libtensorflow:\n.*StringUpper", text)
    assert "\x1b" not in text


def test_run_matches_python_without_libtensorflow(net):
    results = run(net[0], "--input", saved("x.npy", np.asfortranarray(X, ">f8")), env=NO_LIBTENSORFLOW)
    np.testing.assert_allclose(results["output_0"], net[1], atol=1e-5)


def test_run_in_bfloat16_is_close(net):
    results = run(net[0], "--input", saved("x.npy", X), "--precision", "bf16")
    np.testing.assert_allclose(results["output_0"], net[1], atol=2e-2)
    assert launch("run", net[0], "--input", "x.npy", "--precision", "f16").returncode == 2


def test_run_takes_inputs_by_key_and_prints(toolbox):
    a, b = saved("lr=0.1.npy", [5.0, 7.0]), saved("b.npy", [1.0, 2.0])
    np.savez_compressed("both.npz", a=[5.0, 7.0], b=[1.0, 2.0])
    np.savez("one.npz", [5.0, 7.0])
    pair = ["run", toolbox, "--signature", "pair", "--input"]
    for inputs in ([f"a={a}", f"b={b}"], [f"b={b}", "--input", "a=one.npz"], ["both.npz"], ["a=both.npz", f"b={b}"]):
        assert tfcpp(*pair, *inputs) == "difference: float32 (2,)\n[4. 5.]\nsum: float32 (2,)\n[6. 9.]\n"
    for unkeyed in (a, "one.npz"):
        assert run(toolbox, "--signature", "float32", "--input", unkeyed)["y"].tolist() == [5, 7]
    fails("KEY=.*a, b", *pair, b)
    fails("'c'.*a, b", *pair, f"c={b}")
    fails("'b'", *pair, f"a={b}")
    fails("'a'.*twice", *pair, "both.npz", f"a={b}")


def test_run_feeds_and_fetches_tensors(frozen, toolbox):
    x = saved("x=1.npy", [1.0, 2.0])
    for given in (x, f"in/x={x}", f"in/x:0={x}"):
        assert [value.tolist() for value in run(frozen, "--input", given).values()] == [[3, 5]]
        results = run(frozen, "--input", given, "--fetch", "twice:0", "--fetch", "y")
        assert {key: value.tolist() for key, value in results.items()} == {"twice:0": [2, 4], "y": [3, 5]}
    assert run(frozen, "--input", f"twice:0={x}", "--fetch", "y:0")["y:0"].tolist() == [2, 3]
    fails("absent", "run", frozen, "--input", x, "--fetch", "absent:0")
    fails("absent.*in/x", "run", frozen, "--input", f"absent:0={x}")
    fetch = "float32_x:0"
    assert run(toolbox, "--signature", "float32", "--input", f"x={x}", "--fetch", fetch)[fetch].tolist() == [1, 2]


def test_only_precision_is_converted(toolbox, echo):
    for dtype, array in [
        ("float32", np.array([0.1, np.inf, np.nan, 1e-60])),
        ("float64", np.array([0.5], "float16")),
        ("int32", np.array([-(2**31), 2**31 - 1])),
        ("int32", np.array([255], "uint8")),
    ]:
        np.testing.assert_array_equal(echo(dtype, saved("x.npy", array)), array.astype(dtype), strict=True)
    for dtype, array, cause in [
        ("int32", [1, 2**31], "2147483648.*int32"),
        ("uint64", [-1], "-1.*uint64"),
        ("float32", [1e300], r"1e\+300.*float32"),
        ("int32", [1.0], "float64.*int32"),
        ("float32", [1], "int64.*float32"),
        ("float32", [True], "bool.*float32"),
        ("text", [1.0], "float64.*string"),
    ]:
        fails(f"x.npy.*{cause}", "run", toolbox, "--signature", dtype, "--input", saved("x.npy", array))


def test_strings(echo):
    words = ["naïve", "", "日本語"]
    encoded = [word.encode() for word in words]
    assert echo("text", saved("x.npy", words)).tolist() == encoded
    assert echo("text", saved("x.npy", encoded)).tolist() == encoded


def written(name, content):
    Path(name).write_bytes(content)
    return name


def png(pixels):
    return tf.io.encode_png(pixels).numpy()


def bmp(rows, palette=b"", compression=0):
    height, width, channels = rows.shape
    pixels = b"".join(row.tobytes() + bytes(-row.size % 4) for row in rows[::-1, :, ::-1])
    start = 54 + len(palette)
    header = struct.pack(
        "<2sI4xIIiiHHI20x", b"BM", start + len(pixels), start, 40, width, height, 1, 8 * channels, compression
    )
    return header + palette + pixels


def exif(orientation, order):
    entries = struct.pack(f"{order}HHI4s", 0x10F, 2, 4, b"Cam") + struct.pack(
        f"{order}HHIH2x", 0x112, 3, 1, orientation
    )
    return {"<": b"II", ">": b"MM"}[order] + struct.pack(f"{order}HIH", 42, 8, 2) + entries + bytes(4)


def test_one_picture_in_many_files(echo):
    opaque = np.dstack([PHOTO, np.full(PHOTO.shape[:2], 255, "uint8")])
    palette = opaque.reshape(-1, 4)[:, [2, 1, 0, 3]].tobytes().ljust(1024, b"\0")
    indices = np.arange(60, dtype="uint8").reshape(6, 10, 1)
    for content in (png(PHOTO), png(opaque), png(PHOTO.astype("uint16") * 257), bmp(PHOTO), bmp(indices, palette)):
        np.testing.assert_array_equal(echo("rgb", written("photo.JPG", content)), PHOTO[None], strict=True)
    grey = PHOTO[..., :1]
    np.testing.assert_array_equal(echo("rgb", written("grey.png", png(grey)))[0], grey.repeat(3, 2))
    # Two frames of one pixel: red, then blue.
    frames = [b",\0\0\0\0\1\0\1\0\0\2\2" + code + b"\1\0" for code in (b"\x44", b"\x4c")]
    gif = b"GIF89a\1\0\1\0\x80\0\0\xff\0\0\0\0\xff" + b"".join(frames) + b";"
    assert echo("rgb", written("a.gif", gif)).tolist() == [[[[255, 0, 0]]]]


def test_a_picture_is_fitted_to_the_input(echo):
    file = written("photo.png", png(PHOTO))
    np.testing.assert_array_equal(echo("rgba", file)[0], np.dstack([PHOTO, np.full((6, 10), 255)]))
    np.testing.assert_allclose(echo("grey", file), (PHOTO @ [0.299, 0.587, 0.114])[None], atol=0.501)
    np.testing.assert_array_equal(echo("planes", file), PHOTO.transpose(2, 0, 1)[None].astype("float32"), strict=True)
    np.testing.assert_array_equal(echo("unbatched", file), PHOTO.astype("int32"), strict=True)
    np.testing.assert_allclose(echo("small", file), tf.image.resize(PHOTO[None], (4, 5)), atol=1e-4)
    assert echo("text", file).tolist() == [png(PHOTO)]


UPRIGHT = {
    1: lambda a: a,
    2: np.fliplr,
    3: lambda a: np.rot90(a, 2),
    4: np.flipud,
    5: lambda a: a.swapaxes(0, 1),
    6: lambda a: np.rot90(a, -1),
    7: lambda a: np.rot90(a, 2).swapaxes(0, 1),
    8: np.rot90,
}


@pytest.mark.parametrize("orientation", UPRIGHT)
def test_exif_orientation(echo, orientation):
    jpeg = tf.io.encode_jpeg(PHOTO, progressive=orientation > 4).numpy()
    segments = [b"http://ns.adobe.com/xap/1.0/\0<x/>", b"Exif\0\0" + exif(orientation, "<>"[orientation % 2])]
    tagged = (
        jpeg[:2] + b"".join(b"\xff\xe1" + struct.pack(">H", len(s) + 2) + s for s in segments) + jpeg[2:] + b"video"
    )
    expected = UPRIGHT[orientation](tf.io.decode_image(jpeg).numpy())
    np.testing.assert_array_equal(echo("rgb", written("photo.jpg", tagged))[0], expected)


def test_exif_orientation_in_png(echo):
    chunk = b"eXIf" + exif(6, ">")
    chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    tagged = png(PHOTO)[:33] + chunk + png(PHOTO)[33:]
    np.testing.assert_array_equal(echo("rgb", written("photo.png", tagged))[0], UPRIGHT[6](PHOTO))


def test_bad_input_gets_one_clear_line_and_keeps_the_old_output(net, toolbox):
    good = Path(saved("good.npy", X)).read_bytes()
    jpeg = tf.io.encode_jpeg(np.tile(PHOTO, (9, 9, 1))).numpy()
    written("out.npz", b"old")
    for file, cause in [
        (saved("unbatched.npy", X[0]), "batch"),
        (saved("narrow.npy", X[:, :4]), r"\(2, 4, 8, 3\)"),
        (saved("objects.npy", np.array([None])), "objects.npy"),
        ("absent.npy", "absent.npy.*No such file"),
        (".", "directory"),
        (written("empty.npy", b""), "empty.npy.*empty"),
        (written("short.npy", good[:-1]), "short.npy.*truncated"),
        (written("short.jpg", jpeg[: len(jpeg) // 2]), "short.jpg.*truncated"),
        (written("short.png", png(PHOTO)[:99]), "short.png.*truncated"),
        (written("packed.bmp", bmp(PHOTO[..., :1], bytes(1024), compression=1)), "packed.bmp.*uncompressed"),
        (written("phone.jpg", b"\0\0\0\x18ftypheic" + bytes(20)), "HEIC.*JPEG"),
        (written("table.csv", b"1,2\n"), r"table.csv.*\.npy"),
    ]:
        fails(cause, "run", net[0], "--input", file, "--output", "out.npz")
    assert Path("out.npz").read_bytes() == b"old"
    fails("image", "run", net[0])
    fails("absent/out.npz", "run", net[0], "--input", "good.npy", "--output", "absent/out.npz")
    fails("'absent'.*pair", "run", toolbox, "--signature", "absent")
    fails("image.*shape", "run", toolbox, "--signature", "float32", "--input", written("photo.png", png(PHOTO)))
    fails("libtensorflow", "run", net[0], "--input", "photo.png", env=NO_LIBTENSORFLOW)


@pytest.mark.parametrize("command", [["show"], ["run"], ["bench"], ["convert", "a.pb"], ["plot", "a.svg"]])
def test_bad_models_and_usage(command, net):
    name, *rest = command
    fails("absent", name, "absent", *rest)
    fails("short.pb", name, written("short.pb", (net[0] / "saved_model.pb").read_bytes()[:999]), *rest)
    for wrong in ([], [net[0], *rest, "--frobnicate"], [net[0], *rest, "extra"], [net[0], "--threads", "0"]):
        result = launch(name, *wrong)
        assert (result.returncode, result.stdout) == (2, "")
    assert "MODEL" in tfcpp(name, "--help")


def test_invalid_utf8_in_a_model_gets_one_line(frozen):
    fails("corrupt.pb", "show", written("corrupt.pb", Path(frozen).read_bytes().replace(b"dtype", b"dty\xff\xff")))


def test_show_needs_libtensorflow_only_to_fill_a_table():
    module = tf.Module()
    module.table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["cat"], [1]), -1)
    lookup = tf.function(module.table.lookup).get_concrete_function(tf.TensorSpec([None], tf.string))
    tf.saved_model.save(module, "words", lookup)
    assert "LookupTableFindV2" in tfcpp("show", "words")
    fails("HashTable.*needs libtensorflow", "show", "words", env=NO_LIBTENSORFLOW)


def test_bench(net, toolbox):
    report = json.loads(tfcpp("bench", net[0], "--json", "--threads", 1, "--calls", 7, "--profile"))
    assert min(report["load_ms"], report["first_call_ms"], report["median_ms"]) > 0
    assert report["median_ms"] <= report["p99_ms"]
    assert (report["threads"], report["calls"], report["inputs"]["image"]["shape"]) == (1, 7, [1, 8, 8, 3])
    events = json.loads(Path(report["trace"]).read_text())["traceEvents"]
    assert {event["name"] for event in events} == {step["name"] for step in report["steps"]}
    assert any("Conv2D" in event["name"] and event["ph"] == "X" for event in events)
    assert 0 < 10 * sum(step["ms"] for step in report["steps"]) <= sum(event["dur"] for event in events) / 1000 * 1.001

    text = tfcpp("bench", net[0], "--input", saved("x.npy", X), "--calls", 3, "--profile", "--trace", "mine.json")
    assert re.search(r"\(2, 8, 8, 3\).*Median +[\d.]+ ms.*%.*Conv2D.*mine.json", text, re.DOTALL)
    report = json.loads(tfcpp("bench", toolbox, "--signature", "words", "--json"))
    assert report["outputs"]["rows"]["shape"] == [1, 32, 3]
    assert report["calls"] >= 10


@pytest.mark.parametrize("file", ["frozen.pb", "new/frozen.pbtxt"])
def test_convert(net, file):
    from google.protobuf import text_format

    assert "output_0" in tfcpp("convert", net[0], file)
    graph_def, content = tf.compat.v1.GraphDef(), Path(file).read_bytes()
    text_format.Parse(content, graph_def) if file.endswith("txt") else graph_def.ParseFromString(content)
    (in_python,) = tf.function(lambda x: tf.import_graph_def(graph_def, {"image:0": x}, ["output_0:0"]))(X)
    (in_tfcpp,) = run(file, "--input", saved("x.npy", X)).values()
    np.testing.assert_allclose([in_python, in_tfcpp], [net[1], net[1]], atol=1e-5)


def test_convert_refuses_to_lose_anything(net, toolbox, frozen):
    fails("count", "convert", toolbox, "out.pb", "--signature", "count")
    fails("SavedModel", "convert", net[0], net[0] / "saved_model.pb")
    fails("model itself", "convert", frozen, f"./{frozen}")
    fails("frozen graph", "convert", net[0], "out.tflite")
    assert [path.name for path in Path().iterdir()] == [frozen]


def plot(*args):
    """The lines of text in each box, after a check that no two boxes overlap; and the number of links."""
    tfcpp("plot", args[0], "out.svg", *args[1:])
    drawing = ElementTree.parse("out.svg").find("{*}g")
    areas = []
    for box in drawing.findall("{*}g"):
        corner = np.array(re.findall(r"[-\d.]+", box.get("transform")), float)
        areas.append((corner, np.add(corner, [float(box.find("{*}rect").get(side)) for side in ("width", "height")])))
    assert not any((a[0] < b[1]).all() and (b[0] < a[1]).all() for a, b in itertools.combinations(areas, 2))
    boxes = [[line.text for line in box.findall("{*}text")] for box in drawing.findall("{*}g")]
    return boxes, len(drawing.findall("{*}path"))


def test_plot(net, toolbox):
    boxes, links = plot(net[0])
    assert [box[0] for box in boxes] == ["image", "Conv2D", "Conv2D", "AddV2", "Reshape", "MatMul", "output_0"]
    assert links == 7
    assert re.fullmatch(r"weights 3.3.3.4\|\w+ . Relu\|\?.6.6.4", "|".join(boxes[1][1:]))
    boxes, _ = plot(toolbox, "--signature", "count")
    assert {"count", "AssignAddVariableOp", ODD_KEY.replace("\x1b", " ")} <= {box[0] for box in boxes}


def test_plot_of_a_tensorflow_1_loop():
    tf.compat.v1.disable_control_flow_v2()
    try:
        with tf.Graph().as_default() as graph:
            x = tf.compat.v1.placeholder("float32", [], name="x")
            tf.identity(tf.while_loop(lambda h: h < 9, lambda h: h * 2, [x])[0], name="y")
    finally:
        tf.compat.v1.enable_control_flow_v2()
    boxes, links = plot(written("loop.pb", graph.as_graph_def().SerializeToString()))
    assert {"x", "Merge", "Switch", "Mul", "NextIteration", "Exit", "y"} <= {box[0] for box in boxes}
    assert links == len(boxes) + 1  # A tree, with a second way into Switch and the way back.


@pytest.mark.skipif(not SHARED_MODELS.exists(), reason=f"{SHARED_MODELS} is absent")
@pytest.mark.parametrize("name", ["frozen.pb", "keras2_dense", "keras2_lstm", "two_in_two_out", "v1_half_plus_two"])
def test_models_from_elsewhere(name):
    assert "Signature" in tfcpp("show", SHARED_MODELS / name, env=NO_LIBTENSORFLOW)
    assert json.loads(tfcpp("bench", SHARED_MODELS / name, "--json", "--calls", 1))["outputs"]
    assert len(plot(SHARED_MODELS / name)[0]) >= 3


def test_ops():
    ops, with_rules = tfcpp("ops").splitlines(), tfcpp("ops", "--gradients").splitlines()
    assert ops == sorted(set(ops))
    assert with_rules == sorted(set(with_rules))
    assert {"Conv2D", "While", "Einsum"} < set(with_rules) < set(ops)
    assert {"DecodeJpeg", "TruncateMod"} < set(ops) - set(with_rules)
