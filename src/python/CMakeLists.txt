# The build's folder python/ holds the whole package, ready for PYTHONPATH. Only pip installs it.
set(package "${PROJECT_BINARY_DIR}/python/tilelife")
file(GLOB package_files CONFIGURE_DEPENDS tilelife/*.py tilelife/*.pyi tilelife/py.typed)
file(MAKE_DIRECTORY "${package}")
foreach(file IN LISTS package_files)
  configure_file("${file}" "${package}/" COPYONLY)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
pybind11_add_module(tilelife_python NO_EXTRAS ${sources})
target_include_directories(tilelife_python PRIVATE ..)
target_link_libraries(tilelife_python PRIVATE tilelife::tilelife)
set_target_properties(tilelife_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "$<1:${package}>")

# It only passes arguments on, and more optimisation would double its time to compile.
target_compile_options(tilelife_python PRIVATE -O1)

# Other modules in the process may bring their own oneTBB or C++ runtime.
file(CONFIGURE OUTPUT exports.map CONTENT "{ global: PyInit__core; local: *; };\n")
target_link_options(tilelife_python PRIVATE
  "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")

if(SKBUILD)
  install(TARGETS tilelife_python DESTINATION tilelife)
endif()
