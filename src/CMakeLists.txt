set(private_dependencies TBB::tbb fmt::fmt ZLIB::ZLIB ${TILELIFE_SYSTEM_LIBRARIES})
if(TILELIFE_BUILD_HWLOC)
  list(APPEND private_dependencies "${hwloc_LIBRARY}")
endif()

# The objects stand alone so that tests and benchmarks can reach what the library hides.
add_library(tilelife_objects OBJECT)
target_include_directories(tilelife_objects PUBLIC . ../include)
# Of Highway and nlohmann/json, only the headers are used.
target_link_libraries(tilelife_objects PUBLIC ${private_dependencies} hwy::hwy
  PRIVATE nlohmann_json::nlohmann_json)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")  # Xbyak too is only headers.
  tilelife_require_packages(xbyak)
  target_link_libraries(tilelife_objects PRIVATE xbyak::xbyak)
endif()
foreach(folder base platform rule topology cells kernel parallel engine arrays io
    bench diff periods verify capi)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/platform/program/[^/]*$")
  if(NOT TILELIFE_BUILD_GPU)
    list(FILTER sources EXCLUDE REGEX "/engine/gpu/[^/]*$")
  endif()
  target_sources(tilelife_objects PRIVATE ${sources})
endforeach()
tilelife_lighten_sanitizers(tilelife_objects kernel/kernels.cpp kernel/folded/folded_kernels.cpp
  kernel/counting/counting_kernels.cpp kernel/noise/noise_kernels.cpp kernel/tiles/register_kernels.cpp)

# ThreadSanitizer cannot see libtbb hand a task from one thread to another, so it would report races
# in the half of oneTBB that is in headers. That half is hidden from it too; see Ordering.
if(TILELIFE_SANITIZE MATCHES "thread")
  set_source_files_properties(parallel/executor.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-fno-sanitize=thread;-DTILELIFE_THREAD_SANITIZER")
endif()
if(TILELIFE_BUILD_HWLOC)
  target_include_directories(tilelife_objects SYSTEM PRIVATE "${hwloc_INCLUDE_DIR}")
  set_property(SOURCE platform/hardware.cpp PROPERTY COMPILE_DEFINITIONS TILELIFE_HAS_HWLOC)
endif()
if(TILELIFE_BUILD_GPU)
  foreach(name step board)
    file(READ engine/gpu/${name}.cl ${name}_source)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engine/gpu/${name}.cl)
  endforeach()
  configure_file(engine/gpu/sources.hpp.in generated/engine/gpu/sources.hpp @ONLY)
  target_include_directories(tilelife_objects SYSTEM PRIVATE
    "${CMAKE_CURRENT_BINARY_DIR}/generated" ${opencl_bindings_INCLUDE_DIRS})
  set_property(SOURCE engine/gpu/opencl.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
else()
  set_property(SOURCE engine/without_gpu.cpp PROPERTY COMPILE_DEFINITIONS TILELIFE_WITHOUT_GPU)
endif()
# A header, unlike a definition, holds flags with quotes in them.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
string(STRIP "${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" build_flags)
file(CONFIGURE OUTPUT generated/platform/build_flags.hpp @ONLY
  CONTENT "inline constexpr const char* kBuildFlags = R\"flags(@build_flags@)flags\";\n")
set_property(SOURCE platform/host.cpp PROPERTY INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/generated")
set_property(SOURCE platform/machine.cpp PROPERTY COMPILE_DEFINITIONS
  TILELIFE_VERSION="${PROJECT_VERSION}"
  TILELIFE_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}")

add_library(tilelife $<TARGET_OBJECTS:tilelife_objects>)
add_library(tilelife::tilelife ALIAS tilelife)
# A parent project in C or Fortran knows no C++ compiler, and CMake would refuse the feature.
target_compile_features(tilelife PUBLIC $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_17>)
target_include_directories(tilelife PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(tilelife PRIVATE ${private_dependencies})
if(BUILD_SHARED_LIBS)
  set(exports "${PROJECT_SOURCE_DIR}/cmake/exports.map")
  target_link_options(tilelife PRIVATE "LINKER:--version-script=${exports}")
  set_property(TARGET tilelife PROPERTY LINK_DEPENDS "${exports}")
else()
  foreach(library IN LISTS TILELIFE_CXX_RUNTIME)
    target_link_libraries(tilelife INTERFACE $<$<NOT:$<LINK_LANGUAGE:CXX>>:${library}>)
  endforeach()
endif()
set_target_properties(tilelife PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${TILELIFE_SOVERSION})
tilelife_install_library()
