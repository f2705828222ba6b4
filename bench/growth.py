"""Measures how time and memory grow when a model's batch, depth or sequence is ten times as large."""

import numpy as np

from report import markdown
from side import Setting, program, run_once

CASES = {"resnet": ("batch", "depth"), "lstm": ("batch", "length"), "transformer": ("batch", "depth", "length")}
FIGURES = ("first batch", "warm batch", "memory")
CALLS = ("fit", "predict")
ROUNDS = 3


def ratios(case: str, call: str) -> list[str]:
    def figures(factor: int) -> list[float]:
        return run_once(Setting(case, [program("growth"), case, call, str(factor)]))[0]

    return [f"{ratio:.1f}x" for ratio in np.median([np.divide(figures(10), figures(1)) for _ in range(ROUNDS)], axis=0)]


def growth_table() -> str:
    rows = (
        [f"{model}, {size}", *(ratio for call in CALLS for ratio in ratios(f"{model}_{size}", call))]
        for model, sizes in CASES.items()
        for size in sizes
    )
    return markdown(["growth", *(f"`{call}`, {figure}" for call in CALLS for figure in FIGURES)], rows)
