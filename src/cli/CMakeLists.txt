find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(fmt 9 REQUIRED)

# The programs see the library as any user does: through the public headers alone.
# tilelife-mpi shares this part.
add_library(tilelife_cli OBJECT
  bench.cpp
  checkpoints.cpp
  command_line.cpp
  console.cpp
  engine_options.cpp
  events.cpp
  exit_status.cpp
  input.cpp
  json_object.cpp
  output.cpp
  periodic.cpp
  progress.cpp
  signals.cpp
  values.cpp
)
target_include_directories(tilelife_cli INTERFACE .)
target_link_libraries(tilelife_cli PUBLIC tilelife::tilelife fmt::fmt
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)

add_executable(tilelife_program
  csv_file.cpp
  diff.cpp
  failure.cpp
  info.cpp
  main.cpp
  render.cpp
  run.cpp
  screen.cpp
  soup_tally.cpp
  soups.cpp
  time_series.cpp
  verify.cpp
  watch.cpp
)
target_link_libraries(tilelife_program PRIVATE tilelife_cli tilelife_render)
set_target_properties(tilelife_program PROPERTIES OUTPUT_NAME tilelife)

# These only instantiate large header libraries, and run once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(json_object.cpp PROPERTIES COMPILE_OPTIONS -O0)
