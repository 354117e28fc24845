# The one program that the preset thread-sanitize builds.
tilelife_add_tests(threads engines_test.cpp sanitizer_test.cpp stop_test.cpp)
set_property(TEST threads PROPERTY ENVIRONMENT TSAN_OPTIONS=halt_on_error=1)
