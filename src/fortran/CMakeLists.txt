# A library of its own, because a Fortran module suits only the compiler that made it.
add_library(tilelife_fortran arguments.f90 c_interface.f90 descriptor.cpp tilelife.f90)
set_target_properties(tilelife_fortran PROPERTIES LINKER_LANGUAGE Fortran)
target_link_libraries(tilelife_fortran PUBLIC tilelife::tilelife)

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
set_target_properties(tilelife_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}")
target_include_directories(tilelife_fortran PUBLIC
  $<BUILD_INTERFACE:${modules}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/tilelife/fortran>)

# The Fortran compiler's own header, whichever compiler reads it.
find_path(TILELIFE_FORTRAN_BINDING_DIR ISO_Fortran_binding.h
  HINTS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES})
if(TILELIFE_FORTRAN_BINDING_DIR)
  set_property(SOURCE descriptor.cpp PROPERTY COMPILE_OPTIONS
    "-idirafter${TILELIFE_FORTRAN_BINDING_DIR}")
endif()

# Without it gfortran may keep local variables in static memory, which threads would share.
target_compile_options(tilelife_fortran PRIVATE $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-frecursive>)

tilelife_add_component(fortran)
tilelife_install_pkg_config(tilelife-fortran "The Fortran module of tilelife"
  REQUIRES tilelife CFLAGS "-I\${includedir}/tilelife/fortran" LIBS -ltilelife_fortran)
if(TILELIFE_INSTALL)
  install(DIRECTORY "${modules}/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tilelife/fortran")
endif()
