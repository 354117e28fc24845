#pragma once

// Khronos's C++ bindings, made to call each function through the table that the driver puts at the
// start of every object. A program thus starts on a machine that has no OpenCL library, and can use
// a driver without one. A function that is missing from the list below fails to link.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/cl_icd.h>
#include <CL/opencl.h>

#include <type_traits>
#include <vector>

#include "engine/gpu/drivers.hpp"

namespace tilelife::detail::gpu {

// The object that a function's arguments concern. It is the first of them, with two exceptions.
inline const void* object_of(const void* object, auto... /*others*/) { return object; }
inline const void* object_of(cl_uint /*count*/, const cl_event* events) { return events[0]; }
inline const void* object_of(const cl_context_properties* /*properties*/, cl_uint /*count*/,
                             const cl_device_id* devices, auto... /*others*/) {
  return devices[0];
}

template <auto kEntry, class Function>
struct Dispatched;

template <auto kEntry, class Result, class... Parameters>
struct Dispatched<kEntry, Result(Parameters...)> {
  static Result call(Parameters... arguments) {
    // A forked child gets this far only to release what it has inherited.
    if constexpr (std::is_same_v<Result, cl_int>) {
      if (has_inherited_drivers()) return CL_DEVICE_NOT_AVAILABLE;
    }
    const auto* const table = *static_cast<const cl_icd_dispatch* const*>(object_of(arguments...));
    return (table->*kEntry)(arguments...);
  }
};

}  // namespace tilelife::detail::gpu

// NOLINTBEGIN(readability-identifier-naming)
#define TILELIFE_LATE(name) \
  tilelife::detail::gpu::Dispatched<&cl_icd_dispatch::name, decltype(::name)>::call
#define clBuildProgram TILELIFE_LATE(clBuildProgram)
#define clCreateBuffer TILELIFE_LATE(clCreateBuffer)
#define clCreateCommandQueue TILELIFE_LATE(clCreateCommandQueue)
#define clCreateContext TILELIFE_LATE(clCreateContext)
#define clCreateKernel TILELIFE_LATE(clCreateKernel)
#define clCreateProgramWithSource TILELIFE_LATE(clCreateProgramWithSource)
#define clEnqueueCopyBuffer TILELIFE_LATE(clEnqueueCopyBuffer)
#define clEnqueueFillBuffer TILELIFE_LATE(clEnqueueFillBuffer)
#define clEnqueueNDRangeKernel TILELIFE_LATE(clEnqueueNDRangeKernel)
#define clEnqueueReadBufferRect TILELIFE_LATE(clEnqueueReadBufferRect)
#define clFinish TILELIFE_LATE(clFinish)
#define clGetDeviceIDs TILELIFE_LATE(clGetDeviceIDs)
#define clGetDeviceInfo TILELIFE_LATE(clGetDeviceInfo)
#define clGetMemObjectInfo TILELIFE_LATE(clGetMemObjectInfo)
#define clGetPlatformInfo TILELIFE_LATE(clGetPlatformInfo)
#define clGetProgramBuildInfo TILELIFE_LATE(clGetProgramBuildInfo)
#define clGetProgramInfo TILELIFE_LATE(clGetProgramInfo)
#define clReleaseCommandQueue TILELIFE_LATE(clReleaseCommandQueue)
#define clReleaseContext TILELIFE_LATE(clReleaseContext)
#define clReleaseDevice TILELIFE_LATE(clReleaseDevice)
#define clReleaseEvent TILELIFE_LATE(clReleaseEvent)
#define clReleaseKernel TILELIFE_LATE(clReleaseKernel)
#define clReleaseMemObject TILELIFE_LATE(clReleaseMemObject)
#define clReleaseProgram TILELIFE_LATE(clReleaseProgram)
#define clRetainCommandQueue TILELIFE_LATE(clRetainCommandQueue)
#define clRetainContext TILELIFE_LATE(clRetainContext)
#define clRetainDevice TILELIFE_LATE(clRetainDevice)
#define clRetainEvent TILELIFE_LATE(clRetainEvent)
#define clRetainMemObject TILELIFE_LATE(clRetainMemObject)
#define clRetainProgram TILELIFE_LATE(clRetainProgram)
#define clSetKernelArg TILELIFE_LATE(clSetKernelArg)
#define clWaitForEvents TILELIFE_LATE(clWaitForEvents)

// Under their own name, the linker would mix these bindings up with those of a caller's code.
#define cl tilelife_cl

// Version 2.0.16 of the bindings, which conda-forge has, copies a vector of a type that is still
// incomplete. Clang accepts that only if the vector's members are not constexpr.
#define CL_HPP_NO_STD_VECTOR
namespace cl {
template <class T, class Allocator = std::allocator<T>>
struct vector : std::vector<T, Allocator> {
  using std::vector<T, Allocator>::vector;
  vector(const vector& other) : std::vector<T, Allocator>(other) {}
  vector& operator=(const vector&) = default;
  ~vector() {}  // NOLINT(modernize-use-equals-default)
};
}  // namespace cl
// NOLINTEND(readability-identifier-naming)

#include <CL/opencl.hpp>
