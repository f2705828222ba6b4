"""What every parity test shares. Run them with `./dev parity`."""

import os
import subprocess

import pytest
from locations import PROGRAMS

pytest.register_assert_rewrite("cli_harness")

# The reference is TensorFlow's own kernels, and this must be set before it is imported.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"


@pytest.fixture(autouse=True)
def _no_global_seed():
    """A seed that one test leaves behind would change the order of another's datasets."""
    import tensorflow as tf

    tf.random.set_seed(None)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def run_cpp():
    """`run_cpp("NAME", *args)` runs the program built from NAME.cc, and returns what it printed."""

    def run(name, *args):
        command = [PROGRAMS / f"parity_{name}", *map(str, args)]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run
