"""Times one batch of each training workload through each of tfcpp's interfaces."""

import tempfile

from report import markdown, milliseconds
from side import Setting, program, run_once
from training import UNTUNED_WORKLOADS, WORKLOADS, Workload, prepare

INFERENCE = ("Loaded", "`function`", "`Session`", "`predict`", "Eager", "Two callers")
TRAINING = ("`fit`", "`train_on_batch`", "Traced tape", "Eager tape")


def row(workload: Workload) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        prepare(workload, workload.trial_steps, folder)
        (seconds,) = run_once(Setting("The interfaces", [program("interfaces"), str(workload.batch), folder]))
    return [f"`{workload.model}`, {workload.batch}", *map(milliseconds, seconds)]


def interfaces_table() -> str:
    return markdown(["Milliseconds a batch", *INFERENCE, *TRAINING], map(row, WORKLOADS + UNTUNED_WORKLOADS))
