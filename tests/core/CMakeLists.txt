tilelife_add_tests(core cells_test.cpp rules_test.cpp values_test.cpp)
