"""Times tfcpp against its peers, and prints Markdown tables."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from statistics import median

import inference
import training
from chart import chart
from eager_torch import EXPRESSIONS
from growth import growth_table
from interfaces import interfaces_table
from ops import compare_pipeline, ops_table
from ranks import ranks_table
from report import Race, table
from side import BenchmarkError, Setting, proc_field, program, run_once
from small_calls import compare_eager_op, compare_graph_build, compare_session_run

type Groups = Mapping[str, Mapping[str, Callable[[], Race]]]

DEFAULT = ("training", "inference", "eager")
TABLES = {"ops": ops_table, "interfaces": interfaces_table, "ranks": ranks_table, "growth": growth_table}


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


def all_groups(threads: int, measure_fma_peak: Callable[[], float]) -> Groups:
    def trainings(workloads: list[training.Workload]) -> dict[str, Callable[[], Race]]:
        return {each.name: partial(training.compare_training, each, measure_fma_peak) for each in workloads}

    def calls(workloads: list[inference.Workload]) -> dict[str, Callable[[], Race]]:
        return {each.name: partial(inference.compare_inference, each, threads, measure_fma_peak) for each in workloads}

    return {
        "training": trainings(training.WORKLOADS),
        "inference": calls([inference.Workload(model, 1) for model in inference.MODELS]),
        "inference32": calls([inference.Workload(model, 32) for model in inference.MODELS]),
        "inference_bf16": calls([inference.Workload(model, 1, "bf16") for model in inference.MODELS]),
        "untuned_training": trainings(training.UNTUNED_WORKLOADS),
        "untuned_inference": calls(inference.UNTUNED_WORKLOADS),
        "eager": {f"eager_{op}": partial(compare_eager_op, op) for op in EXPRESSIONS},
        "others": {
            "image_pipeline": compare_pipeline,
            "session_run": compare_session_run,
            "graph_10k": partial(compare_graph_build, "graph_10k", 10_000),
            "graph_100k": partial(compare_graph_build, "graph_100k", 100_000),
        },
    }


def parse_arguments(groups: Groups) -> argparse.Namespace:
    names = [*groups, *TABLES, *(name for members in groups.values() for name in members)]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}; by default {DEFAULT}")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write a row for each workload")
    parser.add_argument("--chart", type=Path, metavar="FILE.svg", help="draw the speed-ups of the models")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in names]:
        parser.error(f"there is no benchmark '{unknown[0]}'. Choose from {', '.join(names)}")
    return options


def announced(race: Race) -> Race:
    """A group's table comes only at its end, and not at all if a later check fails."""
    print(table("Result", [race]), file=sys.stderr)
    return race


def main() -> None:
    threads = share_processors()
    os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
    peaks: list[float] = []

    def measure_fma_peak() -> float:
        peaks.append(run_once(Setting("fma_peak", [program("fma_peak"), str(threads)]))[0][0])
        return peaks[-1]

    groups = all_groups(threads, measure_fma_peak)
    options = parse_arguments(groups)
    chosen = set(options.names or DEFAULT)
    measure_fma_peak()
    results: list[Race] = []
    for group, members in groups.items():
        if races := [announced(run()) for name, run in members.items() if chosen & {group, name}]:
            print(table(group, races), end="\n\n", flush=True)
            results += races
    for name in sorted(chosen & TABLES.keys()):
        print(TABLES[name](), end="\n\n")
    processor = proc_field("/proc/cpuinfo", "model name")
    print(f"{processor}, {threads} threads, float32 FMA peak {median(peaks) / 1e9:.0f} GFLOP/s.")
    if options.json:
        options.json.write_text(json.dumps([race.as_json() for race in results], indent=2) + "\n")
    if options.chart and (models := [race for race in results if race.share_of_peak is not None]):
        options.chart.write_text(chart(models))


if __name__ == "__main__":
    try:
        main()
    except BenchmarkError as error:
        sys.exit(f"bench: {error}")
