#!/usr/bin/env bash
# source_test.sh [configure] [subdirectory] [fetch] [pip] [fallback]
# The routes that start from the sources, by default all. Each but the first compiles the library.
set -euo pipefail
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
root=$here/../..
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# A repository of the sources as they are now, committed or not.
mkdir sources
git -C "$root" ls-files -z --cached --others --exclude-standard |
  tar -C "$root" --null --ignore-failed-read -T - -c | tar -C sources -x
quietly git -C sources init --initial-branch main
quietly git -C sources add --all
quietly git -C sources -c user.name=test -c user.email=test -c commit.gpgsign=false commit -m Sources

only_the_librarys_needs=(--no-warn-unused-cli)
for package in CLI11 GIF GTest MPI PNG Python benchmark nanobind rapidcheck; do
  only_the_librarys_needs+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
done

# Hides the system's libraries from CMake.
bare_system=('-DCMAKE_IGNORE_PREFIX_PATH=/;/usr;/usr/local')
local_copies=$(unpack_dependency_sources "$root/build/dependency-sources")
mapfile -t local_copies <<<"$local_copies"

route_configure() {
  echo configure
  quietly cmake -S sources -B plain
  grep -q 'the tilelife command: on' log || fail "a plain build lacks the program"
  quietly cmake -S sources -B plain "${only_the_librarys_needs[@]}"
  grep -q 'the tilelife command: off, for want of the package' log || fail "no reason is given"
  ! cmake -S sources -B plain -DTILELIFE_BUILD_PROGRAM=ON >log 2>&1 || fail "a wish was ignored"
  grep -q 'TILELIFE_BUILD_PROGRAM asks for' log || fail "the error does not name the wish"
  ! cmake -S sources -B bare "${bare_system[@]}" >log 2>&1 || fail "it fetched without being asked"
  grep -q 'TILELIFE_FETCH_DEPENDENCIES=ON' log || fail "the error does not offer to fetch"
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
}

# pip fetches what is missing, here all but {fmt}, which lies in a home prefix as a shared library.
route_pip() {
  echo pip
  quietly cmake -S "$root/build/dependency-sources/FMT" -B fmt -G Ninja -DBUILD_SHARED_LIBS=ON \
    -DFMT_DOC=OFF -DFMT_TEST=OFF -DCMAKE_INSTALL_PREFIX="$work/home"
  quietly cmake --build fmt --target install
  python3 -m venv venv
  CMAKE_ARGS="${bare_system[*]} ${local_copies[*]} -Dfmt_ROOT=$work/home" \
    quietly venv/bin/pip install "git+file://$work/sources" pytest
  quietly ldd venv/lib/*/site-packages/tilelife/_core*.so
  grep -q "$work/home/lib/libfmt" log || fail "the module does not find the home prefix"
  ! grep libtbb log || fail "oneTBB was not fetched"
  venv/bin/python -B -m pytest sources/tests/python
  for file in py.typed _core.pyi; do quietly ls venv/lib/*/site-packages/tilelife/$file; done
}

# An installation brings the dependencies that were fetched, and keeps a packager's search path.
route_fallback() {
  echo fallback
  quietly cmake -S sources -B fallback -G Ninja "${bare_system[@]}" "${local_copies[@]}" \
    -DTILELIFE_FETCH_DEPENDENCIES=ON -DTILELIFE_BUILD_{FORTRAN,MPI,PYTHON}=OFF \
    -DCMAKE_UNITY_BUILD=ON -DBUILD_SHARED_LIBS=ON -DCMAKE_INSTALL_RPATH=/packagers/path
  quietly cmake --build fallback
  quietly cmake --install fallback --prefix complete
  rm -r fallback
  check_program complete
  quietly ldd complete/bin/tilelife
  grep -q "complete/.*libtbb" log || fail "the program does not use the oneTBB beside it"
  quietly readelf --dynamic complete/bin/tilelife
  grep -qF '[/packagers/path:' log || fail "CMAKE_INSTALL_RPATH was lost"
  cmake_consumer fallback-c C -DCMAKE_PREFIX_PATH="$work/complete" "${bare_system[@]}"
}

[[ $# != 0 ]] || set -- configure subdirectory fetch pip fallback
for route in "$@"; do "route_$route"; done
