"""Times an epoch of each training workload on one rank and on two, with one thread each."""

import tempfile
from statistics import median

from report import markdown, milliseconds
from side import Setting, program, run_once
from training import WORKLOADS, Workload, prepare

STEPS = 40
ROUNDS = 5


def row(workload: Workload) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        prepare(workload, STEPS, folder)

        def epoch(ranks: int) -> float:
            launcher = [
                "mpirun",
                "--allow-run-as-root",
                "--mca",
                "pml",
                "ob1",
                "--mca",
                "btl",
                "self,sm",
                "-n",
                str(ranks),
            ]
            command = [*launcher, str(program("ranks")), str(workload.batch), folder]
            return run_once(Setting("mpirun", command, {"TFCPP_THREADS": "1"}))[0][0]

        pairs = [(epoch(1), epoch(2)) for _ in range(ROUNDS)]
    times = [milliseconds(median(side) / STEPS) for side in zip(*pairs, strict=True)]
    return [f"`{workload.model}`", *times, f"**{median(one / two for one, two in pairs):.2f}x**"]


def ranks_table() -> str:
    return markdown(["Milliseconds a batch", "One rank", "Two ranks", "Speed-up"], map(row, WORKLOADS))
