set(TILELIFE_GOLLY_PATTERNS /usr/share/golly/Patterns CACHE PATH "Golly's Patterns folder")

# The time goes into the library's code, and optimising the tests' own would double the build.
set(options -Og)
if(TILELIFE_SANITIZE MATCHES undefined)  # For the same reason.
  list(APPEND options -fno-sanitize=undefined -fno-sanitize-address-use-after-scope)
endif()
tilelife_add_profile(test OPTIONS ${options} HEADERS <gtest/gtest.h> LINK GTest::gtest)

add_library(test_support STATIC boards.cpp main.cpp process.cpp temp_dir.cpp)
target_include_directories(test_support PUBLIC ..)
target_link_libraries(test_support PUBLIC tilelife_objects GTest::gtest rapidcheck)
tilelife_use_profile(test test_support)
target_compile_definitions(test_support PUBLIC
  TILELIFE_TEST_DATA="${PROJECT_SOURCE_DIR}/tests/data"
  TILELIFE_GOLLY_PATTERNS="${TILELIFE_GOLLY_PATTERNS}")

# It replaces operator new, so only the programs that count allocations link it.
add_library(allocation_counter OBJECT allocation_counter.cpp)
target_include_directories(allocation_counter PRIVATE ..)

# In an object of its own, which a test program that has its own main() leaves out.
set_source_files_properties(main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
