add_executable(fortran_test module_test.f90)
target_link_libraries(fortran_test PRIVATE tilelife::fortran)
add_test(NAME fortran COMMAND fortran_test)

add_test(NAME fortran.unchecked_failure COMMAND fortran_test unchecked)
set_tests_properties(fortran.unchecked_failure PROPERTIES
  PASS_REGULAR_EXPRESSION "ERROR STOP:? tilelife: the input is 70x11, but the output is 69x11")

add_test(NAME fortran.outdated_copy COMMAND fortran_test outdated)
set_tests_properties(fortran.outdated_copy PROPERTIES
  PASS_REGULAR_EXPRESSION "ERROR STOP:? tilelife: this object was copied without an assignment")

add_executable(fortran_rules_test rules_test.f90)
target_link_libraries(fortran_rules_test PRIVATE tilelife::fortran)
add_test(NAME fortran.rules COMMAND fortran_rules_test)
