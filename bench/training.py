"""Times `fit` against each peer.

Each side is started with a batch size and the folder that prepare_training.py fills. It answers these requests:

    fit STEPS     The seconds a step takes in one shuffled epoch over the first STEPS batches.
    check STEPS   From the starting weights, with dropout off: the first batch's logits, then its loss at each step.
    start 0       The seconds from opening the model's file to the end of its first step.
"""

import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from statistics import median

import numpy as np
from numpy.typing import NDArray

from peers import TENSORFLOW, Family, training_peers
from report import TFCPP, Race
from side import BenchmarkError, Setting, Side, program, run_once, take_turns

ROUNDS = 7
TRIAL_ROUNDS = 2
HOPELESS_RATIO = 1.5
CHECKED_STEPS = 5
FEWEST_CHECKED_STEPS = 2
TOLERANCE = 1e-4


@dataclass(frozen=True)
class Workload:
    model: str
    batch: int
    steps: int
    """In a timed epoch."""
    trial_steps: int
    """In an epoch that only ranks a peer's settings. It is also their steps_per_execution, and divides `steps`."""

    @property
    def name(self) -> str:
        return f"train_{self.model}"

    def say(self, message: str) -> None:
        print(f"{self.name}: {message}", file=sys.stderr)


WORKLOADS = [
    Workload("mlp", 128, 448, 224),
    Workload("convnet", 128, 48, 12),
    Workload("small_resnet", 64, 12, 4),
    Workload("lstm", 32, 32, 8),
    Workload("transformer", 32, 8, 4),
]
UNTUNED_WORKLOADS = [
    Workload("wide_mlp", 512, 32, 16),
    Workload("odd_convnet", 50, 32, 8),
    Workload("batch_norm_convnet", 64, 8, 2),
    Workload("conv1d", 64, 32, 8),
    Workload("gru", 48, 32, 8),
    Workload("large_embedding", 256, 16, 4),
]


def prepare(workload: Workload, steps: int, folder: str) -> float:
    """Saves the model and data for that many steps, and returns the float operations for one sample."""
    command = [sys.executable, str(Path(__file__).with_name("prepare_training.py")), workload.model]
    return run_once(Setting("The model", [*command, str(workload.batch), str(steps), folder]))[0][0]


def fastest_setting(workload: Workload, families: Sequence[Family], start: Callable[[Setting], Side]) -> Side:
    def seconds(side: Side) -> float:
        return min(side.ask_alone("fit", workload.trial_steps)[0] for _ in range(TRIAL_ROUNDS))

    firsts = [start(first) for first, *_ in families]
    probes = [seconds(side) for side in firsts]
    sides = [side for side, probe in zip(firsts, probes, strict=True) if probe < HOPELESS_RATIO * min(probes)]
    sides += map(start, families[probes.index(min(probes))][1:])
    times = take_turns(sides, TRIAL_ROUNDS + 1, lambda side: side.ask_alone("fit", workload.trial_steps)[0])
    return sides[int(np.argmin(np.min(times, axis=1)))]


def differences(ours: Sequence[float], theirs: Sequence[float]) -> NDArray[np.float64]:
    """That of the logits, against the largest, and then that of each loss, against itself."""
    if len(ours) != len(theirs):
        raise BenchmarkError(f"one side gave {len(ours)} numbers to check, and another {len(theirs)}")
    gaps, sizes = np.abs(np.subtract(ours, theirs)), np.abs(theirs)
    logits = gaps[:-CHECKED_STEPS].max() / sizes[:-CHECKED_STEPS].max()
    return np.array([logits, *gaps[-CHECKED_STEPS:] / sizes[-CHECKED_STEPS:]])


def check_agreement(workload: Workload, sides: Mapping[str, Side]) -> None:
    """Batch norm and Adam magnify rounding until the peers part from each other. Later steps have no right answer."""
    answers = {name: side.ask_alone("check", CHECKED_STEPS) for name, side in sides.items()}
    ours = answers.pop(TFCPP)
    among_peers = np.max([differences(*pair) for pair in combinations(answers.values(), 2)], axis=0)
    steps = max(FEWEST_CHECKED_STEPS, int(np.cumprod(among_peers[1:] <= TOLERANCE).sum()))
    for peer, theirs in answers.items():
        gap = differences(ours, theirs)[: 1 + steps].max()
        workload.say(f"{peer} ({sides[peer].setting.name}) agrees to {gap:.1e} over {steps} steps")
        if not gap <= TOLERANCE:
            raise BenchmarkError(f"{workload.name}: the logits or losses of {peer} differ by {gap:.1e}")


def compare_training(workload: Workload, measure_fma_peak: Callable[[], float]) -> Race:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as processes:
        operations = prepare(workload, workload.steps, folder)
        first_steps = {}

        def start(setting: Setting) -> Side:
            side = processes.enter_context(Side(setting, [str(workload.batch), folder]))
            first_steps[side] = side.ask_alone("start", 0)[0]
            return side

        sides = {TFCPP: start(Setting(TFCPP, [program("train")]))}
        for peer, families in training_peers(workload.trial_steps).items():
            earlier = set(first_steps)
            sides[peer] = fastest_setting(workload, families, start)
            for loser in set(first_steps) - earlier - {sides[peer]}:
                loser.close()
            if peer == TENSORFLOW:
                keras_start = min(seconds for side, seconds in first_steps.items() if side not in earlier)

        def epoch(side: Side) -> float:
            return side.ask_alone("fit", workload.steps)[0]

        take_turns(list(sides.values()), 1, epoch)
        times = take_turns(list(sides.values()), ROUNDS, epoch)
        share = operations * workload.batch / median(times[0]) / measure_fma_peak()
        memory = sides[TFCPP].peak_bytes(), sides[TENSORFLOW].peak_bytes()

        check_agreement(workload, sides)
        starts = first_steps[sides[TFCPP]], keras_start
        return Race(workload.name, dict(zip(sides, times, strict=True)), TENSORFLOW, starts, memory, share)
