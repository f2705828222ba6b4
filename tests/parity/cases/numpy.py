"""The cases of numpy.cc take NumPy's arrays, and some run on one of every dtype."""

import numpy as np

REALS = ["?", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"]
ALL = [*REALS, "c8", "c16"]


def as_input(value):
    return value


def quietly(function, *arguments):
    with np.errstate(all="ignore"):
        return function(*arguments)


def each(dtypes, *functions):
    return [quietly(function, np.array([3, 0, 120, 1, 3]).astype(dtype)) for function in functions for dtype in dtypes]


def each_with_another(dtypes, *functions):
    return each(dtypes, *(lambda x, f=f: f(x, np.array([2, 0, 1, 3, 0]).astype(x.dtype)) for f in functions))


def assigned(array, index, value):
    changed = array.copy()
    changed[index] = value
    return changed, array


def updated(array):
    changed = array.copy()
    changed[0] += 2
    changed[:, 1] *= changed[:, 2]
    changed[changed < 0] -= 1
    changed[-1, ::2] /= 4
    changed[1:] = changed[:-1]
    return changed


def shuffled(array):
    changed = array.copy()
    np.random.shuffle(changed)
    return changed


def unique_all(array):
    """NumPy does not promise that these are sorted."""
    return np.unique(array, return_index=True, return_inverse=True, return_counts=True, equal_nan=False)
