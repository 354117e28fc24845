# shellcheck shell=bash disable=SC2034,SC2154
# The parts of ./dev test --all, which need Debian 12 and one of micromamba, mamba and conda.

matrix_parts=(slow sanitize programs threads release gpu sources shared flang neon conda clang packages)

matrix_slow() {
  build batched
  TILELIFE_SLOW_TESTS=1 ctest --test-dir "$root/build/batched" -R '^docs$' --verbose </dev/null
  TILELIFE_SLOW_TESTS=1 "$root/build/batched/bin/engine_tests" --gtest_filter='Huge*'
}

# The library's tests under AddressSanitizer and UBSan,
matrix_sanitize() { build_and_test sanitize; }

# and the rest: the programs, MPI, the GPU and Fortran.
matrix_programs() {
  build sanitize --target all
  ctest --test-dir "$root/build/sanitize" -LE library --parallel "$(nproc)" --output-on-failure </dev/null
}

matrix_threads() { build_and_test thread-sanitize; }

matrix_release() {
  need_packages git
  build batched
  "$root/tests/package/release_test.sh" "$root/build/batched"
}

matrix_gpu() {
  local bin=$root/build/batched/bin
  need_packages clang oclgrind
  build batched --target engine_tests gpu_tests print_gpu_kernel
  TILELIFE_GPU_KERNEL=unrolled "$bin/gpu_tests" --gtest_brief=1
  TILELIFE_SOAK_ENGINE=gpu "$root/scripts/soak.sh" "$bin/engine_tests" 1000
  "$root/tests/gpu/oclgrind_test.sh" "$bin/gpu_tests"
  use_environment "$root/build/environments/sm90" "channels: [conda-forge, nodefaults]
dependencies: [cuda-nvcc-tools=13.0, cuda-nvdisasm=13]"
  python3 -B "$root/tests/gpu/sm90/report.py" "$bin/print_gpu_kernel" B36/S23
}

matrix_sources() {
  need_packages git
  "$root/tests/package/source_test.sh"
}

matrix_shared() {
  need_packages clang libomp-dev
  build_and_test clang-shared
}

matrix_flang() {
  need_packages flang-22 libflang-22-dev
  build_and_test flang
}

matrix_neon() {
  need_packages g++-aarch64-linux-gnu qemu-user
  unpack_arm64_libraries "$root/build/arm64-root"
  build_and_test neon
  # The newest Highway names its targets differently. With no vector kernel, this file warns.
  use_main_environment
  aarch64-linux-gnu-g++ -std=c++20 -fsyntax-only -Werror -I"$root/src" -I"$root/include" \
    -isystem "$environment/include" "$root/src/kernel/kernels.cpp"
}

matrix_conda() {
  use_main_environment
  build_and_test conda
}

matrix_clang() {
  use_environment "$root/build/environments/clang" "$(cat "$root/environment.yml")
  - clangxx
  - llvm-openmp"
  build_and_test conda-clang
}

matrix_packages() {
  rm -rf "$root/build/packages"
  "$root/scripts/package.sh"
  (use_main_environment) # Its sysroot holds glibc 2.28.
  "$root/tests/package/binary_test.sh" "$root/build/packages" "$root"/build/environments/main/*/sysroot
}
