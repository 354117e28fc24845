set(private_dependencies TBB::tbb fmt::fmt ZLIB::ZLIB ${TILELIFE_SYSTEM_LIBRARIES})
if(TILELIFE_BUILD_HWLOC)
  list(APPEND private_dependencies "${hwloc_LIBRARY}")
endif()

add_library(tilelife_internals INTERFACE)
target_include_directories(tilelife_internals INTERFACE . ../include)
# Of Highway and nlohmann/json, only the headers are used.
target_link_libraries(tilelife_internals INTERFACE ${private_dependencies} hwy::hwy
  nlohmann_json::nlohmann_json)

# Hot code goes through cells. Cold code only sets such work up or reports on it, and full
# optimisation would triple its time to build.
tilelife_add_profile(hot)
tilelife_add_profile(cold OPTIONS $<$<NOT:$<CONFIG:Debug>>:-Og>)

set(folders base platform rule topology cells kernel parallel engine arrays io bench diff periods
  verify capi)
list(TRANSFORM folders APPEND /*.cpp)
file(GLOB_RECURSE left RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS ${folders})
list(FILTER left EXCLUDE REGEX "^platform/program/")
if(NOT TILELIFE_BUILD_GPU)
  list(FILTER left EXCLUDE REGEX "^engine/gpu/")
endif()

# Makes an object library of the sources that are left and whose paths start like `pattern`.
macro(tilelife_take_sources target profile pattern)
  set(taken ${left})
  list(FILTER taken INCLUDE REGEX "^(${pattern})")
  list(REMOVE_ITEM left ${taken})
  add_library(${target} OBJECT ${taken})
  target_link_libraries(${target} PRIVATE tilelife_internals)
  tilelife_use_profile(${profile} ${target})
  list(APPEND objects $<TARGET_OBJECTS:${target}>)
endmacro()

# The outer parts are those that tilelife-run does without.
set(objects "")
tilelife_take_sources(tilelife_cold cold
  "engine/gpu|platform|verify/(checker|diagnosis/failure_picture|engines/run_check|trial|verdict)")
tilelife_take_sources(tilelife_outer_cold cold "bench|verify")
tilelife_take_sources(tilelife_outer_hot hot "arrays|capi|periods/(ash|settler|soup|survey)")
tilelife_take_sources(tilelife_hot hot ".")
list(REVERSE objects)  # Of the copies of an inline function, a linker keeps the first.

# Through this, tests and benchmarks can reach what the library hides.
add_library(tilelife_objects STATIC EXCLUDE_FROM_ALL ${objects})
target_link_libraries(tilelife_objects PUBLIC tilelife_internals)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64)$")  # Xbyak too is only headers.
  tilelife_require_packages(xbyak)
  target_link_libraries(tilelife_hot PRIVATE xbyak::xbyak)
endif()
tilelife_lighten_sanitizers(tilelife_hot kernel/kernels.cpp kernel/folded/folded_kernels.cpp
  kernel/counting/counting_kernels.cpp kernel/noise/noise_kernels.cpp kernel/tiles/register_kernels.cpp)

# ThreadSanitizer cannot see libtbb hand a task from one thread to another, so it would report races
# in the half of oneTBB that is in headers. That half is hidden from it too; see Ordering.
if(TILELIFE_SANITIZE MATCHES "thread")
  set_source_files_properties(parallel/executor.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
    COMPILE_OPTIONS "-fno-sanitize=thread;-DTILELIFE_THREAD_SANITIZER")
endif()
if(TILELIFE_BUILD_HWLOC)
  target_include_directories(tilelife_cold SYSTEM PRIVATE "${hwloc_INCLUDE_DIR}")
  set_property(SOURCE platform/hardware.cpp PROPERTY COMPILE_DEFINITIONS TILELIFE_HAS_HWLOC)
endif()
if(TILELIFE_BUILD_GPU)
  foreach(name step board)
    file(READ engine/gpu/${name}.cl ${name}_source)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS engine/gpu/${name}.cl)
  endforeach()
  configure_file(engine/gpu/sources.hpp.in generated/engine/gpu/sources.hpp @ONLY)
  target_include_directories(tilelife_cold SYSTEM PRIVATE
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

add_library(tilelife ${objects})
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
