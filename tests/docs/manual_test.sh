#!/usr/bin/env bash
# manual_test.sh SOURCE BUILD COMPILER: compiles the C++ of the README and the manual. Within a page, a block sees the
# blocks before it, and the names in manual_context.inc.
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
awk -v includes="$work/includes.h" '
  function end_page() { if (depth > 0) while (depth-- > 0) print "}"; depth = 0 }
  function emit(text,    is_program) {
    is_program = text ~ /int main\(/
    if (is_program) end_page()
    if (is_program) print "namespace program" NR " {"
    else print depth++ == 0 ? "void page" NR "() {" : "{"
    print "#line " first " \"" FILENAME "\"\n" text (is_program ? "}" : "")
  }
  FNR == 1 { end_page() }
  /^```$/ && inside { emit(block); inside = 0 }
  inside && /^#include/ { print >includes; $0 = "" }
  inside { block = block $0 "\n" }
  /^```cpp$/ { inside = 1; block = ""; first = FNR + 1 }
  END { end_page() }' "$1/README.md" "$1"/docs/*.md >"$work/pages.cc"
"$3" -std=c++20 -fsyntax-only -I "$1/include" -isystem "$2/generated/include" "${@:4}" \
  -include "$work/includes.h" -include "$(dirname "$0")/manual_context.inc" "$work/pages.cc"
