find_package(CLI11 2 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(TBB 2021 REQUIRED)
find_package(fmt 9 REQUIRED)

# The program sees the library as any user does: through the public headers alone.
add_executable(tilelife_program
  bench.cpp
  checkpoints.cpp
  command_line.cpp
  console.cpp
  diff.cpp
  engine_options.cpp
  events.cpp
  exit_status.cpp
  failure.cpp
  info.cpp
  input.cpp
  json_object.cpp
  main.cpp
  output.cpp
  run.cpp
  signals.cpp
  values.cpp
  verify.cpp
)
target_link_libraries(tilelife_program PRIVATE
  tilelife::tilelife CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb fmt::fmt)
set_target_properties(tilelife_program PROPERTIES OUTPUT_NAME tilelife)

# These only instantiate large header libraries, and run for microseconds.
set_source_files_properties(command_line.cpp json_object.cpp PROPERTIES COMPILE_OPTIONS -O0)
