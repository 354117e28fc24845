#!/usr/bin/env bash
# package.sh [PYTHON_VERSION]
# Writes a wheel and a tarball of the program to build/packages. Both are compiled for glibc 2.28,
# and hold their own copies of the C++ runtime and of every dependency.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=scripts/conda.sh
source "$root/scripts/conda.sh"
# shellcheck source=scripts/packages.sh
source "$root/scripts/packages.sh"

# By default the wheel suits the python3 at hand, unless that is too old.
supported='^3\.[1-9][0-9]$'
python=${1:-$(python3 -c 'import sys; print("%d.%d" % sys.version_info[:2])' 2>/dev/null || true)}
[[ $# != 0 || $python =~ $supported ]] || python=3.12
if [[ $# -gt 1 || ! $python =~ $supported ]]; then
  echo "dev: package takes a version of Python from 3.10 up, such as 3.12" >&2 && exit 2
fi

options=(-DTILELIFE_FETCH_DEPENDENCIES=ALWAYS -DTILELIFE_BUILD_PROGRAM=ON -DTILELIFE_BUILD_GPU=ON
  -DCMAKE_MODULE_LINKER_FLAGS=-static-libstdc++
  "-DCMAKE_EXE_LINKER_FLAGS=-static-libstdc++ -static-libgcc")
if is_debian_12; then
  local_copies=$(unpack_dependency_sources "$root/build/dependency-sources")
  mapfile -t -O ${#options[@]} options <<<"$local_copies"
fi
use_environment "$root/build/environments/package-$python" "channels: [conda-forge, nodefaults]
dependencies: [auditwheel, binutils, clhpp, cmake, gcc, gxx, nanobind, ninja, opencl-headers, patchelf, pip,
  python=$python, scikit-build-core, wheel]"
unset CFLAGS CXXFLAGS LDFLAGS # They may name this machine's processor or libraries.

work=$root/build/package-$python
packages=$root/build/packages
rm -rf "$work/staged"
python -m pip wheel --no-build-isolation --no-deps --wheel-dir "$work/staged" "$root" \
  -Cbuild-dir="$work/cmake" "${options[@]/#/-Ccmake.args=}"

# conda-forge's compilers add their own folder to the search path of all that they link.
wheel unpack --dest "$work/staged/wheel" "$work"/staged/*.whl
patchelf --remove-rpath "$work"/staged/wheel/*/tilelife/*.so
wheel pack --dest-dir "$work/staged" "$work"/staged/wheel/*
auditwheel repair --plat "manylinux_2_28_$(uname -m)" --only-plat --wheel-dir "$packages" \
  "$work"/staged/*.whl

# The wheel's build has made the program too.
name=$("$work/cmake/bin/tilelife" --version | tr ' ' -)-$(uname -m)-glibc2.28
install -D --strip "$work/cmake/bin/tilelife" "$work/staged/$name/bin/tilelife"
patchelf --remove-rpath "$work/staged/$name/bin/tilelife"
install "$root/scripts/check_gpu.sh" "$work/staged/$name/bin/tilelife-check-gpu"
install -D -m 644 "$work/cmake/tilelife.1" "$work/staged/$name/share/man/man1/tilelife.1"
tar -czf "$packages/$name.tar.gz" -C "$work/staged" --owner=0 --group=0 "$name"
ls "$packages"/*
