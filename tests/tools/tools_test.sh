#!/usr/bin/env bash
# tools_test.sh ROOT: tries ./dev, the tfcpp program and the floors check from a folder of its own.
set -euo pipefail

root=$1
work=$(mktemp -d -t 'tfcpp test.XXXXXX')
trap 'rm -rf "$work"' EXIT
cd "$work"
ln -s "$root/dev" dev

# expect STATUS PATTERN COMMAND...: the command's status, and a glob for its "standard output|standard error".
expect() {
  local status=0 printed
  "${@:3}" >out 2>err || status=$?
  printed="$(<out)|$(<err)"
  [[ $status == "$1" && $printed == $2 ]] && return
  echo "'${*:3}' exited with $status and printed '$printed'. Expected $1 and '$2'"
  exit 1
}

expect 0 'Usage: *|' ./dev help
expect 2 "|*unknown command 'frobnicate'*" ./dev frobnicate
expect 2 "|*no file 'absent.cc'*" ./dev run absent.cc
expect 0 '|' ./dev build tfcpp

expect 0 '*version*|' ./dev cli --help
expect 0 'tfcpp [0-9]*libtensorflow 2.*|' ./dev cli version
expect 1 '*|tfcpp: *libtensorflow*' env TFCPP_TENSORFLOW_LIBRARY=absent.so ./dev cli version
expect 2 '|*frobnicate*' ./dev cli frobnicate
expect 2 '|*version*' ./dev cli

cat >'my program.cc' <<'END'
#include <tfcpp/tfcpp.h>

#include <iostream>

int main(int, char** argv) {
  tfcpp::np::save(argv[1], tfcpp::constant({1, 2}) * 2);
  std::cout << tfcpp::to_string(tfcpp::np::load(argv[1]));
  return 7;
}
END
expect 7 '?2 4?|' ./dev run 'my program.cc' 'my array.npy'
expect 0 '|' test -f 'my array.npy'

# floors FILE HEADER: checks a file that includes the header.
floors() {
  mkdir -p "${1%/*}"
  echo "#include $2" >"$1"
  awk -f "$root/tools/floors.awk" "$1"
}
expect 0 '|' floors src/dispatch/a.cc '"engine/plan.h"'
expect 0 '|' floors src/keras/a.cc '"tfcpp/raw_ops.h"'
expect 0 '|' floors src/kernels/a.cc '"hwy/highway.h"'
expect 1 'src/dispatch/a.cc:1: *not below*' floors src/dispatch/a.cc '<tfcpp/raw_ops.h>'
expect 1 '*not below*' floors src/kernels/a.cc '"runtime/c_api.h"'
expect 1 '*not below*' floors include/tfcpp/core/a.h '"tfcpp/ops/math.h"'
expect 1 '*callback*' floors src/engine/a.cc '"runtime/c_api.h"'
expect 1 '*public API*' floors src/keras/a.cc '"core/schema.h"'
expect 1 '*public header*' floors include/tfcpp/ops/a.h '"core/schema.h"'
expect 1 '*public header*' floors include/tfcpp/ops/a.h '<zip.h>'
expect 0 '|' floors include/tfcpp/interop/a.h '<Eigen/Core>'
expect 1 '*no floor*' floors src/attic/a.cc '<vector>'
