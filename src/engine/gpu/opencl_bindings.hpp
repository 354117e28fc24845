#pragma once

// Khronos's C++ bindings, made to look each OpenCL function up when it is first called. A program
// thus starts on a machine that has no OpenCL library. A function that is missing from the list
// below fails to link.

#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_TARGET_OPENCL_VERSION 120

#include <CL/opencl.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "platform/system_library.hpp"

namespace tilelife::detail::gpu {

inline void* opencl_symbol(const char* name) { return system_symbol("libOpenCL.so.1", name); }

template <std::size_t kSize>
struct SymbolName {
  // NOLINTNEXTLINE(google-explicit-constructor,modernize-avoid-c-arrays)
  constexpr SymbolName(const char (&name)[kSize]) { std::ranges::copy(name, text.begin()); }
  std::array<char, kSize> text{};
};

template <SymbolName kName, class Function>
struct LateBound;

template <SymbolName kName, class Result, class... Parameters>
struct LateBound<kName, Result(Parameters...)> {
  static Result call(Parameters... arguments) {
    static const auto function =
        reinterpret_cast<Result (*)(Parameters...)>(opencl_symbol(kName.text.data()));
    return function(arguments...);
  }
};

}  // namespace tilelife::detail::gpu

// NOLINTBEGIN(readability-identifier-naming)
#define TILELIFE_LATE(name) tilelife::detail::gpu::LateBound<#name, decltype(::name)>::call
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
#define clGetPlatformIDs TILELIFE_LATE(clGetPlatformIDs)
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
