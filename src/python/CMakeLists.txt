# The build's folder python/ holds the whole package, ready for PYTHONPATH. Only pip installs it.
set(package "${PROJECT_BINARY_DIR}/python/tilelife")
file(GLOB package_files CONFIGURE_DEPENDS tilelife/*.py tilelife/*.pyi tilelife/py.typed)
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS package_files)
  configure_file("${file}" "${package}/" COPYONLY)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(tilelife_python STABLE_ABI FREE_THREADED NB_DOMAIN tilelife NB_SUPPRESS_WARNINGS
  NOMINSIZE NOSTRIP ${sources})

# nanobind's own sources are compiled here too, but their warnings are not ours to mend.
get_target_property(nanobind_library tilelife_python LINK_LIBRARIES)
target_compile_options(${nanobind_library} PRIVATE -w -O2)

target_include_directories(tilelife_python PRIVATE ..)
target_link_libraries(tilelife_python PRIVATE tilelife::tilelife)
set_target_properties(tilelife_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")

target_compile_options(tilelife_python PRIVATE -O2)  # A small step is mostly the cost of its call.

# Other modules in the process may bring their own oneTBB or C++ runtime.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
target_link_options(tilelife_python PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")

if(SKBUILD)
  install(TARGETS tilelife_python DESTINATION tilelife)
endif()
