tilelife_add_tests(io load_test.cpp save_test.cpp)
