"""A sample of eager ops and an image pipeline, against the same calls in Python TensorFlow.

A side is given a folder, and answers these requests:
  size N       Loads the inputs N.npz, and gives the number of elements.
  op I         Chooses expression number I, and gives its result's checksum.
  plain CALLS  Gives the seconds of one call. `taped` does so while a tape watches the inputs.
  pipeline 0   Gives the seconds for one batch of the folder's photos, and the last batch's checksum.
"""

import math
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import geometric_mean, median

import numpy as np

from report import TFCPP, Race, markdown
from side import BenchmarkError, Setting, Side, program, run_quietly

WIDTHS = (4, 64, 2000)
REQUESTS = ("plain", "taped")
SECONDS_PER_TURN = 0.01


def write_inputs(folder: Path, width: int) -> None:
    rng = np.random.default_rng(0)
    x, y = rng.uniform(0.01, 1, (2, width, width)).astype("float32")
    image, weights = x.reshape(1, width // 2, width // 2, 4), rng.random((3, 3, 4, 16), "float32")
    np.savez(folder / f"{width}.npz", x=x, y=y, row=y[0], ids=rng.permutation(width), image=image, filter=weights)


@contextmanager
def start_sides() -> Iterator[tuple[Path, list[str], list[Side]]]:
    """The folder, the expressions, and the sides, of which ours is the first."""
    ours = Setting("tfcpp", [program("ops")])
    command = [sys.executable, str(Path(__file__).with_name("ops_tensorflow.py"))]
    peers = [Setting(f"Python TensorFlow (oneDNN {on=})", command, {"TF_ENABLE_ONEDNN_OPTS": str(on)}) for on in (0, 1)]
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        expressions = run_quietly(ours)
        Path(folder, "expressions.txt").write_text(expressions)
        sides = [stack.enter_context(Side(setting, [folder])) for setting in (ours, *peers)]
        yield Path(folder), expressions.splitlines(), sides


def check_agreement(name: str, checksums: Sequence[float]) -> None:
    if not all(math.isclose(checksums[0], other, rel_tol=1e-4) for other in checksums):
        raise BenchmarkError(f"the sides disagree on {name}: {checksums}")


def speed_up(sides: Sequence[Side], request: str) -> float:
    """Against the faster peer of each turn."""
    slowest = max(side.ask_alone(request, 1)[0] for side in sides)
    calls = math.ceil(SECONDS_PER_TURN / slowest)
    turns = [[side.ask_alone(request, calls)[0] for side in sides] for _ in range(5 if slowest < 0.03 else 3)]
    return median(min(theirs) / ours for ours, *theirs in turns)


def ops_table() -> str:
    with start_sides() as (folder, expressions, sides):
        ratios: dict[str, list[float]] = {expression: [] for expression in expressions}
        for width in WIDTHS:
            write_inputs(folder, width)
            check_agreement("the size", [side.ask_alone("size", width)[0] for side in sides])
            for number, expression in enumerate(expressions):
                check_agreement(expression, [side.ask_alone("op", number)[0] for side in sides])
                ratios[expression] += [speed_up(sides, request) for request in REQUESTS]
    columns = list(zip(*ratios.values(), strict=True))
    rows = {f"`{expression}`": row for expression, row in ratios.items()}
    rows |= {"Geometric mean": list(map(geometric_mean, columns)), "Least": list(map(min, columns))}
    titles = [f"{width * width:,}{suffix}" for width in WIDTHS for suffix in ("", ", tape")]
    cells = ([name, *(f"{ratio:.2f}x" for ratio in row)] for name, row in rows.items())
    return markdown(["Speed-up over Python TensorFlow, by elements", *titles], cells)


def compare_pipeline() -> Race:
    with start_sides() as (_, _, sides):
        sides[1].ask_alone("photos", 64)
        turns = [[side.ask_alone("pipeline", 0) for side in sides] for _ in range(6)]
    check_agreement("the pipeline", [checksum for _, checksum in turns[0]])
    ours = [turn[0][0] for turn in turns[1:]]
    theirs = [min(seconds for seconds, _ in turn[1:]) for turn in turns[1:]]
    return Race("image_pipeline", {TFCPP: ours, "Python TensorFlow": theirs}, "Python TensorFlow")
