# shellcheck shell=bash disable=SC2034
# The Debian 12 packages that ./dev needs, and how it gets them.

build_packages=(g++ cmake ninja-build libtbb-dev libhwy-dev libfmt-dev zlib1g-dev nlohmann-json3-dev
  libxbyak-dev libcli11-dev libpng-dev libgif-dev opencl-clhpp-headers)
mpi_packages=(libopenmpi-dev openmpi-bin)
test_packages=(libhwloc-dev libgtest-dev librapidcheck-dev libbenchmark-dev golly netpbm time gfortran pkgconf
  dpkg-dev file groff-base python3-dev python3-numpy python3-venv pocl-opencl-icd "${mpi_packages[@]}")
lint_packages=(git clang-format clang-tidy shellcheck python3-venv)
fuzz_packages=(clang libclang-rt-14-dev)
arm64_packages=(libtbb-dev libtbb12 libtbbmalloc2 libtbbbind-2-5 libhwy-dev libhwy1 libfmt-dev libfmt9
  zlib1g-dev zlib1g libgtest-dev libgmock-dev librapidcheck-dev)

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

missing_packages() {
  local package
  for package in "$@"; do
    dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -x installed >/dev/null ||
      echo "$package"
  done
}

can_be_root() {
  [[ $EUID == 0 ]] || sudo -n true 2>/dev/null || { command -v sudo && id -nG | grep -w sudo; } >/dev/null
}

# Whether these packages are installed, or can be.
can_have_packages() {
  is_debian_12 && { [[ -z $(missing_packages "$@") ]] || can_be_root; }
}

# Installs those that are missing. Where it cannot, it only names them, since they may be there
# under other names, and leaves it to the job to find out.
need_packages() {
  local missing as_root=()
  mapfile -t missing < <(missing_packages "$@")
  [[ ${#missing[@]} != 0 ]] || return 0
  if ! can_have_packages "$@"; then
    echo "dev: this needs Debian 12's packages, or their equivalents: ${missing[*]}" >&2
    return 0
  fi
  [[ $EUID == 0 ]] || as_root=(sudo)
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

# Unpacks Debian 13's sources of the dependencies that CMake can fetch, whose versions are the pinned
# ones, and prints the options that make CMake use them. The tests thus need only Debian's mirror.
unpack_dependency_sources() (
  local folder=$1 name mirror url hash
  local -A sources=([TBB]=onetbb [HWY]=highway [FMT]=fmtlib [ZLIB]=zlib [NLOHMANN_JSON]=nlohmann-json3
    [XBYAK]=xbyak [CLI11]=cli11 [PNG]=libpng1.6 [GIF]=giflib)
  for name in "${!sources[@]}"; do echo "-DFETCHCONTENT_SOURCE_DIR_TILELIFE_$name=$folder/$name"; done
  [[ $(cat "$folder/unpacked" 2>/dev/null) != "${sources[*]}" ]] || return 0
  exec >&2
  set -e
  echo "dev: unpacking Debian 13's sources of ${sources[*]}"
  rm -rf "$folder"
  mkdir -p "$folder/apt/lists/partial"
  cd "$folder/apt" || exit
  # shellcheck disable=SC2016
  mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' | sed -n 1p)
  echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >list
  local options=(-qq -o "Dir::Etc::SourceList=$PWD/list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o APT::Sandbox::User="$(id -un)")
  apt-get "${options[@]}" update
  for name in "${!sources[@]}"; do
    # Only the makers' archive, without Debian's patches.
    read -r url _ _ hash < <(apt-get "${options[@]}" source --print-uris --only-source "${sources[$name]}" |
      grep -E '\.orig\.tar\.[gx]z ' | tr -d "'")
    /usr/lib/apt/apt-helper "${options[@]}" download-file "$url" "$name.archive" "$hash"
    mkdir "../$name"
    tar -xf "$name.archive" -C "../$name" --strip-components 1
  done
  echo "${sources[*]}" >"$folder/unpacked"
)
