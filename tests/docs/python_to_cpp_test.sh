#!/usr/bin/env bash
# Checks that each row of docs/python-to-cpp.tsv names a C++ symbol and a test that exist.
# Usage: python_to_cpp_test.sh SOURCE_FOLDER BUILD_FOLDER COMPILER
set -euo pipefail
table=$1/docs/python-to-cpp.tsv

tests=$(for program in "$2"/bin/*_tests; do "$program" --gtest_list_tests; done |
  awk '/^[^ ]/ { suite = $1; sub(/.*\//, "", suite); next } { sub(/\/.*/, "", $1); print suite $1 }')
awk -F'\t' -v parity="$1/tests/parity/" '
  # Whether cases/AREA.cc has the symbol in full, or for a member, its last part.
  function uses(area, symbol,    line) {
    if (!(area in code)) while ((getline line <(parity area ".cc")) > 0) code[area] = code[area] line "\n"
    sub(/^.*::[A-Z][^:]*::/, "[.>:]", symbol)
    return code[area] ~ (symbol "[^A-Za-z0-9_]")
  }
  # Whether parity/FILE.py has the last part of the Python name.
  function spells(file, name,    line) {
    sub(/^parity\//, "", file)
    if (!(file in code)) while ((getline line <(parity file)) > 0) code[file] = code[file] line "\n"
    sub(/^.*\./, "", name)
    return code[file] ~ ("[^A-Za-z0-9_]" name "[^A-Za-z0-9_]")
  }
  NR == FNR { exists[$0] = 1; next }
  FNR > 1 && (NF != 3 || seen[$1]++ || !($3 ~ /^cases\// ? uses($3, $2) : $3 ~ /^parity\// ? spells($3, $1) : $3 in exists)) {
    print FILENAME ":" FNR ": expected a new name, a symbol, and a test or an area of cases that uses it, got: " $0
    failed = 1
  }
  END { exit failed }' <(echo "$tests") "$table"

# A using-declaration names any symbol, overloaded or not. That of a member needs a derived class.
awk -F'\t' '
  NR == 1 { print "#include <tfcpp/raw_ops.h>\n#include <tfcpp/tfcpp.h>\nnamespace tf = tfcpp;\nusing F = void (*)();"; next }
  {
    owner = $2
    sub(/::[^:]*$/, "", owner)
    print "#line " NR " \"" FILENAME "\""
    print (owner ~ /::[A-Z][^:]*$/ ? "struct Row" NR " : " owner : "namespace row" NR) " { using " $2 "; };"
  }' "$table" |
  "$3" -std=c++20 -fsyntax-only -I "$1/include" -isystem "$2/generated/include" -x c++ -
