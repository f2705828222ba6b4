#!/usr/bin/env bash
# tidy.sh BUILD ENVIRONMENT CACHE FILE...: runs clang-tidy, from the project's root, on each source that is or includes
# a FILE. A pass is remembered in CACHE under a hash of all that it depends on, with no path of this checkout in it.
set -euo pipefail

out=$1 prefix=$2 passes=$3
shift 3
database=$out/tidy/compile_commands.json
mkdir -p "$out/tidy" "$passes"

# clang finds GCC's headers from the compiler's path. It also needs the sysroot, and none of GCC's tuning flags.
sed -E -e 's/ (-f[a-z][^ ]*|--param[ =][^ ]+|-Werror)//g' \
  -e "s| -std=| -Wno-unknown-warning-option \\\\\"--sysroot=$prefix/x86_64-conda-linux-gnu/sysroot\\\\\"&|" \
  "$out/compile_commands.json" >"$database"
clang-scan-deps -compilation-database "$database" -resource-dir-recipe modify-compiler-path >"$out/tidy/includes"

declare -A wanted unseen
for file in "$@"; do wanted[$file]=1 unseen[$file]=1; done
common=$(basename "$prefix" | cat - .clang-tidy "$0" | sha256sum)

queue=()
# Without -r, `read` undoes make's escapes. A rule is the object, the source, then its includes.
while read -a rule; do
  inputs=() selected=
  for path in "${rule[@]:1}"; do
    [[ $path == "$PWD"/* ]] || continue
    inputs+=("${path#"$PWD"/}")
    if [[ ${wanted[${inputs[-1]}]:-} ]]; then selected=1 unseen[${inputs[-1]}]=; fi
  done
  [[ $selected && ${inputs[0]} != build/* ]] || continue
  flags=$(grep -B1 -F "\"file\": \"${rule[1]}\"" "$database")
  key=$({ echo "$common ${flags//"$PWD"/}" && sha256sum "${inputs[@]}"; } | sha256sum | cut -c1-40)
  [[ -e $passes/$key ]] || queue+=("${inputs[0]}" "$passes/$key")
done <"$out/tidy/includes"

status=0
for file in "$@"; do
  [[ ${unseen[$file]} ]] || continue
  echo "$file: error: no build target compiles or includes this file"
  status=1
done

tidy_one() {
  local report
  echo "clang-tidy $2" >&2
  report=$(clang-tidy --quiet -p "$1" "$2" 2>&1) && touch "$3" && return
  grep -v 'warnings\? generated\.$' <<<"$report"
  return 1
}
export -f tidy_one
if ((${#queue[@]} > 0)); then
  printf '%s\0' "${queue[@]}" | xargs -0 -n 2 -P "$(nproc)" bash -c 'tidy_one "$@"' tidy "$out/tidy" || status=1
fi
exit "$status"
