"""Runs the tfcpp program as a user does. Files go in the current folder, so use the fixture `in_empty_folder`."""

import os
import re
import subprocess

import numpy as np
from locations import PROGRAMS

NO_LIBTENSORFLOW = {"TFCPP_TENSORFLOW_LIBRARY": "absent.so"}
LITERT_GREETING = "INFO: Created TensorFlow Lite XNNPACK delegate for CPU.\n"


def launch(*args, env=None):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("TF_")} | (env or {})
    command = [PROGRAMS / "tfcpp", *map(str, args)]
    result = subprocess.run(command, capture_output=True, text=True, check=False, env=environment)
    result.stderr = result.stderr.removeprefix(LITERT_GREETING)
    return result


def tfcpp(*args, env=None):
    result = launch(*args, env=env)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr
    return result.stdout


def fails(pattern, *args, env=None):
    result = launch(*args, env=env)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.fullmatch(f"tfcpp: .*{pattern}.*\n", result.stderr), result.stderr


def run(*args, env=None):
    assert tfcpp("run", *args, "--output", "out.npz", env=env) == ""
    with np.load("out.npz") as results:
        return dict(results)


def saved(name, array):
    np.save(name, array)
    return name
