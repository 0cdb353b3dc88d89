# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.

build_packages=(g++ cmake ninja-build ccache libboost-dev libboost-graph-dev libboost-locale-dev
  libfmt-dev nlohmann-json3-dev libcli11-dev libcsv-dev libhowardhinnant-date-dev libpugixml-dev
  libutf8proc-dev libjs-dygraphs)
deb_packages=(dpkg-dev file)
# shellcheck disable=SC2034 # For the scripts that source this file.
test_packages=("${build_packages[@]}" "${deb_packages[@]}" libgtest-dev libgmock-dev
  libbenchmark-dev python3 python3-jsonschema jq fish zsh)

install_packages() {
  if ! command -v dpkg-query >/dev/null || ! command -v apt-get >/dev/null; then
    echo "fleetsim: not a Debian system; it needs the equivalents of: $*" >&2
    return
  fi
  local missing=() package
  for package in "$@"; do
    if [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) != installed* ]]; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  echo "fleetsim: installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 </dev/null
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# build FOLDER TARGET [CMAKE_OPTION...]: says nothing when there is nothing to do.
build() {
  local root folder=$1 target=$2
  root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
  shift 2
  mkdir -p "$folder"
  (
    # Two commands started together must not build into one folder at once.
    if command -v flock >/dev/null; then flock 9; fi
    if [[ ! -f $folder/build.ninja ]] || (($# > 0)); then
      local launcher=()
      if command -v ccache >/dev/null; then launcher=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
      cmake -S "$root" -B "$folder" -G Ninja --log-level=WARNING "${launcher[@]}" "$@" >/dev/null
    fi
    if [[ ! -f $folder/build.log ]]; then echo "fleetsim: building; this takes a few minutes" >&2; fi
    local log=$folder/build.log
    if ! ninja -C "$folder" -j "$(getconf _NPROCESSORS_ONLN)" "$target" >"$log" 2>&1; then
      cat "$log" >&2
      exit 3
    fi
  ) 9>"$folder/.lock" </dev/null
}
