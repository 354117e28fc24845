# Finds packages, and fetches them first if TILELIFE_FETCH_DEPENDENCIES says so.
#
# A fetched package is built while configuring, into a prefix of its own. The rest of the build thus
# finds it like any other, and neither project's options, warnings or targets reach the other.

set(TILELIFE_FETCH_DEPENDENCIES OFF CACHE STRING
  "Download and build dependencies: OFF, ON for those that are missing, or ALWAYS")

# The archive, its SHA-256, and the options to build it with. These are the versions in Debian 13,
# whose source packages the tests use as local copies.
set(pin_TBB https://github.com/uxlfoundation/oneTBB/archive/refs/tags/v2022.1.0.tar.gz
  ed067603ece0dc832d2881ba5c516625ac2522c665d95f767ef6304e34f961b5
  -DTBB_TEST=OFF -DTBB_STRICT=OFF -DTBBMALLOC_BUILD=OFF -DTBB_ENABLE_IPO=OFF
  -DTBB_DISABLE_HWLOC_AUTOMATIC_SEARCH=ON)
if(BUILD_SHARED_LIBS)  # The program and the library must share one scheduler.
  list(APPEND pin_TBB -DBUILD_SHARED_LIBS=ON)
endif()
set(pin_hwy https://github.com/google/highway/archive/refs/tags/1.2.0.tar.gz
  7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343
  -DHWY_ENABLE_CONTRIB=OFF -DHWY_ENABLE_EXAMPLES=OFF -DHWY_ENABLE_TESTS=OFF)
set(pin_fmt https://github.com/fmtlib/fmt/archive/refs/tags/10.1.1.tar.gz
  78b8c0a72b1c35e4443a7e308df52498252d1cefc2b08c9a97bc9ee6cfe61f8b -DFMT_DOC=OFF -DFMT_TEST=OFF)
set(pin_ZLIB https://github.com/madler/zlib/releases/download/v1.3.1/zlib-1.3.1.tar.gz
  9a93b2b7dfdac77ceba5a558a580e74667dd6fede4585b91eefb60f03b72df23 -DNAME=z)
set(pin_nlohmann_json https://github.com/nlohmann/json/archive/refs/tags/v3.11.3.tar.gz
  0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406 -DJSON_BuildTests=OFF)
set(pin_xbyak https://github.com/herumi/xbyak/archive/refs/tags/v7.24.2.tar.gz
  5afccb2961576cd42c3d1e5370cb566838ee80140d3d43bdec0e31dcbd6510a9)
set(pin_CLI11 https://github.com/CLIUtils/CLI11/archive/refs/tags/v2.4.1.tar.gz
  73b7ec52261ce8fe980a29df6b4ceb66243bb0b779451dbd3d014cfec9fdbb58
  -DCLI11_BUILD_DOCS=OFF -DCLI11_BUILD_EXAMPLES=OFF -DCLI11_BUILD_TESTS=OFF)
set(pin_PNG https://github.com/pnggroup/libpng/archive/refs/tags/v1.6.48.tar.gz
  b17e99026055727e8cba99160c3a9a7f9af788e9f786daeadded5a42243f1dd0
  -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_TOOLS=OFF)
set(pin_GIF https://downloads.sourceforge.net/project/giflib/giflib-5.x/giflib-5.2.2.tar.gz
  be7ffbd057cadebe2aa144542fd90c6838c6a083b5e8a9048b8ee3b66b29d5fb -DNAME=gif)

function(_tilelife_run_cmake name)
  execute_process(COMMAND "${CMAKE_COMMAND}" ${ARGN}
    RESULT_VARIABLE failed OUTPUT_VARIABLE log ERROR_VARIABLE log)
  if(failed)
    message(FATAL_ERROR "The fetched package ${name} did not build:\n${log}")
  endif()
endfunction()

function(_tilelife_fetch name prefix url hash)
  message(STATUS "tilelife: fetching and building ${name}")
  include(FetchContent)
  if(POLICY CMP0135)
    cmake_policy(SET CMP0135 NEW)  # Unpacked files get the present time.
  endif()
  string(TOLOWER tilelife_${name} content)
  # SOURCE_SUBDIR names no folder, so the sources are unpacked but not added to this build.
  FetchContent_Declare(${content} URL ${url} URL_HASH SHA256=${hash} SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(${content})

  set(source "${${content}_SOURCE_DIR}")
  set(options ${ARGN})
  if(name MATCHES "^(GIF|ZLIB)$")
    list(APPEND options "-DSOURCE=${source}")
    set(source "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/c_library")
  endif()
  foreach(setting CMAKE_TOOLCHAIN_FILE CMAKE_MAKE_PROGRAM CMAKE_C_COMPILER CMAKE_C_FLAGS
      CMAKE_CXX_COMPILER CMAKE_CXX_FLAGS CMAKE_INSTALL_LIBDIR ZLIB_INCLUDE_DIR ZLIB_LIBRARY_RELEASE)
    if(${setting})
      list(APPEND options "-D${setting}=${${setting}}")
    endif()
  endforeach()
  set(build "${prefix}-build")
  file(REMOVE_RECURSE "${build}")
  _tilelife_run_cmake(${name} -S "${source}" -B "${build}" -G "${CMAKE_GENERATOR}"
    -DCMAKE_BUILD_TYPE=Release -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DBUILD_SHARED_LIBS=OFF
    "-DCMAKE_INSTALL_PREFIX=${prefix}" ${options})
  cmake_host_system_information(RESULT jobs QUERY NUMBER_OF_LOGICAL_CORES)
  _tilelife_run_cmake(${name} --build "${build}" --config Release --parallel ${jobs})
  _tilelife_run_cmake(${name} --install "${build}" --config Release)
  file(REMOVE_RECURSE "${build}")
  file(TOUCH "${prefix}.done")
endfunction()

# A macro, because what find_package sets must come into the caller's scope.
macro(_tilelife_find_package name)
  if(DEFINED pin_${name} AND TILELIFE_FETCH_DEPENDENCIES AND NOT CMAKE_DISABLE_FIND_PACKAGE_${name})
    string(SHA1 pin_id "${pin_${name}}")
    string(SUBSTRING ${pin_id} 0 8 pin_id)
    set(pin_prefix "${PROJECT_BINARY_DIR}/fetched/${name}-${pin_id}")
    set(${name}_FOUND FALSE)
    if(NOT EXISTS "${pin_prefix}.done" AND NOT TILELIFE_FETCH_DEPENDENCIES STREQUAL "ALWAYS")
      find_package(${name} ${ARGN} QUIET)
    endif()
    if(NOT ${name}_FOUND)
      if(NOT EXISTS "${pin_prefix}.done")
        _tilelife_fetch(${name} "${pin_prefix}" ${pin_${name}})
        unset(${name}_DIR CACHE)
      endif()
      set(${name}_ROOT "${pin_prefix}")
      set(TILELIFE_FETCHED_${name} "${pin_prefix}")
    endif()
  endif()
  find_package(${name} ${ARGN} QUIET)
endmacro()

# tilelife_require_packages("<arguments of find_package>"...)
macro(tilelife_require_packages)
  set(part_missing "")
  foreach(need IN ITEMS ${ARGN})
    _tilelife_find_need("${need}")
  endforeach()
  if(part_missing)
    list(JOIN part_missing ", " part_missing)
    message(FATAL_ERROR "tilelife needs ${part_missing}. "
      "To download and build what is missing, pass -DTILELIFE_FETCH_DEPENDENCIES=ON.")
  endif()
endmacro()

# Adds to the list part_missing if the package cannot be had.
macro(_tilelife_find_need need)
  separate_arguments(part_arguments UNIX_COMMAND "${need}")
  list(GET part_arguments 0 part_package)
  _tilelife_find_package(${part_arguments})
  if(NOT ${part_package}_FOUND)
    list(APPEND part_missing "the package ${need}")
  endif()
endmacro()
