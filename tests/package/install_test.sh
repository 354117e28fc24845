#!/usr/bin/env bash
# install_test.sh BUILD_FOLDER
# Installs and packs a finished build, and uses the results from each language.
# CC, CXX and, if there is a Fortran module, FC name the compilers.
set -euo pipefail
build=$(realpath "$1")
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"

# The page formats without a warning, and has every option that a --help lists.
check_man_page() {
  local name=${1##*/} commands command option
  LC_ALL=C groff -man -ww -Tascii -P-cbou -rLL=200n "prefix/share/man/man1/$name.1" >page 2>warnings
  [[ ! -s warnings ]] || fail "$name.1: $(cat warnings)"
  commands=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]\+\) .*/\1/p')
  [[ $commands == run* ]] || fail "$name lists no commands"
  for command in $commands; do
    grep -qx "$name $command" page || fail "$name.1 lacks $command"
    for option in $("$1" "$command" --help | grep -oE -- '--[a-z-]+'); do
      grep -qE -- "$option( |,|$)" page || fail "$name.1 lacks $option"
    done
  done
}

# With no launcher, Open MPI makes a program a job of one rank.
export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self

# pkg_config_consumer COMPILER SOURCE PACKAGE
pkg_config_consumer() {
  local flags
  echo "pkg-config-$2"
  read -ra flags < <(pkg-config --cflags --libs "$3")
  quietly "$1" "$here/consumer/$2" "${flags[@]}" -Wl,-rpath,"$libraries" -o "pkg-config-$2"
  check_consumer "./pkg-config-$2"
}

quietly cmake --install "$build" --prefix first
mv first prefix
check_program prefix
for program in prefix/bin/*; do check_man_page "$program"; done
libraries=$(dirname "$(find "$work/prefix" -name pkgconfig)")
export PKG_CONFIG_PATH=$libraries/pkgconfig

for library in "$libraries"/libtilelife{,_mpi}.so; do
  [[ -e $library ]] || continue
  quietly readelf --dynamic "$library"
  grep -qE 'SONAME.*\.so\.[0-9.]+\]' log || fail "$library has no SOVERSION"
  quietly nm --dynamic --defined-only --format=just-symbols "$library"
  ! grep -vE '^(tilelife_|_Z(NK?|T[ISV]N)8tilelife)' log || fail "$library should hide these symbols"
done

cmake_consumer find_package-c++ CXX -DCMAKE_PREFIX_PATH="$work/prefix"
cmake_consumer find_package-c C -DCMAKE_PREFIX_PATH="$work/prefix"
pkg_config_consumer "$CC" main.c tilelife
if [[ -n ${FC:-} ]]; then
  cmake_consumer find_package-fortran Fortran -DCMAKE_PREFIX_PATH="$work/prefix"
  pkg_config_consumer "$FC" main.f90 tilelife-fortran
else
  echo "SKIPPED: there is no Fortran module"
fi

if [[ -e $PKG_CONFIG_PATH/tilelife-mpi.pc ]]; then
  cmake_consumer find_package-mpi CXX -DCMAKE_PREFIX_PATH="$work/prefix" -DCOMPONENT=mpi
else
  echo "SKIPPED: there is no MPI library"
fi

quietly cpack --config "$build/CPackConfig.cmake" -B "$work/packages"
mkdir tarball
tar -xf packages/tilelife-*.tar.gz -C tarball --strip-components 1
check_program tarball
diff <(cd prefix && find . | sort) <(cd tarball && find . | sort)

if grep -q '^set(CPACK_GENERATOR .*DEB' "$build/CPackConfig.cmake"; then
  dpkg-deb --extract packages/tilelife_*.deb deb
  check_program deb/usr
  cmake_consumer deb-c C -DCMAKE_PREFIX_PATH="$work/deb/usr"
  [[ $(dpkg-deb --field packages/tilelife_*.deb Depends) == *libtbb12* ]] || fail "the .deb's Depends"
else
  echo "SKIPPED: a .deb needs dpkg-dev and Debian's libraries"
fi
