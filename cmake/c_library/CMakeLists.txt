# Builds the fetched library NAME from its sources in the folder SOURCE. giflib has no CMake files,
# and those of zlib change its sources and always add a shared library.
cmake_minimum_required(VERSION 3.22)
project(c_library LANGUAGES C)

if(NAME STREQUAL gif)
  set(sources [de]gif_lib.c gif_*.c gifalloc.c openbsd-reallocarray.c)
  set(headers gif_lib.h)
else()
  set(sources *.c)
  set(headers zconf.h zlib.h)
  add_compile_definitions(HAVE_UNISTD_H)
endif()
list(TRANSFORM sources PREPEND "${SOURCE}/")
list(TRANSFORM headers PREPEND "${SOURCE}/")
file(GLOB sources ${sources})
add_library(${NAME} STATIC ${sources})
install(TARGETS ${NAME})
install(FILES ${headers} TYPE INCLUDE)
