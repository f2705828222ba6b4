"""Benchmarks whose sides are short programs that time themselves."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path

from eager_torch import libtorch_program
from report import TFCPP, Race
from side import Setting, program, run_once


def compare_with_c_api(name: str, timer: str, function: str, variants: Sequence[str]) -> Race:
    """The program `timer` times both sides itself. It takes one of the variants as its argument."""
    races = []
    for onednn, variant in product("01", variants):
        lines = run_once(Setting(function, [program(timer), variant], {"TF_ENABLE_ONEDNN_OPTS": onednn}))
        races.append(Race(name, dict(zip((TFCPP, function), zip(*lines, strict=True), strict=True)), function))
    return min(races, key=Race.ratio)


def compare_eager_op(op: str) -> Race:
    race = compare_with_c_api(f"eager_{op}", "eager_op", "TFE_Execute", [op])
    libtorch = [seconds for (seconds,) in run_once(Setting("LibTorch", [libtorch_program(), op]))]
    return replace(race, seconds={**race.seconds, "LibTorch": libtorch})


def compare_session_run() -> Race:
    return compare_with_c_api("session_run", "session_run", "TF_SessionRun", ["pool", "inline"])


def compare_graph_build(name: str, nodes: int) -> Race:
    script = str(Path(__file__).with_name("graph_build.py"))
    sides = (
        Setting(TFCPP, [program("graph_build"), str(nodes)]),
        Setting("Python TensorFlow", [sys.executable, script, str(nodes)]),
    )
    rounds = [[run_once(side)[0][0] for side in sides] for _ in range(3)]
    return Race(name, {side.name: [times[i] for times in rounds] for i, side in enumerate(sides)}, sides[1].name)
