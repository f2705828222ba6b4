"""Times one warm call of a saved model in tfcpp, a libtensorflow session, OpenVINO, ONNX Runtime and LiteRT.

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

from report import TFCPP, Race
from side import BenchmarkError, Setting, Side, program, run_once, run_quietly, take_turns

MODELS = ("mlp", "convnet", "small_resnet", "lstm", "transformer", "mobilenet_v2", "resnet50")
LIBTENSORFLOW = "libtensorflow"
ROUNDS = 9
TRIAL_ROUNDS = 3
WORTH_ONE_THREAD = 1e8
"""The most float operations for which a peer is also tried on one thread."""
TURN_SECONDS = 0.1
WARM_CALLS = 2
TOLERANCE = 1e-4
BFLOAT16_TOLERANCE = 5e-2
"""Deep networks with random weights magnify rounding past any bound. There, ours may be as far off as the peer."""
EXPORTER = Path(__file__).with_name("export_model.py")
CONVERTER = Path(__file__).with_name("convert_model.py")
PEERS = Path(__file__).with_name("infer_peers.py")


@dataclass(frozen=True)
class Workload:
    model: str
    batch: int
    precision: str = "f32"

    @property
    def name(self) -> str:
        suffix = "" if self.precision == "f32" else f"_{self.precision}"
        return f"infer{'' if self.batch == 1 else self.batch}_{self.model}{suffix}"

    def say(self, message: str) -> None:
        print(f"{self.name}: {message}", file=sys.stderr)


UNTUNED_WORKLOADS = [
    Workload("wide_mlp", 1),
    Workload("wide_mlp", 512),
    Workload("odd_convnet", 7),
    Workload("conv1d", 16),
    Workload("gru", 1),
    Workload("bidirectional", 8),
    Workload("unet", 1),
    Workload("efficientnet_b0", 1),
    Workload("densenet121", 1),
    Workload("bert_base", 1),
]


def exported(workload: Workload) -> Path:
    """The folder of the model in every side's format. It is named by all that makes it, so it is made once."""
    peers_python = os.environ["TFCPP_PEERS_PYTHON"]
    batches = [str(each.batch) for each in UNTUNED_WORKLOADS if each.model == workload.model] or ["1", "32"]
    sources = [path.read_text() for path in (EXPORTER, CONVERTER, *sorted(EXPORTER.parent.glob("*models.py")))]
    digest = hashlib.sha256(repr([sys.executable, peers_python, batches, *sources]).encode()).hexdigest()[:12]
    folder = Path(os.environ["TFCPP_BENCH_MODELS"]) / f"{workload.model}-{digest}"
    if not folder.exists():
        workload.say(f"exporting to {folder} (once)")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch) / "model"
            run_quietly(Setting("The export", [sys.executable, EXPORTER, workload.model, draft, *batches]))
            run_quietly(Setting("The conversion", [peers_python, CONVERTER, draft]))
            draft.rename(folder)
    return folder


def count_operations(folder: Path, batch: int) -> int:
    return batch * int((folder / "operations.txt").read_text())


def settings_by_side(folder: Path, workload: Workload, threads: int) -> dict[str, list[Setting]]:
    """A peer may use fewer threads than it is allowed, if that is faster."""
    batch = workload.batch
    x = folder / f"x{batch}.npy"
    counts = sorted({str(threads), "1" if count_operations(folder, batch) < WORTH_ONE_THREAD else str(threads)})
    endpoints = (folder / "endpoints.txt").read_text().split()
    session = [*map(str, (folder / "saved_model", x)), *endpoints, *map(str, np.load(x).shape)]

    def in_python(name: str, module: str, python: str = "TFCPP_PEERS_PYTHON") -> list[Setting]:
        command = [os.environ[python], str(PEERS), module]
        return [Setting(f"{name} (threads={count})", [*command, count, folder, x]) for count in counts]

    ours = [Setting(TFCPP, [program("infer"), workload.precision, folder / "saved_model", x])]
    if workload.precision == "bf16":
        return {TFCPP: ours, "OpenVINO": in_python("OpenVINO", "openvino_bf16")}
    return {
        TFCPP: ours,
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
        "LiteRT": in_python("LiteRT", "litert", "TFCPP_FRAMEWORKS_PYTHON"),
    }


def check_output(workload: Workload, side: Side, folder: Path) -> float:
    """How far the side's output is from Keras's, as a share of the largest value."""
    expected = np.load(folder / f"y{workload.batch}.npy").ravel()
    output = np.array(side.ask_alone("output", 0))
    if output.shape != expected.shape:
        raise BenchmarkError(f"{workload.name}: {side.setting.name} gave {output.size} numbers, not {expected.size}")
    difference = float(np.abs(output - expected).max() / np.abs(expected).max())
    if workload.precision == "f32" and not difference <= TOLERANCE:
        raise BenchmarkError(f"{workload.name}: {side.setting.name}'s output differs from Keras's by {difference:.1e}")
    return difference


def bfloat16_error(setting: Setting, folder: Path) -> float:
    """The mean over 32 samples of what `check_output` measures, since for one it varies by a factor of three."""
    expected = np.load(folder / "y32.npy")
    outputs = run_once(Setting(setting.name, [*setting.command[:-1], folder / "x32.npy", "each"]))
    return float(np.mean(np.abs(outputs - expected).max(axis=1) / np.abs(expected).max(axis=1)))


def time_calls(sides: Sequence[Side], rounds: int) -> list[list[float]]:
    calls = {side: max(1, round(TURN_SECONDS / side.ask_alone("time", WARM_CALLS)[0])) for side in sides}
    return take_turns(sides, rounds, lambda side: side.ask_alone("time", calls[side])[0])


def fastest(settings: Sequence[Setting], start: Callable[[Setting, ExitStack], Side]) -> Setting:
    if len(settings) == 1:
        return settings[0]
    with ExitStack() as processes:
        times = time_calls([start(setting, processes) for setting in settings], TRIAL_ROUNDS)
    return settings[int(np.argmin(np.median(times, axis=1)))]


def compare_inference(workload: Workload, threads: int, measure_fma_peak: Callable[[], float]) -> Race:
    folder = exported(workload)
    differences: list[float] = []

    def start_checked(setting: Setting, processes: ExitStack) -> Side:
        side = processes.enter_context(Side(setting, []))
        differences.append(check_output(workload, side, folder))
        return side

    candidates = settings_by_side(folder, workload, threads)
    chosen = {name: fastest(settings, start_checked) for name, settings in candidates.items()}
    with ExitStack() as processes:
        sides = dict(zip(chosen, map(partial(start_checked, processes=processes), chosen.values()), strict=True))
        workload.say(f"{', '.join(setting.name for setting in chosen.values())} agree to {max(differences):.1e}")
        seconds = dict(zip(sides, time_calls(list(sides.values()), ROUNDS), strict=True))
        if workload.precision == "bf16":
            error, peer_error = (bfloat16_error(setting, folder) for setting in chosen.values())
            workload.say(f"tfcpp is {error:.1e} from float32, and OpenVINO {peer_error:.1e}")
            if not error <= max(BFLOAT16_TOLERANCE, peer_error):
                raise BenchmarkError(f"{workload.name}: tfcpp is less accurate than OpenVINO")
            return Race(workload.name, seconds, "OpenVINO")
        ours, theirs = (sides[name].ask_alone("start", 0)[0] for name in (TFCPP, LIBTENSORFLOW))
        memory = sides[TFCPP].peak_bytes(), sides[LIBTENSORFLOW].peak_bytes()
    share = count_operations(folder, workload.batch) / median(seconds[TFCPP]) / measure_fma_peak()
    return Race(workload.name, seconds, LIBTENSORFLOW, (ours, theirs), memory, share)
