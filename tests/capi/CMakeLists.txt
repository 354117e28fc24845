find_package(OpenMP COMPONENTS C)

add_library(c_checks STATIC check.c)
target_link_libraries(c_checks PUBLIC tilelife::tilelife)

foreach(name interface embedding)
  add_executable(c_${name}_test ${name}_test.c)
  target_link_libraries(c_${name}_test PRIVATE c_checks)
  add_test(NAME c.${name} COMMAND c_${name}_test)
endforeach()
target_compile_definitions(c_interface_test PRIVATE TILELIFE_VERSION="${PROJECT_VERSION}")
if(OpenMP_C_FOUND)
  target_link_libraries(c_embedding_test PRIVATE OpenMP::OpenMP_C)
endif()
