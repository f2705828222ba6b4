# `./dev test --sanitize` and `./dev fuzz`. Sourced by ./dev.

# Makes Clang the compiler, over the C++ environment's headers and libraries.
use_clang() {
  local clang target=x86_64-conda-linux-gnu
  clang=$(environment environment-clang.yml) || exit
  export CC=$clang/bin/clang-22 CXX=$clang/bin/clang++-22
  export CFLAGS="--no-default-config --target=$target --gcc-toolchain=$prefix --sysroot=$prefix/$target/sysroot"
  # GCC built the libraries, and spells the names of constrained templates as Clang 17 did.
  export CXXFLAGS="$CFLAGS -fclang-abi-compat=17" LDFLAGS="-Wl,-rpath,$prefix/lib -Wl,-rpath-link,$prefix/lib"
  local symbols=external_symbolizer_path=$clang/bin/llvm-symbolizer-22
  # libprotobuf is not instrumented, so the containers that it fills would look overrun.
  export ASAN_OPTIONS=$symbols:detect_container_overflow=0:allocator_may_return_null=1
  export OMPI_MCA_memory=^patcher OMPI_MCA_osc=^ucx # Open MPI would patch the functions that the sanitizers replace.
  export UBSAN_OPTIONS=$symbols:print_stacktrace=1
  export LSAN_OPTIONS=suppressions=$root/tools/leaks.supp:print_suppressions=0
  export TSAN_OPTIONS=$symbols:ignore_noninstrumented_modules=1:suppressions=$root/tools/races.supp
}

test_sanitized() {
  use_preset sanitize
  build
  run_tests "$@"
  use_preset sanitize-threads
  build core_tests data_tests dispatch_tests engine_tests graph_tests keras_tests lite_tests load_tests runtime_tests
  run_tests -R '[Tt]hread' -E 'NOT_BUILT' "$@"
}

# What a run learns stays in the cache for the next. An input that fails is written to the current folder.
fuzz() {
  use_preset sanitize
  build fuzzer
  (($# > 0)) || set -- npy checkpoint graph config datasets
  local reader
  for reader in "$@"; do mkdir -p "$cache/corpus/$reader"; done
  printf '%s\n' "$@" | xargs -P "$(nproc)" -I {} "$out/bin/fuzzer" --{} "$cache/corpus/{}" \
    -max_total_time="${TFCPP_FUZZ_SECONDS:-300}" -timeout=20 -artifact_prefix={}- -verbosity=0 -print_final_stats=1
}
