# tilelife_add_program(<target> <name> <folder> <object library>...)
#
# Makes and installs the program <name> from <folder>/main.cpp and the objects of its commands, and
# its man page from those commands and <folder>/<name>.1.in.
function(tilelife_add_program target name folder)
  add_executable(${target} ${folder}/main.cpp)
  target_link_libraries(${target} PRIVATE tilelife_cli ${ARGN} tilelife::tilelife)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  tilelife_install_program(${target})

  if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "tilelife: no man page for ${name}, since what is built cannot be run here")
    return()
  endif()
  add_executable(${target}_man)
  target_link_libraries(${target}_man PRIVATE tilelife_man_page tilelife_cli ${ARGN}
    tilelife::tilelife)
  set_target_properties(${target}_man PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
  set(template "${CMAKE_CURRENT_SOURCE_DIR}/${folder}/${name}.1.in")
  set(page "${PROJECT_BINARY_DIR}/${name}.1")
  add_custom_command(OUTPUT "${page}" COMMAND ${target}_man "${template}" "${page}"
    DEPENDS ${target}_man "${template}" VERBATIM)
  add_custom_target(${target}_page ALL DEPENDS "${page}")
  if(TILELIFE_INSTALL)
    install(FILES "${page}" DESTINATION "${CMAKE_INSTALL_MANDIR}/man1")
  endif()
endfunction()
