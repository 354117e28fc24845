tilelife_add_tests(kernel kernels_test.cpp model_kernels.cpp)
