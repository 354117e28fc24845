#!/usr/bin/env bash
# abi_test.sh FOLDER: builds the shared library there, checks that it exports nothing foreign, and
# compares its binary interface with the release's. A break needs a new SOVERSION. It then builds
# the release's examples against that release, and runs them on the new library.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
release=$(cat "$here/release")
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

old=$work/$release
# run_old_program COMPILER EXAMPLE [ARGUMENT...]
run_old_program() {
  "$1" "$old/examples/$2" -I"$old/include" -L"$old/build/src" -ltilelife -o "$old/program"
  diff <(LD_LIBRARY_PATH=$old/build/src "$old/program" "${@:3}" || echo "failed on the release") \
    <(LD_LIBRARY_PATH=$work/current/src "$old/program" "${@:3}" || echo "failed on this version")
}
run_old_program cc run_file.c "$old/examples/acorn.rle" 5206
run_old_program c++ coupled_heat.cpp
echo "abi: the release's programs print the same on this version"
