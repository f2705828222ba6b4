"""The inputs that every area of cases/ may name. tests/support/cases.h declares them for C++."""

import numpy as np

rng = np.random.default_rng(0)


def normal(*shape):
    return rng.normal(size=shape).astype("f4")


def nonzero_integers(dtype):
    return rng.choice([-9, -7, -4, -3, -2, -1, 1, 2, 3, 5, 8], (2, 3, 4)).astype(dtype)


factors = normal(2, 3, 3)

INPUTS = {
    # These have shape (2, 3, 4).
    "floats": 2 * normal(2, 3, 4),
    "floats2": 2 * normal(2, 3, 4),
    "positives": rng.uniform(0.5, 4, (2, 3, 4)).astype("f4"),
    "fractions": rng.uniform(0.05, 0.95, (2, 3, 4)).astype("f4"),
    "doubles": rng.normal(size=(2, 3, 4)),
    "halves": normal(2, 3, 4).astype("f2"),
    "complexes": normal(2, 3, 4) + 1j * normal(2, 3, 4),
    "ints": nonzero_integers("i4"),
    "ints2": nonzero_integers("i4"),
    "longs": nonzero_integers("i8"),
    "bytes": rng.integers(0, 256, (2, 3, 4), "u1"),
    "bools": normal(2, 3, 4) > 0,
    "bools2": normal(2, 3, 4) > 0,
    "specials": np.array([-np.inf, -2.5, -1, -0.0, 0, 0.5, 1, 1.5, np.inf, np.nan], "f4"),
    "strings": np.array([[b"Hello world", b"", b" a,b,,c "], [b"12", "naïve ☃".encode(), b"Hello world"]]),
    "scalar": np.array(1.5, "f4"),
    "int_scalar": np.array(2, "i4"),
    "string_scalar": np.array(b"one two"),
    "empty": np.zeros((0, 4), "f4"),
    "empty_ints": np.zeros(0, "i4"),
    "vec": normal(4),
    "vec2": normal(4),
    "ids": np.array([2, 0, 1, 2, 2, 0], "i4"),
    "mat": normal(3, 4),
    "mat2": normal(4, 5),
    # Well-conditioned matrices of shape (2, 3, 3). The second kind is symmetric and positive definite.
    "squares": normal(2, 3, 3) + 4 * np.eye(3, dtype="f4"),
    "definite": factors @ factors.transpose(0, 2, 1) + 2 * np.eye(3, dtype="f4"),
    "images": rng.uniform(0, 1, (2, 6, 8, 3)).astype("f4"),
    "byte_images": rng.integers(0, 256, (2, 6, 8, 3), "u1"),
}
