tilelife_add_tests(io checkpoint_test.cpp dialects_test.cpp load_test.cpp macrocell_test.cpp other_tools_test.cpp
  save_test.cpp written_test.cpp)
