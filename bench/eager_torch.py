"""LibTorch's side of the small eager ops: C++ generated from a table, and built once against PyTorch's wheel."""

import hashlib
import os
from pathlib import Path

from side import Setting, run_quietly

EXPRESSIONS = {
    "add": "a + b",
    "broadcast": "a * row",
    "less": "a < b",
    "relu": "a.relu()",
    "exp": "a.exp()",
    "softmax": "a.softmax(-1)",
    "matmul": "a.mm(b)",
    "sum": "a.sum(1)",
    "reshape": "a.reshape({2, 8})",
    "transpose": "a.t().contiguous()",
}
PROGRAM = """
#include <ATen/ATen.h>
#include <c10/core/InferenceMode.h>
#include "bench/seconds.h"
int main(int, char** argv) {
  const c10::InferenceMode without_autograd;
  const at::Tensor a = at::arange(16.).reshape({4, 4}) / 8 - 1, b = a * 0.1, row = b[0];
  const std::string name = argv[1];
  CASES
}
"""


def libtorch_program() -> Path:
    """Given an op's name, it prints the seconds of one call in each round."""
    python = Path(os.environ["TFCPP_FRAMEWORKS_PYTHON"])
    cases = (
        f'if (name == "{name}") tfcpp::bench::print_rounds([&] {{ return {code}; }});'
        for name, code in EXPRESSIONS.items()
    )
    source = PROGRAM.replace("CASES", "\n".join(cases))
    digest = hashlib.sha256(repr([source, python, Path(__file__).with_name("seconds.h").read_text()]).encode())
    program = Path(os.environ["TFCPP_BENCH_MODELS"]) / f"libtorch-{digest.hexdigest()[:12]}"
    if not program.exists():
        (torch,) = python.parents[1].glob("lib/python3.12/site-packages/torch")
        program.parent.mkdir(parents=True, exist_ok=True)
        program.with_suffix(".cc").write_text(source)
        folders = [f"-I{Path(__file__).parents[1]}", f"-I{torch}/include", f"-L{torch}/lib", f"-Wl,-rpath,{torch}/lib"]
        libraries = ["-ltorch_cpu", "-lc10", "-Wl,--allow-shlib-undefined"]
        command = [os.environ["CXX"], "-std=c++20", "-O2", *folders, f"{program}.cc", "-o", str(program), *libraries]
        run_quietly(Setting("The compiler", command))
    return program
