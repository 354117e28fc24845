# What tilelife and tilelife-mpi share.
file(GLOB shared CONFIGURE_DEPENDS options/*.cpp run/*.cpp terminal/*.cpp ../platform/program/*.cpp)
add_library(tilelife_cli OBJECT ${shared} commands/bench.cpp)
target_include_directories(tilelife_cli PUBLIC ..)
target_link_libraries(tilelife_cli
  PUBLIC tilelife::tilelife fmt::fmt ZLIB::ZLIB ${TILELIFE_SYSTEM_LIBRARIES}
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)

# These only instantiate large header libraries, and run once.
set_source_files_properties(options/command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(terminal/json_object.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(tilelife_man_page OBJECT man_page.cpp)
target_link_libraries(tilelife_man_page PRIVATE tilelife_cli)

file(GLOB commands CONFIGURE_DEPENDS commands/*.cpp)
list(FILTER commands EXCLUDE REGEX "/bench.cpp$")
add_library(tilelife_commands OBJECT ${commands})
target_link_libraries(tilelife_commands PRIVATE tilelife_cli tilelife_render)
tilelife_add_program(tilelife_program tilelife . tilelife_commands tilelife_render)

if(TILELIFE_BUILD_MPI)
  add_library(tilelife_mpi_commands OBJECT mpi/bench.cpp mpi/job.cpp mpi/program.cpp mpi/run.cpp)
  target_link_libraries(tilelife_mpi_commands PUBLIC tilelife::mpi PRIVATE tilelife_cli)
  tilelife_add_program(tilelife_mpi_program tilelife-mpi mpi tilelife_mpi_commands)
endif()
