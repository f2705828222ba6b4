"""Times one warm call of a saved model in tfcpp, a libtensorflow session, OpenVINO and ONNX Runtime.

Each side is a process that answers these requests:

    time CALLS   The median seconds of that many calls.
    output 0     The elements of the model's output.
    start 0      The seconds that loading and the first call took. Only tfcpp and libtensorflow are asked.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np

from inference_report import LIBTENSORFLOW, TFCPP, InferenceResult
from side import BenchmarkError, Setting, Side, program, run_quietly

MODELS = ("mlp", "convnet", "small_resnet", "lstm", "transformer", "mobilenet_v2", "resnet50")
ROUNDS = 12
TRIAL_ROUNDS = 3
FRESH_STARTS = 3
TURN_SECONDS = 0.1
MIN_CALLS = 3
TOLERANCE = 1e-4
EXPORTER = Path(__file__).with_name("export_model.py")
PEERS = Path(__file__).with_name("infer_peers.py")


@dataclass(frozen=True)
class Workload:
    model: str
    batch: int

    @property
    def name(self) -> str:
        return f"infer{'' if self.batch == 1 else self.batch}_{self.model}"

    def say(self, message: str) -> None:
        print(f"{self.name}: {message}", file=sys.stderr)


def exported(workload: Workload) -> Path:
    """The folder of the model in every side's format. It is named by all that makes it, so it is made once."""
    peers_python = os.environ["TFCPP_PEERS_PYTHON"]
    sources = [path.read_text() for path in (EXPORTER, PEERS, EXPORTER.with_name("models.py"))]
    digest = hashlib.sha256(repr([sys.executable, peers_python, *sources]).encode()).hexdigest()[:12]
    folder = Path(os.environ["TFCPP_BENCH_MODELS"]) / f"{workload.model}-{digest}"
    if not folder.exists():
        workload.say(f"exporting to {folder} (once)")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / "model"
            run_quietly(Setting("The export", [sys.executable, EXPORTER, workload.model, draft]))
            run_quietly(Setting("The conversion", [peers_python, PEERS, "convert", draft]))
            draft.rename(folder)
    return folder


def settings_by_side(folder: Path, batch: int, threads: int) -> dict[str, list[Setting]]:
    """A peer may use fewer threads than it is allowed, if that is faster."""
    x = folder / f"x{batch}.npy"
    counts = sorted({str(threads), "1"})
    endpoints = (folder / "endpoints.txt").read_text().split()
    session = [*map(str, (folder / "saved_model", x)), *endpoints, *map(str, np.load(x).shape)]

    def in_python(name: str, module: str) -> list[Setting]:
        command = [os.environ["TFCPP_PEERS_PYTHON"], str(PEERS), module]
        return [Setting(f"{name} (threads={count})", [*command, count, folder, x]) for count in counts]

    return {
        TFCPP: [Setting(TFCPP, [program("infer"), folder / "saved_model", x])],
        LIBTENSORFLOW: [
            Setting(
                f"{LIBTENSORFLOW} (threads={count}, {mode})",
                [program("infer_c_api"), mode, *session],
                {"TF_ENABLE_ONEDNN_OPTS": "1", "TF_NUM_INTRAOP_THREADS": count, "OMP_NUM_THREADS": count},
            )
            for count in counts
            for mode in ("pool", "inline")
        ],
        "OpenVINO": in_python("OpenVINO", "openvino"),
        "ONNX Runtime": in_python("ONNX Runtime", "onnxruntime"),
    }


def check_output(workload: Workload, side: Side, folder: Path) -> float:
    """How far the side's output is from Keras's, as a share of the largest value."""
    expected = np.load(folder / f"y{workload.batch}.npy").ravel()
    output = np.array(side.ask_alone("output", 0))
    if output.shape != expected.shape:
        raise BenchmarkError(f"{workload.name}: {side.setting.name} gave {output.size} numbers, not {expected.size}")
    difference = float(np.abs(output - expected).max() / np.abs(expected).max())
    if not difference <= TOLERANCE:
        raise BenchmarkError(f"{workload.name}: {side.setting.name}'s output differs from Keras's by {difference:.1e}")
    return difference


def take_turns(sides: Sequence[Side], rounds: int) -> list[list[float]]:
    """Each side's seconds a call, in each round. The first to go changes from round to round."""
    calls = {side: max(MIN_CALLS, round(TURN_SECONDS / side.ask_alone("time", MIN_CALLS)[0])) for side in sides}
    times: dict[Side, list[float]] = {side: [] for side in sides}
    for turn in range(rounds):
        first = turn % len(sides)
        for side in (*sides[first:], *sides[:first]):
            times[side] += side.ask_alone("time", calls[side])
    return list(times.values())


def fastest(settings: Sequence[Setting], start: Callable[[Setting, ExitStack], Side]) -> Setting:
    if len(settings) == 1:
        return settings[0]
    with ExitStack() as processes:
        times = take_turns([start(setting, processes) for setting in settings], TRIAL_ROUNDS)
    return settings[int(np.argmin(np.median(times, axis=1)))]


def start_seconds(setting: Setting) -> float:
    with Side(setting, []) as side:
        return side.ask("start", 0)[0]


def compare_inference(workload: Workload, threads: int) -> InferenceResult:
    folder = exported(workload)
    differences: list[float] = []

    def start_checked(setting: Setting, processes: ExitStack) -> Side:
        side = processes.enter_context(Side(setting, []))
        differences.append(check_output(workload, side, folder))
        return side

    candidates = settings_by_side(folder, workload.batch, threads)
    chosen = {name: fastest(settings, start_checked) for name, settings in candidates.items()}
    ours_and_session = chosen[TFCPP], chosen[LIBTENSORFLOW]
    with ExitStack() as processes:
        sides = dict(zip(chosen, map(partial(start_checked, processes=processes), chosen.values()), strict=True))
        workload.say(f"{', '.join(setting.name for setting in chosen.values())} agree to {max(differences):.1e}")
        seconds = dict(zip(sides, take_turns(list(sides.values()), ROUNDS), strict=True))
        memory = sides[TFCPP].peak_bytes(), sides[LIBTENSORFLOW].peak_bytes()
    starts = [[start_seconds(setting) for setting in ours_and_session] for _ in range(FRESH_STARTS)]
    ours, theirs = (median(column) for column in zip(*starts, strict=True))
    return InferenceResult(workload.model, workload.batch, seconds, (ours, theirs), memory)
