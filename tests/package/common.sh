# shellcheck shell=bash
# What the tests of the packages share. They work in a folder outside the checkout.

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# Shows the command's output only if it fails.
quietly() {
  "$@" >"$work/log" 2>&1 || { cat "$work/log" && fail "$@"; }
}

# Every consumer prints the cells of a glider after its first step.
check_consumer() {
  local printed
  printed=$("$@")
  [[ $printed == 000101011010 ]] || fail "$* printed $printed"
}

# check_program PREFIX
check_program() {
  check_consumer bash -c "printf '010\n001\n111\n000\n' | '$1/bin/tilelife' run - | tr -d '\n'"
}

# cmake_consumer FOLDER LANGUAGE [OPTIONS for cmake]
cmake_consumer() {
  echo "$1"
  quietly cmake -S "$here/consumer" -B "$1" -G Ninja -DLANGUAGE="$2" "${@:3}"
  quietly cmake --build "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
  check_consumer "$1/consumer"
}
