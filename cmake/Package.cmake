# `cpack` in the build folder packs what `cmake --install` would install.

set(CPACK_GENERATOR TGZ)
find_program(TILELIFE_DPKG_SHLIBDEPS dpkg-shlibdeps)
if(TILELIFE_DPKG_SHLIBDEPS AND TBB_DIR MATCHES "^/usr/lib/")  # A .deb depends on Debian's libraries.
  list(APPEND CPACK_GENERATOR DEB)
endif()

set(CPACK_PACKAGE_CONTACT "The tilelife maintainers" CACHE STRING "Who answers for the packages")
set(CPACK_PACKAGE_DESCRIPTION "A library, its headers and its programs.")
set(CPACK_PACKAGE_FILE_NAME "tilelife-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
if(BUILD_SHARED_LIBS)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
else()  # Whoever links the static library links these too.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libfmt-dev, libtbb-dev, zlib1g-dev")
endif()

include(CPack)
