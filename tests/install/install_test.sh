#!/usr/bin/env bash
# install_test.sh BUILD COMPILER...: installs a build, moves it, and has each compiler build a user's project on it.
set -euo pipefail

build=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r "$(dirname "$0")/consumer" "$work"

cmake --install "$build" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/moved"
if grep -rF "$build" "$work/moved/lib/cmake" "$work/moved/lib/pkgconfig"; then exit 1; fi
for compiler in "$@"; do
  CXX=$compiler cmake --fresh -G Ninja -S "$work/consumer" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/moved"
  cmake --build "$work/build"
  "$work/build/train" "$work/model.keras"
done

read -ra flags < <(PKG_CONFIG_PATH=$work/moved/lib/pkgconfig pkg-config --cflags --libs tfcpp)
"${@: -1}" -std=c++20 "$work/consumer/train.cc" "${flags[@]}" -o "$work/train"
"$work/train"

# A deployment needs nothing from this machine but the C library.
for component in library program dependencies; do
  cmake --install "$build" --prefix "$work/deployed" --component "$component" >/dev/null
done
TFCPP_TENSORFLOW_LIBRARY=/absent "$work/deployed/bin/tfcpp" bench "$work/model.keras" --calls 1
! ldd "$work/deployed/bin/tfcpp" | grep '=>' | grep -vE "=> ($work|/(usr/)?lib)"
