"""Times `fit` against the fastest peer.

Each side is started with a model's name, a batch size, and a folder that holds start.weights.h5 and data.npz.
It answers these requests:

    fit STEPS     The seconds a step takes in one shuffled epoch over the first STEPS batches.
    check STEPS   From the starting weights, with dropout off: the first batch's logits, then its loss at each step.
"""

import math
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from peers import peer_families
from report import Comparison
from side import BenchmarkError, Setting, Side, program

ROUNDS = 9
TRIAL_ROUNDS = 3
PROBE_STEPS = 3
HOPELESS_RATIO = 2.5
CHECKED_STEPS = 5
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Workload:
    name: str
    batch: int
    steps: int
    """In a timed epoch."""
    trial_steps: int
    """In an epoch that only ranks the peers. It is also their steps_per_execution, and divides `steps`."""


WORKLOADS = [Workload("mlp", 128, 448, 224), Workload("convnet", 128, 96, 24), Workload("small_resnet", 64, 24, 8)]


def say(workload: Workload, message: str) -> None:
    print(f"{workload.name}: {message}", file=sys.stderr)


def write_inputs(workload: Workload, folder: Path) -> int:
    """Saves the weights and data that every side starts from. Returns the float operations of a direct step."""
    import models  # TensorFlow is slow to import, and noisy.

    model, x, y = models.TRAINING[workload.name](workload.batch * workload.steps)
    model.save_weights(folder / "start.weights.h5")
    np.savez(folder / "data.npz", x=x, y=y)
    products: list[int] = [
        math.prod(layer.kernel.shape) * math.prod(layer.output.shape[1:-1])
        for layer in model.layers
        if hasattr(layer, "kernel")
    ]
    # Each product is done forward and for two gradients, but the data needs no gradient.
    return 2 * workload.batch * (3 * sum(products) - products[0])


def fastest_peer(workload: Workload, start: Callable[[Setting], Side]) -> Side:
    contenders: list[Side] = []
    best_probe = math.inf
    for first, *others in peer_families(workload.trial_steps):
        side = start(first)
        side.seconds_per_step(PROBE_STEPS)
        probe = min(side.seconds_per_step(PROBE_STEPS) for _ in range(2))
        best_probe = min(best_probe, probe)
        if probe > HOPELESS_RATIO * best_probe:
            say(workload, f"dropped {first.name}, {probe / best_probe:.1f} times slower than another")
        else:
            contenders += [side, *map(start, others)]
    # The first round warms up.
    _, *rounds = ([side.seconds_per_step(workload.trial_steps) for side in contenders] for _ in range(1 + TRIAL_ROUNDS))
    trials = {side: median(times) for side, times in zip(contenders, zip(*rounds, strict=True), strict=True)}
    for side, seconds in trials.items():
        say(workload, f"{seconds * 1e3:.3g} ms a step in the trial of {side.setting.name}")
    return min(trials, key=trials.__getitem__)


def check_agreement(workload: Workload, ours: Sequence[float], theirs: Sequence[float]) -> None:
    """Logits must agree within the tolerance of the largest, and each loss within the tolerance of itself."""
    if len(ours) != len(theirs):
        raise BenchmarkError(f"{workload.name}: tfcpp gave {len(ours)} numbers to check, and the peer {len(theirs)}")
    scale = np.abs(theirs)
    scale[:-CHECKED_STEPS] = scale[:-CHECKED_STEPS].max()
    difference = np.max(np.abs(np.subtract(ours, theirs)) / scale)
    if not difference <= TOLERANCE:
        raise BenchmarkError(f"{workload.name}: the two sides' logits or losses differ by {difference:.1e}")
    say(workload, f"the two sides' logits and losses agree to {difference:.1e}")


def compare_training(workload: Workload, measure_fma_peak: Callable[[], float]) -> Comparison:
    tfcpp = Setting("tfcpp", [program("train")])
    with tempfile.TemporaryDirectory() as folder, ExitStack() as processes:
        operations = write_inputs(workload, Path(folder))

        def start(setting: Setting) -> Side:
            return processes.enter_context(Side(setting, [workload.name, str(workload.batch), folder]))

        peer = fastest_peer(workload, start)
        check_agreement(workload, start(tfcpp).ask("check", CHECKED_STEPS), peer.ask("check", CHECKED_STEPS))
        processes.close()

        # Fresh processes, so that the peak memory is that of training alone.
        sides = ours, theirs = start(tfcpp), start(peer.setting)
        for side in sides:
            side.seconds_per_step(workload.steps)
        pairs, shares = [], []
        for turn in range(ROUNDS):
            seconds = {side: side.seconds_per_step(workload.steps) for side in (sides[::-1] if turn % 2 else sides)}
            pairs.append((seconds[ours], seconds[theirs]))
            shares.append(operations / seconds[ours] / measure_fma_peak())
        memory = ours.peak_bytes(), theirs.peak_bytes()
        return Comparison(workload.name, peer.setting.name, pairs, memory, median(shares))
