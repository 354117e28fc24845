add_test(NAME python COMMAND Python::Interpreter -B -m pytest "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(python PROPERTIES ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")
