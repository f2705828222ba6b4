# Clang with its sanitizers and libFuzzer, for `./dev test --sanitize` and `./dev fuzz`. The libraries are environment.yml's.
channels:
  - conda-forge
dependencies:
  - clang-22=22.1.0=default*
  - compiler-rt22=22.1.0
  - llvm-tools-22=22.1.0  # For the symbols in a report.
