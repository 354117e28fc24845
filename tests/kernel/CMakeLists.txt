tilelife_add_tests(kernel block_kernels_test.cpp kernels_test.cpp model_kernels.cpp)
