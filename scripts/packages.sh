# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that ./dev needs, and how it gets them.

build_packages=(g++ cmake ninja-build libtbb-dev libhwy-dev libfmt-dev zlib1g-dev nlohmann-json3-dev
  libcli11-dev libpng-dev libgif-dev)
mpi_packages=(libopenmpi-dev openmpi-bin)
test_packages=(libgtest-dev librapidcheck-dev libbenchmark-dev golly netpbm time gfortran pkgconf
  dpkg-dev file groff-base python3-dev python3-numpy python3-venv "${mpi_packages[@]}")
lint_packages=(git clang-format clang-tidy shellcheck python3-venv)
fuzz_packages=(clang libclang-rt-14-dev)
matrix_packages=(git clang libomp-dev g++-aarch64-linux-gnu qemu-user)
arm64_packages=(libtbb-dev libtbb12 libtbbmalloc2 libtbbbind-2-5 libhwy-dev libhwy1 libfmt-dev libfmt9
  zlib1g-dev zlib1g libgtest-dev libgmock-dev librapidcheck-dev)

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# On Debian 12, installs those that are missing. Elsewhere it can only name them, since they may be
# there under other names, and leaves it to the build to find out.
need_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      missing+=("$package")
  done
  [[ ${#missing[@]} != 0 ]] || return 0

  if ! is_debian_12; then
    echo "dev: this is not Debian 12; install your system's equivalents of: ${missing[*]}" >&2
    return 0
  fi
  if [[ $EUID != 0 ]]; then
    as_root=(sudo)
    command -v sudo >/dev/null || { echo "dev: as root, run: apt-get install ${missing[*]}" >&2 && exit 2; }
  fi
  echo "dev: installing ${missing[*]}" >&2
  {
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
      -o DPkg::Lock::Timeout=300 "${missing[@]}" >/dev/null
  } </dev/null >&2
}

# Unpacks the Arm builds of the libraries into a folder, so that the system need not be taught a
# second architecture.
unpack_arm64_libraries() (
  local folder=$1 archive
  [[ $(cat "$folder/unpacked" 2>/dev/null) != "${arm64_packages[*]}" ]] || return 0
  echo "dev: unpacking the arm64 builds of ${arm64_packages[*]}" >&2
  rm -rf "$folder"
  mkdir -p "$folder/apt/lists/partial"
  cd "$folder/apt" || exit
  local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State::Lists=$PWD/lists"
    -o "Dir::Cache=$PWD" -o Dir::State::Status=/dev/null -o APT::Sandbox::User="$(id -un)")
  apt-get "${options[@]}" update
  apt-get "${options[@]}" download "${arm64_packages[@]}"
  for archive in ./*.deb; do dpkg-deb --extract "$archive" "$folder"; done
  # Debian links this one by an absolute path.
  cp -P "$folder"/lib/aarch64-linux-gnu/libz.so.* "$folder/usr/lib/aarch64-linux-gnu/"
  ln -sf libz.so.1 "$folder/usr/lib/aarch64-linux-gnu/libz.so"
  echo "${arm64_packages[*]}" >"$folder/unpacked"
)
