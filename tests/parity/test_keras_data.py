"""Data sets, folders, padding, the Tokenizer and `adapt`. Each test makes the calls of its twin in keras_data.cc."""

import gzip
import hashlib
import importlib
import io
import json
import pickle
import struct
import tarfile
import zipfile

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import layers, utils
from keras.src.legacy.preprocessing import text
from loopback import serving

SERIES = np.random.default_rng(0).normal(size=(40, 3)).astype("float32")
TEXTS = ["The cat, the DOG!  GRÖßE ΟΔΟΣ", "a dog's\tlife-line\nand the cat", "dog", "", "an unseen cat"]


def flat(value):
    """The arrays that keras_data.cc keeps for a value."""
    if isinstance(value, tf.data.Dataset):
        return flat((*([value.class_names] if getattr(value, "class_names", None) else []), *value, *value))
    if isinstance(value, dict):
        return flat((sorted(value), np.int32([value[key] for key in sorted(value)])))
    if isinstance(value, tuple):
        return [array for part in value for array in flat(part)]
    if isinstance(value, list | np.ndarray) and isinstance(value[0], list):
        return [utils.pad_sequences(value, value=-1)]
    array = np.asarray(value)
    return [
        np.char.encode(array)
        if array.dtype.kind == "U"
        else array.astype(bytes if array.dtype == object else array.dtype)
    ]


@pytest.fixture
def compare(run_cpp, tmp_path):
    """Runs a part, and gives a function that checks its results."""

    def run(part, *args):
        np.savez(tmp_path / "in.npz", series=SERIES, texts=TEXTS)
        printed = run_cpp("keras_data", part, tmp_path, *args)
        assert "error: " not in printed, printed
        results = np.load(tmp_path / "out.npz")

        def check(*values):
            expected = flat(values)
            assert len(results) == len(expected)
            for i, theirs in enumerate(expected):
                ours = results[str(i)]
                assert ours.shape == theirs.shape, i
                if theirs.dtype.kind == "S":
                    assert ours.tolist() == theirs.tolist(), i
                else:
                    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=1e-6, err_msg=str(i), strict=True)

        return check

    return run


class Python2Pickler(pickle._Pickler):
    """Writes all strings as Python 2's `str`, as the published files have them."""

    def save_string(self, value):
        data = value if isinstance(value, bytes) else value.encode()
        self.write((b"U" + bytes([len(data)]) if len(data) < 256 else b"T" + struct.pack("<i", len(data))) + data)
        self.memoize(value)

    dispatch = pickle._Pickler.dispatch | {bytes: save_string, str: save_string}


def pickled(value, protocol):
    output = io.BytesIO()
    (Python2Pickler if protocol == 2 else pickle.Pickler)(output, protocol).dump(value)
    return output.getvalue()


def npz(protocol, **arrays):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array_header_1_0(member, np.lib.format.header_data_from_array_1_0(array))
                member.write(pickled(array, protocol) if array.dtype == object else array.tobytes())
    return output.getvalue()


def published_files(protocol, change_batch=lambda data: data):
    """Small files in the layouts of the real ones."""
    rng = np.random.default_rng(protocol)
    files, mnist, imdb = {}, {}, {}
    for part, stem, count in ("train", "train", 300), ("test", "t10k", 20):
        images, labels = rng.integers(0, 256, (count, 28, 28), "uint8"), rng.integers(0, 10, count, "uint8")
        mnist |= {f"x_{part}": images, f"y_{part}": labels}
        for name, array in ("images", images), ("labels", labels):
            header = struct.pack(f">{array.ndim + 1}i", 0x800 + array.ndim, *array.shape)
            files[f"{stem}-{name}-idx{array.ndim}-ubyte.gz"] = gzip.compress(header + array.tobytes())
        reviews = [(1.2 ** rng.uniform(0, 63, rng.integers(1, 15))).astype(int).tolist() for _ in range(count)]
        imdb |= {f"x_{part}": np.array(reviews, object), f"y_{part}": rng.integers(0, 2, count)}
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode="w:gz") as archive:
        for name, count in [*((f"data_batch_{i}", 1) for i in range(1, 6)), ("test_batch", 7)]:
            batch = {b"batch_label": name.encode(), b"labels": rng.integers(0, 10, count).tolist()}
            batch |= {b"data": rng.integers(0, 256, (count, 3072), "uint8"), b"filenames": [b"a.png"] * count}
            data = change_batch(pickled(batch, protocol))
            info = tarfile.TarInfo(f"cifar-10-batches-py/{name}")
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return files | {
        "mnist.npz": npz(protocol, **mnist),
        "imdb.npz": npz(protocol, **imdb),
        "cifar-10-python.tar.gz": output.getvalue(),
        "imdb_word_index.json": json.dumps({"the": 1, "café": 70000, "'s": 3}).encode(),
    }


@pytest.fixture
def mirror(monkeypatch, tmp_path):
    monkeypatch.setenv("KERAS_HOME", str(tmp_path))
    monkeypatch.setenv("no_proxy", "*")
    with serving() as server:
        server.hashes = lambda: [
            x for name, body in server.files.items() for x in (name, hashlib.md5(body).hexdigest())
        ]
        yield server


@pytest.mark.parametrize("protocol", [2, 3, 4])
def test_data_sets(compare, mirror, monkeypatch, tmp_path, protocol):
    mirror.files = published_files(protocol)
    check = compare("data_sets", mirror.url, *mirror.hashes())

    def cached(fname, origin, file_hash=None, **options):
        """Python must find each file in the cache that C++ filled."""
        return utils.get_file(fname, mirror.url + "absent", cache_dir=tmp_path, **options)

    for name in "mnist", "fashion_mnist", "cifar10", "imdb":
        monkeypatch.setattr(importlib.import_module(f"keras.src.datasets.{name}"), "get_file", cached)

    def cifar10(data_format):
        monkeypatch.setattr("keras.src.backend.image_data_format", lambda: data_format)
        (x, y), test = keras.datasets.cifar10.load_data()
        return x[::10000], y[::10000], test  # Python repeats a batch of one image 10,000 times.

    imdb = keras.datasets.imdb
    check(
        keras.datasets.mnist.load_data(),
        keras.datasets.fashion_mnist.load_data(),
        cifar10("channels_last"),
        cifar10("channels_first"),
        imdb.load_data(),
        imdb.load_data(num_words=300, skip_top=10, maxlen=9, seed=5),
        imdb.load_data("other.npz", num_words=500, start_char=None, oov_char=None, index_from=0),
        imdb.get_word_index(),
    )


def test_a_mirror_must_have_the_published_checksum(run_cpp, mirror, tmp_path):
    mirror.files = published_files(4)
    assert "expected the checksum 731c5ac6" in run_cpp("keras_data", "data_sets", tmp_path, mirror.url)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[:2000], "truncated"),
        (lambda data: data.replace(b"_reconstruct", b"somethingbad"), "a call of somethingbad"),
        (lambda data: data.replace(b"u1", b"f8", 1), "got f8"),
        (lambda data: pickle.dumps({"data": 0.5}), "opcode"),
        (lambda data: pickle.dumps([1]), "a dict, got a list"),
    ],
)
def test_other_pickles_are_refused(run_cpp, mirror, tmp_path, change, message):
    mirror.files = published_files(2, change)
    printed = run_cpp("keras_data", "data_sets", tmp_path, mirror.url, *mirror.hashes())
    assert "data_batch_1" in printed
    assert message in printed


def test_folders(compare, tmp_path):
    rng = np.random.default_rng(0)
    names = [
        "b/10",
        "b/2",
        "b/z",
        "b/a/1",
        "b/a b/1",
        "b/a/c/1",
        "B/[1]",
        "B/x",
        "B/y",
        "größe/é",
        "größe/e",
        "größe/f",
    ]
    for i, name in enumerate([*names, ".hidden/1", ".hidden/2", "b/.1", "loose"]):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        image = rng.integers(0, 256, (*rng.integers(6, 20, 2), 3), "uint8")
        (tmp_path / f"{name}.{['png', 'PNG', 'jpeg'][i % 3]}").write_bytes(tf.io.encode_png(image).numpy())
        (tmp_path / f"{name}.txt").write_text(f"{name}\r\n" * i)
    (tmp_path / "b/linked").symlink_to(tmp_path / "B")
    (tmp_path / "b/folder.png").mkdir()
    attributes = tmp_path / "b/._2.png"
    attributes.write_bytes(b"\0\5\26\7")
    check = compare("folders")
    attributes.unlink()

    def images(**options):
        return utils.image_dataset_from_directory(str(tmp_path), **options)

    cropped = {"interpolation": "nearest", "crop_to_aspect_ratio": True, "validation_split": 0.3, "subset": "training"}
    padded = {"validation_split": 0.5, "subset": "validation", "follow_links": True, "pad_to_aspect_ratio": True}
    padded |= {"color_mode": "grayscale", "batch_size": None, "shuffle": False, "data_format": "channels_first"}
    labels = [5, 3, 3, 5, 5, 10, 3, 3, 3, 5, 5, 3, 10, 5, 5, 3]
    check(
        images(batch_size=1, image_size=(5, 7), seed=1),
        images(image_size=4, seed=1).file_paths,
        images(label_mode="categorical", color_mode="rgba", image_size=(4, 9), seed=2, **cropped),
        images(label_mode="binary", class_names=["größe", "b"], image_size=(8, 3), **padded),
        images(label_mode=None, image_size=3, seed=3),
        utils.text_dataset_from_directory(str(tmp_path), batch_size=4, seed=4),
        utils.text_dataset_from_directory(str(tmp_path), labels=labels, max_length=3, seed=5),
    )


def test_arrays(compare):
    compare("arrays")(
        utils.timeseries_dataset_from_array(SERIES, SERIES[5:30, 0], 5, batch_size=2, shuffle=True, seed=1),
        utils.timeseries_dataset_from_array(SERIES, SERIES, 4, 3, 2, batch_size=None, start_index=2, end_index=33),
        utils.timeseries_dataset_from_array(SERIES, None, 38),
        utils.pad_sequences([[1, 2, 3], [], [4]]),
        utils.pad_sequences([[1, 2, 3], [4]], maxlen=2, dtype="float64", padding="post", value=0.1),
        utils.pad_sequences([SERIES, SERIES[:2]], maxlen=4, dtype="float32", truncating="post"),
        utils.to_categorical([[2], [0]]).astype("float32"),
        utils.to_categorical(tf.constant([[2, 1]]), 4),
    )


def test_tokenizer(compare):
    expected = [text.text_to_word_sequence(TEXTS[0]), text.text_to_word_sequence(TEXTS[0], "ö,", False, "at")]
    for options in {}, {"num_words": 5, "oov_token": "<?>"}, {"num_words": 9, "char_level": True}:
        tokenizer = text.Tokenizer(**options)
        tokenizer.fit_on_texts(TEXTS[:1])
        tokenizer.fit_on_texts(TEXTS[1:3])
        sequences = tokenizer.texts_to_sequences(TEXTS)
        expected += [tokenizer.word_index, list(tokenizer.index_word.values()), sequences]
        expected += [tokenizer.sequences_to_texts([[1, 0, 2, 7, 99], [3]])]
        expected += [tokenizer.texts_to_matrix(TEXTS, mode) for mode in ("binary", "count", "tfidf")]
        expected += [tokenizer.sequences_to_matrix(sequences, "freq")]
    compare("tokenizer")(*expected)


def test_adapt_map_save_and_export(compare, tmp_path):
    texts = tf.data.Dataset.from_tensor_slices(TEXTS)
    weighted = layers.TextVectorization(max_tokens=12, ngrams=2, output_mode="tf_idf")
    weighted.adapt(texts.batch(3))
    plain = layers.TextVectorization()
    plain.adapt(texts)
    numbers = layers.IntegerLookup(mask_token=0, output_mode="tf_idf")
    numbers.adapt((SERIES * 3).astype("int32"))
    expected = [weighted.get_vocabulary(), texts.batch(3).map(weighted), texts.map(plain)]
    expected += [numbers.get_vocabulary(include_special_tokens=False), numbers.idf_weights_const]
    for bins in 3, 10:
        layer = layers.Discretization(num_bins=bins, epsilon=0.06)
        for data in SERIES, tf.data.Dataset.from_tensor_slices(SERIES).batch(7):
            layer.adapt(data)
            expected.append(layer.bin_boundaries)
    compare("adapt")(*expected)

    letters = layers.TextVectorization(split="character", output_mode="tf_idf")
    letters.adapt(TEXTS)
    exported = tf.saved_model.load(tmp_path / "letters")
    for model in keras.saving.load_model(tmp_path / "letters.keras"), exported.serve:
        np.testing.assert_allclose(model(tf.constant(TEXTS)), letters(TEXTS), rtol=1e-6)
