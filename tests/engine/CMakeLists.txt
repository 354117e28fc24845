tilelife_add_tests(engine
  agreement_test.cpp
  allocation_counter.cpp
  arrays_test.cpp
  planner_test.cpp
  reference_test.cpp
  universe_test.cpp
)
