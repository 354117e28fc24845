file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(tilelife_mpi_objects OBJECT ${sources})
target_link_libraries(tilelife_mpi_objects PUBLIC tilelife_internals MPI::MPI_CXX)
tilelife_use_profile(hot tilelife_mpi_objects)

add_library(tilelife_mpi $<TARGET_OBJECTS:tilelife_mpi_objects>)
target_link_libraries(tilelife_mpi PUBLIC tilelife::tilelife MPI::MPI_CXX)
if(BUILD_SHARED_LIBS)
  # The engine's insides are no part of the core's ABI, so this library takes a hidden copy of what
  # it needs of them.
  target_link_libraries(tilelife_mpi PRIVATE tilelife_objects)
  target_link_options(tilelife_mpi PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined
    "LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map")
endif()
tilelife_add_component(mpi PUBLIC_PACKAGES "MPI 3.0 COMPONENTS CXX")
tilelife_install_pkg_config(tilelife-mpi "tilelife over MPI ranks; compile with mpicxx"
  REQUIRES tilelife LIBS -ltilelife_mpi)
