# Only Khronos's headers. The OpenCL library is loaded at run time, so FindOpenCL asks for too much.

find_path(opencl_bindings_INCLUDE_DIR CL/opencl.hpp)
find_path(opencl_bindings_C_INCLUDE_DIR CL/cl.h)
include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(opencl_bindings
  REQUIRED_VARS opencl_bindings_INCLUDE_DIR opencl_bindings_C_INCLUDE_DIR)
set(opencl_bindings_INCLUDE_DIRS "${opencl_bindings_INCLUDE_DIR}" "${opencl_bindings_C_INCLUDE_DIR}")
