# The installed library, headers and program, and the package for find_package(tilelife).

include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tilelife")

install(TARGETS tilelife EXPORT tilelife-targets)
install(DIRECTORY include/tilelife TYPE INCLUDE)
if(TILELIFE_BUILD_PROGRAM)
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_target_properties(tilelife_program PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  endif()
  install(TARGETS tilelife_program)
endif()

install(EXPORT tilelife-targets NAMESPACE tilelife:: DESTINATION "${package_dir}")
configure_package_config_file(cmake/tilelife-config.cmake.in tilelife-config.cmake
  INSTALL_DESTINATION "${package_dir}")
write_basic_package_version_file(tilelife-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/tilelife-config.cmake"
              "${PROJECT_BINARY_DIR}/tilelife-config-version.cmake"
  DESTINATION "${package_dir}")
