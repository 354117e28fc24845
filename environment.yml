# The compilers and every dependency of tilelife and its tests. ./dev makes this environment itself
# where it cannot install Debian's packages.
name: tilelife
channels:
  - conda-forge
  - nodefaults
dependencies:
  # Tools
  - cmake >=3.22
  - gcc
  - gfortran
  - gxx >=12
  - ninja
  # The library
  - fmt >=9
  - libhwloc
  - libhwy >=1.0.3
  - nlohmann_json
  - tbb-devel >=2021
  - xbyak
  - zlib
  # The gpu engine
  - clhpp
  - ocl-icd-system # Lets the environment's OpenCL library find the system's drivers.
  - opencl-headers
  # The program
  - cli11 >=2
  - giflib
  - libpng
  # MPI and Python
  - nanobind >=2.12
  - numpy >=1.23
  - openmpi
  - python >=3.10
  # Tests and benchmarks
  - benchmark
  - binutils
  - groff
  - gtest
  - netpbm
  - pkg-config
  - pytest
  - rapidcheck
  - time
