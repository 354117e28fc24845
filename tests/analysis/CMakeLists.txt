tilelife_add_tests(analysis bench_test.cpp)
