# tilelife_add_objects(<object library> <source>...)
function(tilelife_add_objects target)
  add_library(${target} OBJECT ${ARGN})
  target_link_libraries(${target} PUBLIC tilelife_internals)
endfunction()

# What tilelife and tilelife-mpi share.
file(GLOB shared CONFIGURE_DEPENDS options/*.cpp run/*.cpp terminal/*.cpp ../platform/program/*.cpp)
tilelife_add_objects(tilelife_cli ${shared})
target_link_libraries(tilelife_cli PRIVATE CLI11::CLI11)
tilelife_add_objects(tilelife_bench_command commands/bench.cpp)
tilelife_add_objects(tilelife_man_page man_page.cpp)

tilelife_add_objects(tilelife_run_command commands/run.cpp commands/verdict_report.cpp)
file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
list(FILTER commands EXCLUDE REGEX "/(bench|run|verdict_report).cpp$")
tilelife_add_objects(tilelife_commands ${commands})
tilelife_add_program(tilelife_program tilelife .
  tilelife_run_command tilelife_bench_command tilelife_commands tilelife_render)

add_executable(tilelife-run main.cpp run_only.cpp)
target_link_libraries(tilelife-run PRIVATE
  tilelife_hot tilelife_cold tilelife_cli tilelife_run_command)

if(TILELIFE_BUILD_MPI)
  tilelife_add_objects(tilelife_mpi_commands mpi/bench.cpp mpi/job.cpp mpi/program.cpp mpi/run.cpp)
  target_link_libraries(tilelife_mpi_commands PUBLIC tilelife::mpi)
  tilelife_add_program(tilelife_mpi_program tilelife-mpi mpi
    tilelife_bench_command tilelife_mpi_commands)
endif()

# The time of every command goes into the library or into pictures.
get_directory_property(targets BUILDSYSTEM_TARGETS)
list(FILTER targets EXCLUDE REGEX "^tilelife_.*program_(man|page)$")  # These have no sources.
tilelife_use_profile(cold ${targets})
