tilelife_add_tests(parallel executor_test.cpp)
