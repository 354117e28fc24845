# Open MPI's settings for more ranks than processors, as root or not, on this machine alone.
set(mpi_environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
  OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
  OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_plm=isolated
  OMPI_MCA_odls_base_sigkill_timeout=0
  PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe  # Open MPI 5 renamed some.
  OMPI_MCA_memory=^patcher  # Open MPI 5's hooks would overwrite AddressSanitizer's.
  ASAN_OPTIONS=detect_leaks=0)  # Open MPI frees little of what it allocates.
set(mpi_environment ${mpi_environment} PARENT_SCOPE)  # The manual has launches too.

# One launch runs every test on all ranks, because a launch takes longer than most tests.
add_executable(mpi_tests board_test.cpp files_test.cpp plans_test.cpp states_test.cpp teams.cpp)
target_link_libraries(mpi_tests PRIVATE test_support tilelife_mpi_objects)
tilelife_use_profile(test mpi_tests)
add_test(NAME mpi COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} 7
                          $<TARGET_FILE:mpi_tests> --gtest_brief=1)
set(mpi_test_names mpi)

if(TILELIFE_BUILD_PROGRAM)
  tilelife_add_tests(mpi_program program_test.cpp)
  target_compile_definitions(mpi_program_tests PRIVATE
    TILELIFE_MPIEXEC="${MPIEXEC_EXECUTABLE}"
    TILELIFE_PROGRAM="$<TARGET_FILE:tilelife_program>"
    TILELIFE_MPI_PROGRAM="$<TARGET_FILE:tilelife_mpi_program>")
  add_dependencies(mpi_program_tests tilelife_program tilelife_mpi_program)
  list(APPEND mpi_test_names mpi_program)
endif()

# Ranks that wait give way to anything else that runs, and would then crawl.
set_tests_properties(${mpi_test_names} PROPERTIES ENVIRONMENT "${mpi_environment}" RUN_SERIAL ON)
