#!/usr/bin/env bash
# install_test.sh BUILD_FOLDER COMPILER
# Installs outside the checkout, moves the result, and builds the README's example against it.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/first" >/dev/null
mv "$work/first" "$work/prefix"

stepped=$(echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | "$work/prefix/bin/tilelife" run -)
diff <(echo "$stepped") <(echo '[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]')

# shellcheck disable=SC2016
sed -n '/^```cpp$/,/^```$/{/^```/d;p}' "$here/../../README.md" >"$work/readme.cpp"
cmake -S "$here/consumer" -B "$work/build" -G Ninja -DCMAKE_CXX_COMPILER="$2" \
  -DCMAKE_PREFIX_PATH="$work/prefix" -DSOURCE="$work/readme.cpp" >/dev/null
cmake --build "$work/build"

# The acorn settles at generation 5206 with 633 cells.
cd "$work"
# shellcheck disable=SC2016
echo 'bo$3bo$2o2b3o!' >acorn.rle
diff <(build/consumer) <(echo '633 cells at generation 5206')
