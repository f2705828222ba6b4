"""A tensor prints as `str` of Python's."""

import numpy as np
import pytest
import tensorflow as tf

SHAPES = [
    (),
    (0,),
    (2, 0),
    (1,),
    (5,),
    (40,),
    (3, 4),
    (2, 30),
    (2, 2, 3),
    (2, 1, 2, 2),
    (1001,),
    (40, 40),
    (11, 10, 10),
]
SPECIAL = [
    0.0,
    -0.0,
    1.0,
    0.1,
    1e-4,
    9e-5,
    1e-5,
    1000.0,
    1001.0,
    65504.0,
    1e6,
    1e7,
    1e8,
    1e16,
    1e-40,
    np.nan,
    np.inf,
    -np.inf,
]


def floats(dtype):
    rng = np.random.default_rng(0)
    for shape in SHAPES:
        for scale in [1e-6, 1e-2, 1, 1e3, 1e9]:
            yield rng.normal(size=shape) * scale
        yield rng.random(shape) + 1
        yield rng.integers(-40, 40, shape) / 4
    yield from SPECIAL
    yield from ([a, b] for a in SPECIAL for b in SPECIAL)
    yield [np.finfo(dtype).max, np.finfo(dtype).tiny]


def samples(dtype):
    rng = np.random.default_rng(1)
    if dtype.kind == "f":
        return floats(dtype)
    if dtype.kind == "c":
        return (np.vectorize(complex, otypes=[complex])(x, np.flip(np.negative(x))) for x in floats(dtype))
    if dtype.kind == "b":
        return [True, [True, True], *(rng.random(shape) < 0.5 for shape in SHAPES)]
    if dtype.kind == "S":
        words = np.array([b"", b"word", b"it's", b'"', b"'\"", b"a\0\n\t\\", "né".encode(), b"x" * 80])
        return [*words, *(rng.choice(words, shape) for shape in SHAPES)]
    limits = np.iinfo(dtype)
    return [
        rng.integers(low, high, shape, dtype) for shape in SHAPES for low, high in [(0, 12), (limits.min, limits.max)]
    ]


@pytest.mark.parametrize("dtype", ["?", "i1", "i4", "i8", "u1", "u8", "f2", "f4", "f8", "c8", "c16", "S"])
def test_printing(run_cpp, tmp_path, dtype):
    with np.errstate(all="ignore"):
        arrays = [np.asarray(values, dtype) for values in samples(np.dtype(dtype))]
    np.savez(tmp_path / "arrays.npz", **{f"{i:04}": array for i, array in enumerate(arrays)})
    printed = run_cpp("print_arrays", tmp_path / "arrays.npz").split("\f")[:-1]
    expected = [str(tf.constant(array)) for array in arrays]
    assert [pair for pair in zip(printed, expected, strict=True) if pair[0] != pair[1]] == []
