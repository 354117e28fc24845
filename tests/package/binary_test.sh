#!/usr/bin/env bash
# binary_test.sh PACKAGES_FOLDER SYSROOT
# Runs the tarball and the wheel of ./dev package on the glibc 2.28 in SYSROOT, and on this system.
set -euo pipefail
packages=$(realpath "$1")
sysroot=$(realpath "$2")
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
root=$here/../..

# The loader is given a folder with nothing but glibc, and may not look in its cache.
mkdir glibc
cp -L "$sysroot"/lib64/{ld-linux*,lib{c,dl,m,pthread,rt,util}.so.[0-9]} glibc
old_glibc=("$work"/glibc/ld-linux* --inhibit-cache --library-path "$work/glibc")
quietly "${old_glibc[@]}" glibc/libc.so.6
grep -q 'version 2\.28' log || fail "the sysroot's glibc is not 2.28"

echo tarball
mkdir moved
tar -xf "$packages"/tilelife-*.tar.gz -C moved --strip-components 1
tilelife=("${old_glibc[@]}" moved/bin/tilelife)
quietly "${old_glibc[@]}" --list moved/bin/tilelife
! grep -vE "vdso|$work/glibc/" log || fail "the program needs more than glibc"
! readelf --dynamic moved/bin/tilelife | grep PATH || fail "the program names the build's folders"
[[ $(echo '[[0,1,0],[0,0,1],[1,1,1],[0,0,0]]' | "${tilelife[@]}" run -) == \
  '[[0,0,0],[1,0,1],[0,1,1],[0,1,0]]' ]] || fail "the README's example"
quietly "${tilelife[@]}" bench --size 2048 --threads 1,2 --repeats 1 --csv bench.csv
quietly "${tilelife[@]}" run "$root/examples/acorn.rle" -g 5206 -o later.rle.gz --json
grep -q '"population":633,' log || fail "the acorn's population"
for picture in a.png a.gif; do quietly "${tilelife[@]}" render later.rle.gz -g 2 -o $picture; done
quietly "${tilelife[@]}" verify
# A kernel brings a C++ runtime of its own, and its exceptions must still be caught.
echo '#include <stdexcept>
extern "C" void life_step() { throw std::runtime_error("from the kernel"); }' |
  g++ -x c++ -shared -fPIC -o throws.so -
! moved/bin/tilelife verify --lib ./throws.so >log 2>&1 || fail "a kernel that throws passed"
grep -q 'from the kernel' log || fail "the kernel's exception was lost: $(cat log)"

echo wheel
wheel=$(echo "$packages"/tilelife-*-manylinux_2_28_*.whl)
python3 -m venv venv
quietly venv/bin/pip install "$wheel"
diff <(echo numpy tilelife) <(venv/bin/pip freeze | grep -oE '^[a-z]+' | xargs)
module=$(echo venv/lib/*/site-packages/tilelife/_core*.so)
! readelf --dynamic "$module" | grep -E 'NEEDED|PATH' |
  grep -vE '\[(ld-linux|lib(c|dl|gcc_s|m|pthread|rt)\.so)' || fail "the module needs more than glibc"
[[ $(nm --dynamic --defined-only --format=just-symbols "$module") == PyInit__core ]] ||
  fail "the module exports more than its entry point"
quietly venv/bin/pip install pytest
venv/bin/python -B -m pytest "$root/tests/python"

# Another oneTBB, whose symbols are visible to every module, works before and after the wheel's.
echo '#include <oneapi/tbb.h>
extern "C" int count() {
  std::atomic<int> calls = 0;
  tbb::parallel_for(0, 100000, [&](int) { ++calls; });
  return calls;
}' | g++ -x c++ -std=c++17 -shared -fPIC -o other_tbb.so - -ltbb
venv/bin/python - <<'END'
import ctypes
other = ctypes.CDLL("./other_tbb.so", ctypes.RTLD_GLOBAL)
assert other.count() == 100000
import tilelife
soup = tilelife.Pattern.soup(4096, 4096, 0.4)
parallel, serial = (tilelife.Universe(soup, engine="packed", threads=n) for n in (0, 1))
parallel.step(300)
serial.step(300)
assert parallel.threads > 1 and parallel.digest == serial.digest
assert other.count() == 100000
END
