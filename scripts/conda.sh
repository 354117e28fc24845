# shellcheck shell=bash
# Environments of conda-forge's packages, which need no root.

# A login shell may know these only as functions, and then the variables name the programs.
find_conda() {
  local program
  for program in micromamba "${MAMBA_EXE:-}" mamba conda "${CONDA_EXE:-}"; do
    type -P "$program" && return
  done
}

# use_environment FOLDER SPECIFICATION
# Makes the environment, unless it was made from the same text, and puts its tools first.
use_environment() {
  local folder=$1 specification=$2 conda
  mkdir -p "${folder%/*}"
  {
    flock 8 # Both ends of a pipe may be ./dev.
    if [[ $(cat "$folder/specification" 2>/dev/null) != "$specification" ]]; then
      conda=$(find_conda) || { echo "dev: this needs micromamba, mamba or conda" && exit 2; }
      echo "dev: installing compilers and libraries from conda-forge in $folder"
      rm -rf "$folder"
      echo "$specification" >"$folder.yml"
      # The override makes the compilers target glibc 2.28, the oldest that tilelife supports.
      CONDA_OVERRIDE_GLIBC=2.28 CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
        "$conda" env create --quiet --prefix "$folder" --file "$folder.yml"
      mv "$folder.yml" "$folder/specification"
    fi
  } 8>"$folder.lock" </dev/null >&2
  # shellcheck disable=SC2034
  environment=$folder
  export PATH=$folder/bin:$PATH CMAKE_PREFIX_PATH=$folder CC=gcc CXX=g++ FC=gfortran
}
