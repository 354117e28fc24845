#!/usr/bin/env bash
# source_test.sh [configure] [subdirectory] [fetch] [pip]
# The routes that start from the sources, by default all. Each but the first compiles the library.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
root=$here/../..

# A repository of the sources as they are now, committed or not.
mkdir sources
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --ignore-failed-read -T - -c | tar -C sources -x
quietly git -C sources init --initial-branch main
quietly git -C sources add --all
quietly git -C sources -c user.name=test -c user.email=test -c commit.gpgsign=false commit -m Sources

only_the_librarys_needs=(--no-warn-unused-cli)
for package in CLI11 GIF GTest MPI PNG Python benchmark pybind11 rapidcheck; do
  only_the_librarys_needs+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

route_configure() {
  echo configure
  quietly cmake -S sources -B plain
  grep -q 'the tilelife command: on' log || fail "a plain build lacks the program"
  quietly cmake -S sources -B plain "${only_the_librarys_needs[@]}"
  grep -q 'the tilelife command: off, for want of the package' log || fail "no reason is given"
  ! cmake -S sources -B plain -DTILELIFE_BUILD_PROGRAM=ON >log 2>&1 || fail "a wish was ignored"
  grep -q 'TILELIFE_BUILD_PROGRAM asks for' log || fail "the error does not name the wish"
}

route_subdirectory() {
  cmake_consumer add_subdirectory-c C -DSUBDIRECTORY="$work/sources" -DCMAKE_UNITY_BUILD=ON \
    "${only_the_librarys_needs[@]}"
  diff <(echo libtilelife.a) \
    <(find add_subdirectory-c/tilelife -type f \( -name '*.a' -o -executable \) -printf '%f\n')
  quietly cmake --install add_subdirectory-c --prefix installed
  [[ ! -e installed ]] || fail "a subproject added to its parent's installation"
}

route_fetch() {
  local options=(-DGIT_URL="file://$work/sources" -DBUILD_SHARED_LIBS=ON -DCMAKE_UNITY_BUILD=ON
    -DFETCHCONTENT_BASE_DIR="$work/fetched" "${only_the_librarys_needs[@]}")
  cmake_consumer FetchContent CXX "${options[@]}"
  cmake_consumer FetchContent Fortran "${options[@]}" -DTILELIFE_BUILD_FORTRAN=ON
  python3 "$here/symbols.py" check "$(find fetched -name libtilelife.so)"
}

route_pip() {
  echo pip
  python3 -m venv venv
  quietly venv/bin/pip wheel --no-deps --wheel-dir wheels "git+file://$work/sources"
  quietly venv/bin/pip install wheels/tilelife-*.whl pytest
  venv/bin/python -B -m pytest sources/tests/python
  for file in py.typed _core.pyi; do quietly ls venv/lib/*/site-packages/tilelife/$file; done
}

[[ $# != 0 ]] || set -- configure subdirectory fetch pip
for route in "$@"; do "route_$route"; done
