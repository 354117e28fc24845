# A profile is a way to compile: some options, and headers that are precompiled with just those.
# GCC would take headers from another level of optimisation too, and keep that level for their code.
#
#   tilelife_add_profile(<name> [OPTIONS <option>...] [HEADERS <header>...] [LINK <library>...])
#   tilelife_use_profile(<name> <target>...)
#
# Only a build in batches precompiles, so a build file by file shows up a missing include.

function(tilelife_add_profile name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" "OPTIONS;HEADERS;LINK")
  set_property(GLOBAL PROPERTY tilelife_${name}_options ${given_OPTIONS})
  if(NOT CMAKE_UNITY_BUILD OR NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    return()
  endif()
  set(target tilelife_${name}_headers)
  file(CONFIGURE OUTPUT empty.cpp CONTENT "")
  add_library(${target} OBJECT "${CMAKE_CURRENT_BINARY_DIR}/empty.cpp")
  target_compile_options(${target} PRIVATE ${given_OPTIONS})
  target_link_libraries(${target} PRIVATE fmt::fmt ${given_LINK})
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <atomic> <bit> <chrono> <cmath>
    <filesystem> <fstream> <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span>
    <sstream> <string> <thread> <unordered_map> <vector> <fmt/format.h> ${given_HEADERS})
endfunction()

function(tilelife_use_profile name)
  get_property(options GLOBAL PROPERTY tilelife_${name}_options)
  foreach(target IN LISTS ARGN)
    target_compile_options(${target} PRIVATE ${options})
    if(TARGET tilelife_${name}_headers)
      target_precompile_headers(${target} REUSE_FROM tilelife_${name}_headers)
      # A program would have -fPIE. Where other flags differ, GCC just parses the headers again.
      target_compile_options(${target} PRIVATE -fPIC -Wno-error=invalid-pch)
      # GCC 12 gives false warnings of these kinds about std::string in precompiled headers.
      target_compile_options(${target} PRIVATE
        -Wno-array-bounds -Wno-restrict -Wno-stringop-overflow -Wno-stringop-overread)
    endif()
  endforeach()
endfunction()
