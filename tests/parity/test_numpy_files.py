"""NumPy writes, tfcpp reads and writes again, and NumPy must read the same arrays."""

import zipfile

import numpy as np
import pytest

DTYPES = ["?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16", "S7", "U7"]
SHAPES = [(), (0,), (5,), (2, 0, 3), (3, 4), (2, 3, 4), (2, 1, 2, 1, 2, 1, 2, 1, 2)]


def sample(dtype, shape):
    rng = np.random.default_rng(0)
    if dtype[0] in "SU":
        words = np.array(["", "a", "a\0b", "né", "日本", "🙂!"])[rng.integers(0, 6, shape)]
        return np.asarray(words if dtype[0] == "U" else np.strings.encode(words, "utf-8"), dtype)
    if dtype == "?":
        return np.asarray(rng.random(shape) < 0.5)
    return np.frombuffer(rng.bytes(np.dtype(dtype).itemsize * int(np.prod(shape))), dtype).reshape(shape)


def assert_same(actual, original):
    if original.dtype.kind == "U":
        original = np.asarray(np.strings.encode(original.astype("=U7"), "utf-8"), "S")
    assert actual.shape == original.shape
    if original.dtype.kind == "S":
        assert actual.tolist() == original.tolist()
    else:
        assert actual.dtype == original.dtype.newbyteorder("=")
        assert actual.tobytes() == original.astype(actual.dtype).tobytes()


@pytest.mark.parametrize(
    ("function", "method"), [("savez", zipfile.ZIP_STORED), ("savez_compressed", zipfile.ZIP_DEFLATED)]
)
def test_npz_keeps_every_dtype_shape_and_layout(run_cpp, tmp_path, function, method):
    arrays = {
        f"größe/{dtype} {shape} {endian} {order}": sample(dtype, shape).astype(endian + dtype, order=order)
        for dtype in DTYPES
        for shape in SHAPES
        for endian in "<>"
        for order in "CF"
    }
    getattr(np, function)(tmp_path / "in.npz", **arrays)
    run_cpp("copy_arrays", function, tmp_path / "in.npz", tmp_path / "out")
    with np.load(tmp_path / "out.npz") as copied:
        assert sorted(copied) == sorted(arrays)
        assert {member.compress_type for member in copied.zip.infolist()} == {method}
        for name, array in arrays.items():
            assert_same(copied[name], array)


def test_npz_may_be_empty(run_cpp, tmp_path):
    np.savez(tmp_path / "in.npz")
    run_cpp("copy_arrays", "savez", tmp_path / "in.npz", tmp_path / "out.npz")
    with np.load(tmp_path / "out.npz") as copied:
        assert not copied.files


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
@pytest.mark.parametrize("dtype", ["f4", "U7"])
def test_npy_of_every_header_version(run_cpp, tmp_path, version, dtype):
    array = sample(dtype, (3, 4))
    with (tmp_path / "in.npy").open("wb") as file:
        np.lib.format.write_array(file, array, version)
    run_cpp("copy_arrays", "save", tmp_path / "in.npy", tmp_path / "out")
    assert_same(np.load(tmp_path / "out.npy", mmap_mode="r"), array)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([{}, 1], object), "object array"),
        (np.zeros(2, [("a", "f4")]), "structured array"),
        (np.zeros(2, "datetime64[s]"), "not one of TensorFlow's"),
        (np.zeros(2, np.longdouble), "not one of TensorFlow's"),
        (np.zeros(2, "V2"), "bfloat16"),
    ],
)
def test_arrays_that_are_not_tensors_are_refused(run_cpp, tmp_path, array, cause):
    np.save(tmp_path / "in.npy", array)
    with pytest.raises(AssertionError, match=cause):
        run_cpp("copy_arrays", "save", tmp_path / "in.npy", tmp_path / "out")
