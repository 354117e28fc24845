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
  file_lock.cpp
  help.cpp
  input.cpp
  json_object.cpp
  output.cpp
  periodic.cpp
  progress.cpp
  signals.cpp
  values.cpp
)
target_include_directories(tilelife_cli INTERFACE .)
target_link_libraries(tilelife_cli PUBLIC tilelife::tilelife fmt::fmt ${TILELIFE_SYSTEM_LIBRARIES}
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)

add_library(tilelife_man_page OBJECT man_page.cpp)
target_link_libraries(tilelife_man_page PRIVATE tilelife_cli)

add_library(tilelife_commands OBJECT
  commands.cpp
  csv_file.cpp
  diff.cpp
  failure.cpp
  info.cpp
  render.cpp
  run.cpp
  screen.cpp
  soup_tally.cpp
  soups.cpp
  time_series.cpp
  verify.cpp
  watch.cpp
)
target_link_libraries(tilelife_commands PRIVATE tilelife_cli tilelife_render ZLIB::ZLIB)
tilelife_add_program(tilelife_program tilelife . tilelife_commands tilelife_render)

# These only instantiate large header libraries, and run once.
set_source_files_properties(command_line.cpp PROPERTIES COMPILE_OPTIONS -O1)
set_source_files_properties(json_object.cpp PROPERTIES COMPILE_OPTIONS -O0)
