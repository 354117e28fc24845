tilelife_add_tests(analysis bench_test.cpp diff_test.cpp periods_test.cpp verify_test.cpp)
