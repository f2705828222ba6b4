"""One side of a benchmark, kept alive and warm in a process of its own.

It answers each line of standard input, a word and a count, with one line of numbers. training.py and inference.py list
their requests.
"""

import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self


class BenchmarkError(Exception):
    """A side failed, or the sides do not compute the same thing."""


@dataclass(frozen=True)
class Setting:
    name: str
    command: Sequence[str | Path]
    environment: Mapping[str, str] = field(default_factory=dict)


def program(name: str) -> Path:
    return Path(os.environ["TFCPP_PROGRAMS"]) / f"bench_{name}"


def run_quietly(setting: Setting) -> str:
    """What a program prints. Its errors are shown only if it fails."""
    environment = {**os.environ, **setting.environment}
    result = subprocess.run(setting.command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise BenchmarkError(f"{setting.name} failed:\n{result.stderr}")
    return result.stdout


def run_once(setting: Setting) -> list[list[float]]:
    """The numbers on each line that a short program prints."""
    return [[float(word) for word in line.split()] for line in run_quietly(setting).splitlines()]


class Side:
    def __init__(self, setting: Setting, arguments: Sequence[str]) -> None:
        self.setting = setting
        self._log = tempfile.TemporaryFile("w+")  # noqa: SIM115  # Closed by __exit__.
        self._process = subprocess.Popen(
            [*setting.command, *arguments],
            env={**os.environ, **setting.environment},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            text=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.kill()
            self._process.communicate()
        self._log.close()

    def ask(self, request: str, count: int) -> list[float]:
        assert self._process.stdout
        print(request, count, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer.strip():
            self._log.seek(0)
            raise BenchmarkError(f"{self.setting.name} failed:\n{self._log.read()}")
        return [float(word) for word in answer.split()]

    def ask_alone(self, request: str, count: int) -> list[float]:
        """Leaves the process stopped, so that its threads cannot spin in another side's turn."""
        self._process.send_signal(signal.SIGCONT)
        answer = self.ask(request, count)
        self._process.send_signal(signal.SIGSTOP)
        return answer

    def peak_bytes(self) -> int:
        return 1024 * int(proc_field(f"/proc/{self._process.pid}/status", "VmHWM").split()[0])


def take_turns(sides: Sequence[Side], rounds: int, measure: Callable[[Side], float]) -> list[list[float]]:
    """Each side's figure in each round. The first to go changes from round to round."""
    figures: dict[Side, list[float]] = {side: [] for side in sides}
    for turn in range(rounds):
        first = turn % len(sides)
        for side in (*sides[first:], *sides[:first]):
            figures[side].append(measure(side))
    return list(figures.values())


def proc_field(path: str, name: str) -> str:
    """The value on the first line `name: value` of a file in /proc."""
    lines = Path(path).read_text().splitlines()
    return next(line.partition(":")[2].strip() for line in lines if line.startswith(name))
