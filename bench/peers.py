"""The training peers. A new one is a program that answers as training.py describes, and an entry here."""

import os
import sys
from pathlib import Path

from side import Setting

TENSORFLOW = "TensorFlow 2.19"
HERE = Path(__file__).parent
# PyTorch frees its activations after each step, and glibc would hand them back to the system.
KEEP_MEMORY = {"MALLOC_TRIM_THRESHOLD_": str(2**32), "MALLOC_MMAP_THRESHOLD_": str(2**25)}

type Family = list[Setting]
"""Settings that share their kernels. The others are tried only if the first is the fastest of its peer's firsts."""


def keras_family(python: str, backend: str, onednn: int, jit_compile: int, steps: int) -> Family:
    return [
        Setting(
            f"{onednn=}, {jit_compile=}, steps_per_execution={count}",
            [python, HERE / "train_keras.py", f"--jit-compile={jit_compile}", f"--steps-per-execution={count}"],
            {"KERAS_BACKEND": backend, "TF_ENABLE_ONEDNN_OPTS": str(onednn)},
        )
        for count in (1, steps)
    ]


def training_peers(steps_per_execution: int) -> dict[str, list[Family]]:
    newest = os.environ["TFCPP_FRAMEWORKS_PYTHON"]
    # PyTorch compiles with our compiler, whose code may need a newer C++ library than the system's.
    for_torch = {**KEEP_MEMORY, "LD_PRELOAD": str(Path(os.environ["CXX"]).parents[1] / "lib" / "libstdc++.so.6")}

    def on_tensorflow(python: str) -> list[Family]:
        choices = ((1, 0), (0, 0), (1, 1))
        return [keras_family(python, "tensorflow", *choice, steps_per_execution) for choice in choices]

    return {
        TENSORFLOW: on_tensorflow(sys.executable),
        "TensorFlow 2.22": on_tensorflow(newest),
        "JAX": [keras_family(newest, "jax", 0, 1, steps_per_execution)],
        "PyTorch": [
            [Setting(mode, [newest, HERE / "train_torch.py", mode], for_torch)] for mode in ("eager", "compiled")
        ],
    }
