if(TILELIFE_BUILD_TESTS)
  # Nothing calls fuzzer.cpp here, but it is kept compiling.
  tilelife_add_tests(fuzz fuzzer.cpp replay_test.cpp targets.cpp)
endif()

if(TILELIFE_BUILD_FUZZER)
  # The parsers need no engine, and instrumenting the kernels would take most of the build.
  get_target_property(sources tilelife_objects SOURCES)
  list(FILTER sources INCLUDE REGEX "/src/(base|platform|rule|topology|cells|io)/")
  add_executable(tilelife_fuzzer fuzzer.cpp targets.cpp ${sources})
  target_include_directories(tilelife_fuzzer PRIVATE .. ../../src ../../include)
  target_compile_definitions(tilelife_fuzzer PRIVATE TILELIFE_VERSION="" TILELIFE_COMPILER="")
  target_compile_options(tilelife_fuzzer PRIVATE -fsanitize=fuzzer)
  target_link_libraries(tilelife_fuzzer PRIVATE fmt::fmt ZLIB::ZLIB ${TILELIFE_SYSTEM_LIBRARIES} -fsanitize=fuzzer)
endif()
