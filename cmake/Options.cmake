# What can be switched, and the compiler settings that all of the project's targets share.

option(TILELIFE_BUILD_TESTS "Build the tests and examples" OFF)
option(TILELIFE_BUILD_BENCHMARKS "Build the Google Benchmark suite" OFF)
option(TILELIFE_BUILD_FUZZER "Build the libFuzzer program, which needs Clang" OFF)
option(TILELIFE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
set(TILELIFE_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "GCC ${CMAKE_CXX_COMPILER_VERSION} is too old for tilelife. Set CXX to GCC 12 "
    "or later, or use ./dev, which can fetch a compiler without root.")
endif()

get_property(multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
if(PROJECT_IS_TOP_LEVEL AND NOT multi_config AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_C_STANDARD 99)  # For the tests and examples.
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endif()

# Designated initialisers leave out the members that keep their defaults.
set(warnings -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  list(APPEND warnings -Wno-sign-conversion)  # GCC's -Wconversion leaves it out too.
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${warnings}>"
                    "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-std=f2018;-Wall;-Wextra>")
if(TILELIFE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
if(TILELIFE_SANITIZE)
  add_compile_options(-fsanitize=${TILELIFE_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${TILELIFE_SANITIZE})
endif()

# For sources that inline whole kernels. These checks keep each of their thousands of temporaries in
# memory, and GCC then takes a quarter of an hour over one file. Loads and stores are still checked.
function(tilelife_lighten_sanitizers target)
  get_directory_property(options COMPILE_OPTIONS)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND "${CMAKE_CXX_FLAGS} ${options}" MATCHES -fsanitize=)
    set_property(SOURCE ${ARGN} TARGET_DIRECTORY ${target} APPEND PROPERTY COMPILE_OPTIONS
      -fno-sanitize-address-use-after-scope
      -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr)
  endif()
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/Batches.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Profiles.cmake")
