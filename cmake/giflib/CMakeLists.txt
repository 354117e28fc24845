# Builds the fetched giflib, which has no CMake files, from its sources in the folder GIFLIB.
cmake_minimum_required(VERSION 3.22)
project(giflib LANGUAGES C)

file(GLOB sources "${GIFLIB}/[de]gif_lib.c" "${GIFLIB}/gif_*.c")
add_library(gif ${sources} "${GIFLIB}/gifalloc.c" "${GIFLIB}/openbsd-reallocarray.c")
install(TARGETS gif)
install(FILES "${GIFLIB}/gif_lib.h" TYPE INCLUDE)
