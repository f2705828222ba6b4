"""The training peers. A new one is a program that answers as training.py describes, and an entry here."""

import sys
from pathlib import Path

from side import Setting


def keras_on_tensorflow(onednn: int, jit_compile: int, steps_per_execution: int) -> Setting:
    return Setting(
        f"Keras on TensorFlow (oneDNN {'on' if onednn else 'off'}, {jit_compile=}, {steps_per_execution=})",
        [
            sys.executable,
            Path(__file__).with_name("train_keras.py"),
            f"--jit-compile={jit_compile}",
            f"--steps-per-execution={steps_per_execution}",
        ],
        {"KERAS_BACKEND": "tensorflow", "TF_ENABLE_ONEDNN_OPTS": str(onednn)},
    )


def peer_families(steps_per_execution: int) -> list[list[Setting]]:
    """Settings that share their kernels form a family. If its first is hopeless, the others are not tried."""
    return [
        [keras_on_tensorflow(onednn, jit_compile, steps) for steps in (1, steps_per_execution)]
        for jit_compile in (0, 1)
        for onednn in (1, 0)
    ]
