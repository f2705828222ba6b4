"""Each case of cases/AREA.cc gives the values, dtypes and shapes of its Python twin. `-k AREA` chooses an area.

cases/AREA.py, if there is one, may define more `INPUTS`, functions for the expressions to call, and `as_input`, which
converts each input for them in place of `tf.constant`. Each side runs in an empty folder of its own.
"""

import runpy
from pathlib import Path

import numpy as np
import pytest
import tensorflow as tf
from case_inputs import INPUTS

FOLDER = Path(__file__).parent / "cases"
MODES = ["eager", "traced", "traced with unknown dimensions"]
SEED = 7
# Relative and absolute. Other dtypes must be equal.
TOLERANCES = {
    "bfloat16": (1.6e-2, 1e-2),
    "float16": (2e-3, 1e-3),
    "float32": (1e-5, 1e-6),
    "complex64": (1e-5, 1e-6),
    "float64": (1e-12, 1e-13),
    "complex128": (1e-12, 1e-13),
}


def describe(value):
    """The name of a result's dtype, and its array as the C++ side stores it."""
    if value is None:
        return "None", None
    if isinstance(value, tf.DType):
        value = value.name
    if isinstance(value, tf.TensorShape):
        return describe(None if value.rank is None else np.array([-1 if n is None else n for n in value], "i8"))
    array = np.asarray(value, object if isinstance(value, bytes) else None)
    if array.dtype.kind in "OSU":
        texts = [(text.encode() if isinstance(text, str) else text) + b"." for text in array.flat]
        return "string", np.array(texts, "S").reshape(array.shape)
    return array.dtype.name, array.astype("f4") if array.dtype.name == "bfloat16" else array


def evaluate(expression, names, traced=False):
    def run():
        return eval(expression, dict(names))

    tf.random.set_seed(SEED)
    result = tf.function(run, autograph=False)() if traced else run()
    return [describe(value) for value in tf.nest.flatten(result, expand_composites=True)]


def difference(ours, theirs, tolerance):
    """How two lists of described results differ, or None."""
    forms = [[(dtype, np.shape(array)) for dtype, array in side] for side in (ours, theirs)]
    if forms[0] != forms[1]:
        return f"C++ gave {forms[0]}, Python {forms[1]}"
    for position, ((dtype, a), (_, b)) in enumerate(zip(ours, theirs, strict=True)):
        if dtype in TOLERANCES:
            same = np.isclose(a, b, *((tolerance, tolerance) if tolerance else TOLERANCES[dtype]), equal_nan=True)
        else:
            same = np.asarray(a == b)
        if not same.all():
            return f"result {position}, {(~same).sum()} of {same.size}: C++ gave {a[~same][:5]}, Python {b[~same][:5]}"
    return None


def faults(index, row, results, names):
    expression, refusal, tolerance, *outcomes = (cell.decode(errors="replace") for cell in row)
    try:
        expected = evaluate(expression, names)
    except Exception as error:
        if not refusal or isinstance(error, AttributeError | NameError | SyntaxError):
            yield f"Python raised {error!r:.300}"
            return
    else:
        if refusal:
            yield "Python did not refuse"
            return
    for mode, outcome in enumerate(outcomes):
        verdict, _, dtypes = outcome.partition(" ")
        if not outcome or verdict == refusal:
            continue
        if refusal or verdict != "gave":
            yield f"{MODES[mode]}: C++ {outcome:.300}"
            return
        ours = [(dtype, results.get(f"{index}/{mode}/{i}")) for i, dtype in enumerate(dtypes.split())]
        fault = difference(ours, expected, float(tolerance))
        if fault and mode > 0:
            # Python's traces draw other random numbers than its eager calls do.
            try:
                fault = difference(ours, evaluate(expression, names, traced=True), float(tolerance))
            except Exception as error:
                fault += f" (and Python's trace raised {error!r:.100})"
        if fault:
            yield f"{MODES[mode]}: {fault}"
            return


@pytest.mark.parametrize("area", sorted(path.stem for path in FOLDER.glob("*.cc")))
def test_area(run_cpp, tmp_path, tmp_path_factory, monkeypatch, area):
    monkeypatch.chdir(tmp_path_factory.mktemp("python"))
    helpers = FOLDER / f"{area}.py"
    names = {"np": np, "tf": tf} | (runpy.run_path(str(helpers)) if helpers.exists() else {})
    inputs = INPUTS | names.get("INPUTS", {})
    names |= {name: names.get("as_input", tf.constant)(value) for name, value in inputs.items()}

    np.savez(tmp_path / "inputs.npz", **inputs)
    try:
        run_cpp(f"cases_{area}", tmp_path)
    except AssertionError as error:
        error.add_note(f"The last case was {(tmp_path / 'last_case.txt').read_text()}")
        raise
    with np.load(tmp_path / "results.npz") as file:
        results = dict(file)
    report = [
        f"{row[0].decode()}\n    {fault}"
        for index, row in enumerate(results["table"])
        for fault in faults(index, row, results, names)
    ]
    if report:
        pytest.fail("\n".join(report), pytrace=False)
