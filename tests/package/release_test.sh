#!/usr/bin/env bash
# release_test.sh BUILD_FOLDER
# Runs the code in the last release's README, manual and examples on a finished build.
set -euo pipefail
build=$(realpath "$1")
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

release=$(cat "$here/release")
if ! git -C "$here" cat-file -e "$release" 2>/dev/null; then
  echo "SKIPPED: this copy's history lacks the release $release"
  exit 0
fi
mkdir released
git -C "$here/../.." archive "$release" | tar -x -C released
TILELIFE_MANUAL=$work/released ctest --test-dir "$build" -R '^docs$' --no-tests=error --verbose </dev/null

quietly cmake --install "$build" --prefix prefix
quietly cmake -S "$here/released_examples" -B examples -G Ninja -DCMAKE_PREFIX_PATH="$work/prefix" \
  -DEXAMPLES="$work/released/examples" "-D$(grep ^Python_EXECUTABLE: "$build/CMakeCache.txt")"
ln -s "$build/python" examples/python
quietly cmake --build examples
ctest --test-dir examples --no-tests=error --output-on-failure </dev/null
