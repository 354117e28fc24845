tilelife_add_tests(engine agreement_test.cpp)
