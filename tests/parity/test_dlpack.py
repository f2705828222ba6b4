"""Arrays go from NumPy to a tensor and back through DLPack, in one process and without a copy."""

import ctypes
import os
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np

POINTER = ctypes.c_void_p


def declare(function, result, *arguments):
    function.restype, function.argtypes = result, arguments
    return function


def exchange(module, versioned):
    name, used = (b"dltensor_versioned", b"used_dltensor_versioned") if versioned else (b"dltensor", b"used_dltensor")
    python = ctypes.pythonapi
    open_capsule = declare(python.PyCapsule_GetPointer, POINTER, ctypes.py_object, ctypes.c_char_p)
    rename_capsule = declare(python.PyCapsule_SetName, ctypes.c_int, ctypes.py_object, ctypes.c_char_p)
    new_capsule = declare(python.PyCapsule_New, ctypes.py_object, POINTER, ctypes.c_char_p, POINTER)

    class Tensor:
        def __init__(self, array):
            capsule = array.__dlpack__(max_version=(1, 0) if versioned else None)
            managed = open_capsule(capsule, name)
            rename_capsule(capsule, used)
            self.pointer = declare(module.from_dlpack, POINTER, POINTER, ctypes.c_bool)(managed, versioned)

        def __dlpack__(self, **_):
            managed = declare(module.to_dlpack, POINTER, POINTER, ctypes.c_bool)(self.pointer, versioned)
            return new_capsule(managed, name, None)

        def __del__(self):
            declare(module.release, None, POINTER)(self.pointer)

    for dtype in "?bBhHiIlLefdFD":
        array = np.arange(24).reshape(2, 3, 4).astype(dtype)
        shared = [array, array[1], array[1, 1, 1:], array[1, 2, 3, ...], array[:1, 1:2]]
        copied = [array.T, array[:, ::-1], array[..., ::2], array[:, 1:], array[:0]]
        for i, view in enumerate(shared + copied):
            tensor = Tensor(view)
            assert declare(module.dtype_name, ctypes.c_char_p, POINTER)(tensor.pointer).decode() == view.dtype.name
            back = np.from_dlpack(tensor)
            np.testing.assert_array_equal(back, view, strict=True)
            assert (back.ctypes.data == view.ctypes.data) == (i < len(shared))
            assert not (versioned and back.flags.writeable)

    array = np.arange(3.0)
    alive = weakref.ref(array)
    back = np.from_dlpack(Tensor(array))
    del array
    assert alive() is not None
    del back
    assert alive() is None


def test_numpy_exchanges_arrays():
    # In a process of its own, since Python's TensorFlow has other builds of the library's dependencies.
    path = Path(os.environ["TFCPP_PROGRAMS"]).parent / "lib" / "libdlpack_module.so"
    result = subprocess.run([sys.executable, __file__, path], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


if __name__ == "__main__":
    library = ctypes.CDLL(sys.argv[1])
    exchange(library, versioned=False)
    exchange(library, versioned=True)
