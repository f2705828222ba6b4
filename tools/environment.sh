# Creates the conda-forge environments on first use. Sourced by ./dev, which sets $root and $out.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/tfcpp

say() { echo "dev: $*" >&2; }

# Prints the path of a conda-compatible installer.
installer() {
  local release=https://github.com/mamba-org/micromamba-releases/releases/download/2.3.2-0/micromamba-linux-64
  command -v micromamba || command -v mamba || command -v conda || {
    if [[ ! -x $cache/micromamba ]]; then
      say "downloading micromamba"
      curl --fail --location --silent --show-error --output "$cache/micromamba.part" "$release" || return
      chmod +x "$cache/micromamba.part"
      mv "$cache/micromamba.part" "$cache/micromamba"
    fi
    echo "$cache/micromamba"
  }
}

# Prints the folder of the environment that file $1 describes. It is named by content, so checkouts share it.
environment() {
  local file=$root/$1 folder tool
  folder=$cache/${1%.yml}-$(sha256sum <"$file" | cut -c1-12)
  mkdir -p "$cache"
  (
    flock 9
    [[ -e $folder/.complete ]] && exit
    say "creating $folder (once; it takes a few minutes)"
    tool=$(installer) || exit
    rm -rf "$folder"
    # Older releases of conda and mamba have no --yes here.
    CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
      "$tool" env create --quiet --prefix "$folder" --file "$file" >&2 </dev/null || exit
    touch "$folder/.complete"
  ) 9>"$folder.lock" || return
  echo "$folder"
}

# Puts the compiler and the tools on the PATH, and sets $prefix.
use_cpp_environment() {
  prefix=$(environment environment.yml) || exit
  export PATH=$prefix/bin:$PATH
  export CC=$prefix/bin/x86_64-conda-linux-gnu-gcc CXX=$prefix/bin/x86_64-conda-linux-gnu-g++
  export CCACHE_DIR=$cache/ccache CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1
  unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS
}

# Lets programs open .tflite files, unless the caller has chosen a library.
use_litert() {
  [[ -z ${TFCPP_LITERT_LIBRARY:-} ]] || return 0
  local folder
  folder=$(PIP_ROOT_USER_ACTION=ignore environment environment-lite.yml) || exit
  export TFCPP_LITERT_LIBRARY=$folder/lib/python3.12/site-packages/ai_edge_litert/libLiteRt.so
}

# Runs a command of the Python environment, which finds our programs through TFCPP_PROGRAMS.
in_python_environment() {
  local folder
  folder=$(environment environment-python.yml) || exit
  PATH=$folder/bin:$PATH PYTHONNOUSERSITE=1 KERAS_BACKEND=tensorflow TFCPP_PROGRAMS=$out/bin env -u PYTHONPATH "$@"
}
