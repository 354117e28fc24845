tilelife_add_tests(engine
  agreement_test.cpp
  allocation_counter.cpp
  arrays_test.cpp
  bgolly_test.cpp
  ghosts_test.cpp
  guest_test.cpp
  out_of_memory_test.cpp
  planner_test.cpp
  reference_test.cpp
  skipping_test.cpp
  soak_test.cpp
  universe_test.cpp
  vast_test.cpp
  waking_test.cpp
)

# Where GCC can inline the replaced operator delete, it takes the free() for a mismatch.
set_property(SOURCE allocation_counter.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
