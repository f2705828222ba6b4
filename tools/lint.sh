# `./dev lint` and `./dev format`. Sourced by ./dev.

# Sets $cpp_files and $python_files, relative to the root, to those among the named files and folders, or to all.
select_files() {
  local path file paths=()
  for path in "$@"; do
    [[ -e $path ]] || usage_error "there is no file '$path'"
    paths+=("$(realpath --relative-base="$root" "$path")")
    [[ ${paths[-1]} != /* ]] || usage_error "'$path' is outside the project"
  done
  cd "$root"
  cpp_files=() python_files=()
  while IFS= read -r file; do
    case $file in
      *.cc | *.h) cpp_files+=("$file") ;;
      *.py) python_files+=("$file") ;;
    esac
  done < <(find "${paths[@]:-.}" \( -path ./build -o -name '.?*' \) -prune -o -type f -print | sed 's|^\./||' | sort -u)
  ((${#cpp_files[@]} + ${#python_files[@]} > 0)) || usage_error "there is no C++ or Python in '$*'"
}

format() {
  use_cpp_environment
  select_files "$@"
  ((${#cpp_files[@]} == 0)) || clang-format -i "${cpp_files[@]}"
  ((${#python_files[@]} > 0)) || return 0
  ruff check --quiet --no-cache --select I --fix "${python_files[@]}"
  ruff format --quiet --no-cache "${python_files[@]}"
}

# Runs one check, and notes its name in $failed if it finds fault.
check() { "${@:2}" || failed+=("$1"); }

lint() {
  local failed=() typed
  use_cpp_environment
  select_files "$@"
  if ((${#python_files[@]} > 0)); then
    check "ruff check" ruff check --quiet --no-cache "${python_files[@]}"
    check "ruff format" ruff format --quiet --no-cache --diff "${python_files[@]}"
    mapfile -t typed < <(printf '%s\n' "${python_files[@]}" | grep -v '^tests/')
    ((${#typed[@]} == 0)) || check mypy in_python_environment mypy --cache-dir build/mypy "${typed[@]}"
  fi
  if ((${#cpp_files[@]} > 0)); then
    check clang-format clang-format --dry-run --Werror "${cpp_files[@]}"
    check floors awk -f tools/floors.awk "${cpp_files[@]}"
    build generated/raw_ops.cc # Makes every generated header.
    check clang-tidy tools/tidy.sh "$out" "$prefix" "$cache/tidy" "${cpp_files[@]}"
  fi
  if ((${#failed[@]} > 0)); then
    say "lint failed: ${failed[*]}"
    exit 1
  fi
  say "lint passed: ${#cpp_files[@]} C++ and ${#python_files[@]} Python files"
}
