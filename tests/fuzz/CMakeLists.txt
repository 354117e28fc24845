if(TILELIFE_BUILD_TESTS)
  # Nothing calls fuzzer.cpp here, but it is kept compiling.
  tilelife_add_tests(fuzz fuzzer.cpp replay_test.cpp targets.cpp)
  tilelife_mark_library_test(fuzz fuzz_tests)
endif()

if(TILELIFE_BUILD_FUZZER)
  # Only the parsers are instrumented. The library supplies what a study needs of the engines.
  set(sources "")
  foreach(part hot cold outer_cold)
    get_target_property(more tilelife_${part} SOURCES)
    list(APPEND sources ${more})
  endforeach()
  list(FILTER sources INCLUDE REGEX "^(base|platform|rule|topology|cells|io|bench)/")
  list(TRANSFORM sources PREPEND "${PROJECT_SOURCE_DIR}/src/")
  add_executable(tilelife_fuzzer fuzzer.cpp targets.cpp ${sources})
  target_include_directories(tilelife_fuzzer PRIVATE .. ../../src ../../include
    "${PROJECT_BINARY_DIR}/src/generated")
  target_compile_definitions(tilelife_fuzzer PRIVATE TILELIFE_VERSION="" TILELIFE_COMPILER="")
  target_compile_options(tilelife_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(tilelife_fuzzer PRIVATE tilelife::tilelife fmt::fmt ZLIB::ZLIB
    nlohmann_json::nlohmann_json ${TILELIFE_SYSTEM_LIBRARIES} -fsanitize=fuzzer)
endif()
