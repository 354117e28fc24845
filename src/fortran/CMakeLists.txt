# A library of its own, because a Fortran module suits only the compiler that made it.
add_library(tilelife_fortran arguments.f90 c_interface.f90 descriptor.cpp handles.f90
  register.cpp rules.f90 tilelife.f90)
set_target_properties(tilelife_fortran PROPERTIES LINKER_LANGUAGE Fortran)
target_link_libraries(tilelife_fortran PUBLIC tilelife::tilelife)

set(modules "${CMAKE_CURRENT_BINARY_DIR}/modules")
set_target_properties(tilelife_fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}")
target_include_directories(tilelife_fortran PUBLIC
  $<BUILD_INTERFACE:${modules}> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/tilelife/fortran>)

# Each Fortran compiler has its own array descriptor, and a C++ compiler brings the header of its
# own family. So the right header is included by its full path.
file(REAL_PATH "${CMAKE_Fortran_COMPILER}" compiler)
cmake_path(GET compiler PARENT_PATH compiler_bin)
find_file(TILELIFE_FORTRAN_BINDING ISO_Fortran_binding.h NO_DEFAULT_PATH
  PATHS ${CMAKE_Fortran_IMPLICIT_INCLUDE_DIRECTORIES} "${compiler_bin}/../include"
  PATH_SUFFIXES flang)
set(binding "<ISO_Fortran_binding.h>")
if(TILELIFE_FORTRAN_BINDING)
  set(binding "\"${TILELIFE_FORTRAN_BINDING}\"")
endif()
file(CONFIGURE OUTPUT binding/fortran_binding.h CONTENT "#include ${binding}\n")
target_include_directories(tilelife_fortran SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/binding")

# Without it gfortran may keep local variables in static memory, which threads would share.
target_compile_options(tilelife_fortran PRIVATE $<$<COMPILE_LANG_AND_ID:Fortran,GNU>:-frecursive>)

tilelife_add_component(fortran)
tilelife_install_pkg_config(tilelife-fortran "The Fortran module of tilelife"
  REQUIRES tilelife CFLAGS "-I\${includedir}/tilelife/fortran" LIBS -ltilelife_fortran)
if(TILELIFE_INSTALL)
  install(DIRECTORY "${modules}/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/tilelife/fortran")
endif()
