#!/usr/bin/env bash
# abi_test.sh FOLDER: builds the shared library there, checks that it exports nothing foreign, and
# compares its binary interface with the release's. A break needs a new SOVERSION.
set -euo pipefail

release=cf8bd07
here=$(cd "$(dirname "$0")" && pwd)
root=$(cd "$here/../.." && pwd)
work=$1

# build_library SOURCES BUILD_FOLDER. abidiff reads the types from the debugging information.
build_library() {
  cmake -S "$1" -B "$2" -G Ninja --log-level=WARNING -DBUILD_SHARED_LIBS=ON -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_BUILD_TYPE=Debug -DTILELIFE_BUILD_{PROGRAM,FORTRAN,PYTHON,TESTS}=OFF >/dev/null
  cmake --build "$2" >"$2/log" || { cat "$2/log" && exit 1; }
}

build_library "$root" "$work/current"
mapfile -t libraries < <(cd "$work/current" && find . -name 'libtilelife*.so')
[[ ${#libraries[@]} != 0 ]]
for library in "${libraries[@]}"; do
  if nm --dynamic --defined-only --format=just-symbols "$work/current/$library" |
    grep -vE '^(tilelife_|_Z(NK?|T[ISV]N)8tilelife)' | c++filt | grep .; then
    echo "abi: $library should hide these symbols" >&2 && exit 1
  fi
done

if ! git -C "$root" cat-file -e "$release" 2>/dev/null; then
  echo "abi: SKIPPED the comparison, since this copy's history lacks the release $release"
  exit 0
fi
mkdir -p "$work/$release"
git -C "$root" archive "$release" | tar -x -C "$work/$release"
build_library "$work/$release" "$work/$release/build"
for library in "${libraries[@]}"; do
  abidiff --no-added-syms --no-default-suppression --suppressions "$here/private.abignore" \
    "$work/$release/build/$library" "$work/current/$library"
done
