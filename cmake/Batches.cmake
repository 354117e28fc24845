# With CMAKE_UNITY_BUILD, compiles the sources that a target has in one folder as one batch, so that
# the headers they share are parsed once. CMake's own batches are runs of eight sources, and there a
# new file can make the file-local names of two old ones clash.

function(tilelife_batch_target target)
  get_target_property(sources ${target} SOURCES)
  get_target_property(base ${target} SOURCE_DIR)
  list(FILTER sources INCLUDE REGEX "^[^$]*\\.cpp$")
  set(groups "")
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${base}" NORMALIZE)
    if(NOT EXISTS "${source}")  # The build generates it.
      continue()
    endif()
    # Highway includes such a source again for each instruction set.
    file(STRINGS "${source}" includes_itself REGEX "^#define HWY_TARGET_INCLUDE")
    if(includes_itself)
      # Once precompiled, {fmt} leaves __OPTIMIZE__ defined, which breaks GCC's intrinsics at -O0.
      set_property(SOURCE "${source}" TARGET_DIRECTORY ${target} PROPERTY SKIP_PRECOMPILE_HEADERS ON)
    else()
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY "${PROJECT_SOURCE_DIR}")
      string(MAKE_C_IDENTIFIER "${folder}" group)
      list(APPEND groups ${group})
      list(APPEND members_${group} "${source}")
    endif()
  endforeach()

  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP
    UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  list(REMOVE_DUPLICATES groups)
  foreach(group IN LISTS groups)
    list(LENGTH members_${group} count)
    if(count GREATER 1)
      set_property(SOURCE ${members_${group}} TARGET_DIRECTORY ${target}
                   PROPERTY UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

function(tilelife_batch_directory directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    tilelife_batch_target(${target})
  endforeach()
  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  foreach(child IN LISTS children)
    tilelife_batch_directory("${child}")
  endforeach()
endfunction()

if(CMAKE_UNITY_BUILD)
  # GCC takes a batch's members for headers, in which a file-local type would be a mistake.
  add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)
  cmake_language(DEFER CALL tilelife_batch_directory "${PROJECT_SOURCE_DIR}")
endif()
