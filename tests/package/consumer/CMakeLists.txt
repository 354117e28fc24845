# A user's project: C++17, strict warnings, and nothing but the installed package.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)
find_package(tilelife 0.1 REQUIRED)

add_executable(consumer "${SOURCE}")
target_compile_options(consumer PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(consumer PRIVATE tilelife::tilelife)
