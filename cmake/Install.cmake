# What is installed, and how find_package and pkg-config find it wherever it is moved.

include(CMakePackageConfigHelpers)
option(TILELIFE_INSTALL "Add tilelife to what is installed" ${PROJECT_IS_TOP_LEVEL})
set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tilelife")

# What is installed looks for its dependencies where they were found, such as in a home prefix,
# unless a packager has chosen the search path.
if(NOT DEFINED CMAKE_INSTALL_RPATH AND NOT DEFINED CMAKE_INSTALL_RPATH_USE_LINK_PATH)
  set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
endif()

function(tilelife_install_program target)
  if(NOT TILELIFE_INSTALL)
    return()
  endif()
  if(BUILD_SHARED_LIBS)
    file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
  endif()
  install(TARGETS ${target})
endfunction()

# tilelife_add_component(<name> [PUBLIC_PACKAGES "<arguments of find_package>"...]
#                               [PRIVATE_PACKAGES ...])
#
# Makes the library tilelife_<name> known as tilelife::<name>, in the build and once installed.
# Its users must find the public packages, and for a static library the private ones too.
function(tilelife_add_component name)
  cmake_parse_arguments(arg "" "" "PUBLIC_PACKAGES;PRIVATE_PACKAGES" ${ARGN})
  set(target tilelife_${name})
  add_library(tilelife::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${TILELIFE_SOVERSION})
  set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  if(NOT TILELIFE_INSTALL)
    return()
  endif()

  set(packages ${arg_PUBLIC_PACKAGES})
  if(NOT BUILD_SHARED_LIBS)
    list(APPEND packages ${arg_PRIVATE_PACKAGES})
  endif()
  set(config "${CMAKE_CURRENT_BINARY_DIR}/${name}-component.cmake")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/component.cmake.in" "${config}" @ONLY)
  install(TARGETS ${target} EXPORT ${name}-targets)
  install(EXPORT ${name}-targets NAMESPACE tilelife:: DESTINATION "${package_dir}")
  install(FILES "${config}" DESTINATION "${package_dir}")
endfunction()

# tilelife_install_pkg_config(<name> <description> [REQUIRES ...] [CFLAGS ...] [LIBS ...])
function(tilelife_install_pkg_config name description)
  if(NOT TILELIFE_INSTALL)
    return()
  endif()
  cmake_parse_arguments(arg "" "" "REQUIRES;CFLAGS;LIBS" ${ARGN})
  foreach(field REQUIRES CFLAGS LIBS)
    list(JOIN arg_${field} " " ${field})
  endforeach()
  set(here "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
  file(RELATIVE_PATH to_include "${here}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file("${PROJECT_SOURCE_DIR}/cmake/library.pc.in" ${name}.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/${name}.pc"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endfunction()

function(tilelife_install_library)
  if(NOT TILELIFE_INSTALL)
    return()
  endif()
  set_property(TARGET tilelife APPEND PROPERTY INSTALL_RPATH "$ORIGIN")
  foreach(fetched IN ITEMS ${TILELIFE_FETCHED_TBB} ${TILELIFE_FETCHED_fmt} ${TILELIFE_FETCHED_ZLIB})
    install(DIRECTORY "${fetched}/" DESTINATION .)  # Whoever links the library may need these.
  endforeach()
  install(TARGETS tilelife EXPORT tilelife-targets)
  install(EXPORT tilelife-targets NAMESPACE tilelife:: DESTINATION "${package_dir}")
  install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/tilelife" TYPE INCLUDE)

  set(config "${PROJECT_BINARY_DIR}/package/tilelife-config")
  configure_package_config_file("${PROJECT_SOURCE_DIR}/cmake/tilelife-config.cmake.in"
    "${config}.cmake" INSTALL_DESTINATION "${package_dir}")
  write_basic_package_version_file("${config}-version.cmake" COMPATIBILITY AnyNewerVersion)
  install(FILES "${config}.cmake" "${config}-version.cmake" DESTINATION "${package_dir}")

  # Where there is only a static library, the flags must be complete without --static.
  if(NOT BUILD_SHARED_LIBS)
    set(runtime ${TILELIFE_CXX_RUNTIME} ${TILELIFE_SYSTEM_LIBRARIES})
    list(TRANSFORM runtime PREPEND -l)
    if(TILELIFE_BUILD_HWLOC)
      list(PREPEND runtime "${hwloc_LIBRARY}")
    endif()
    set(static_needs ${runtime} REQUIRES tbb fmt zlib)
    if(TILELIFE_FETCHED_ZLIB)  # It has no file for pkg-config.
      set(static_needs -lz ${runtime} REQUIRES tbb fmt)
    endif()
  endif()
  tilelife_install_pkg_config(tilelife "${PROJECT_DESCRIPTION}"
    CFLAGS "-I\${includedir}" LIBS -ltilelife ${static_needs})
endfunction()
