"""Times tfcpp against its fastest peer on each workload, and prints Markdown tables."""

import argparse
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product, starmap
from pathlib import Path
from statistics import median

from inference import MODELS, Workload, compare_inference
from inference_report import inference_table
from ops import compare_pipeline, ops_table
from report import Comparison, markdown_table
from side import BenchmarkError, Setting, proc_field, program, run_once
from training import WORKLOADS, compare_training

EAGER_OPS = ("add", "broadcast", "less", "relu", "exp", "softmax", "matmul", "sum", "reshape", "transpose")


def share_processors() -> int:
    """Gives every side the same processors, and as many threads. Returns their number."""
    allowed = sorted(os.sched_getaffinity(0))
    count = os.environ.get("TFCPP_THREADS") or str(len(allowed))
    if not count.isdecimal() or not 1 <= int(count) <= len(allowed):
        raise BenchmarkError(f"TFCPP_THREADS must be a number from 1 to {len(allowed)}, got '{count}'")
    os.sched_setaffinity(0, allowed[: int(count)])
    for name in ("TFCPP_THREADS", "TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS", "OMP_NUM_THREADS"):
        os.environ[name] = count
    return int(count)


def compare_with_c_api(name: str, timer: str, function: str, variants: Sequence[str]) -> Comparison:
    """The program `timer` times both sides itself. It takes one of the variants as its argument."""
    results = []
    for onednn, variant in product(("off", "on"), variants):
        peer = f"{function} (oneDNN {onednn}, {variant})"
        environment = {"TF_ENABLE_ONEDNN_OPTS": str(int(onednn == "on"))}
        lines = run_once(Setting(peer, [program(timer), variant], environment))
        results.append(Comparison(name, peer, [(ours, theirs) for ours, theirs in lines]))
    return min(results, key=lambda result: median(result.ratios()))


def compare_graph_build(name: str, nodes: int) -> Comparison:
    script = str(Path(__file__).with_name("graph_build.py"))
    sides = (
        Setting("tfcpp", [program("graph_build"), str(nodes)]),
        Setting("Python", [sys.executable, script, str(nodes)]),
    )
    pairs = [(run_once(sides[0])[0][0], run_once(sides[1])[0][0]) for _ in range(3)]
    return Comparison(name, "Python TensorFlow", pairs)


def chosen_names(names: Sequence[str], groups: Mapping[str, Sequence[str]], default: Sequence[str]) -> list[str]:
    """The benchmarks that the command line names, singly or by group."""
    choices = ", ".join([*names, *groups])
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {choices}; by default all but inference32")
    chosen = [name for word in parser.parse_args().names or default for name in groups.get(word, [word])]
    if unknown := [name for name in chosen if name not in names]:
        parser.error(f"there is no benchmark '{unknown[0]}'. Choose from {choices}")
    return list(dict.fromkeys(chosen))


def main() -> None:
    threads = share_processors()
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    peaks: list[float] = []

    def measure_fma_peak() -> float:
        peaks.append(run_once(Setting("fma_peak", [program("fma_peak"), str(threads)]))[0][0])
        return peaks[-1]

    benchmarks: dict[str, Callable[[], Comparison]] = {
        **{workload.name: partial(compare_training, workload, measure_fma_peak) for workload in WORKLOADS},
        **{
            f"eager_{op}": partial(compare_with_c_api, f"eager_{op}", "eager_op", "TFE_Execute", [op])
            for op in EAGER_OPS
        },
        "image_pipeline": compare_pipeline,
        "session_run": partial(compare_with_c_api, "session_run", "session_run", "TF_SessionRun", ["pool", "inline"]),
        "graph_10k": partial(compare_graph_build, "graph_10k", 10_000),
        "graph_100k": partial(compare_graph_build, "graph_100k", 100_000),
    }
    inference = {workload.name: workload for workload in starmap(Workload, product(MODELS, (1, 32)))}
    groups = {
        group: [name for name, workload in inference.items() if workload.batch == batch]
        for group, batch in (("inference", 1), ("inference32", 32))
    }
    names = chosen_names(
        [*benchmarks, *inference, "ops"],
        {**groups, "eager": [f"eager_{op}" for op in EAGER_OPS]},
        default=[*benchmarks, "inference", "ops"],
    )

    measure_fma_peak()
    tables = []
    if results := [benchmarks[name]() for name in names if name in benchmarks]:
        tables.append(markdown_table(results))
    for members in groups.values():
        if calls := [compare_inference(inference[name], threads) for name in names if name in members]:
            tables.append(inference_table(calls))
    if "ops" in names:
        tables.append(ops_table())
    processor = proc_field("/proc/cpuinfo", "model name")
    print(f"{processor}, {threads} threads, float32 FMA peak {median(peaks) / 1e9:.0f} GFLOP/s.")
    print("Times are for one step, call or graph. A speed-up is the median of paired ratios.", *tables, sep="\n\n")


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"bench: {error}")
