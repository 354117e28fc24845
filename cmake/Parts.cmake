# The parts that a build may leave out.
#
#   tilelife_part(<NAME> <description> [PARTS <NAME>...] [LANGUAGE <language>]
#                 [PACKAGES "<arguments of find_package>"...])
#
# The user sets TILELIFE_BUILD_<NAME> to ON, OFF or AUTO, which is ON if all that the part needs is
# there. After the call the variable is ON or OFF, and the language and the packages can be used.

include(CheckLanguage)

# A macro, because languages and packages must come into the caller's scope.
macro(tilelife_part name description)
  cmake_parse_arguments(part "" LANGUAGE "PARTS;PACKAGES" ${ARGN})
  set(part_option TILELIFE_BUILD_${name})
  if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
    set(${part_option} AUTO CACHE STRING "Build ${description}: ON, OFF or AUTO")
  else()
    set(${part_option} OFF CACHE STRING "Build ${description}: ON, OFF or AUTO")
  endif()
  string(TOUPPER "${${part_option}}" part_wish)

  set(part_missing "")
  if(part_wish)
    _tilelife_find_needs()
  endif()
  list(JOIN part_missing ", " part_missing)

  set(${part_option} OFF)
  if(NOT part_wish)
    set(part_state "off, as ${part_option} says")
  elseif(NOT part_missing)
    set(${part_option} ON)
    set(part_state on)
  elseif(part_wish STREQUAL "AUTO")
    set(part_state "off, for want of ${part_missing}")
  else()
    message(FATAL_ERROR "${part_option} asks for ${description}, which needs ${part_missing}")
  endif()
  if(PROJECT_IS_TOP_LEVEL)
    message(STATUS "tilelife: ${description}: ${part_state}")
  endif()
endmacro()

macro(_tilelife_find_needs)
  foreach(need IN LISTS part_PARTS)
    if(NOT TILELIFE_BUILD_${need})
      list(APPEND part_missing TILELIFE_BUILD_${need})
    endif()
  endforeach()
  if(part_LANGUAGE)
    check_language(${part_LANGUAGE})
    if(CMAKE_${part_LANGUAGE}_COMPILER)
      enable_language(${part_LANGUAGE})
    else()
      unset(CMAKE_${part_LANGUAGE}_COMPILER CACHE)  # So that the next run looks again.
      list(APPEND part_missing "a ${part_LANGUAGE} compiler")
    endif()
  endif()
  foreach(need IN LISTS part_PACKAGES)
    if(NOT part_missing)  # One package may depend on another.
      _tilelife_find_need("${need}")
    endif()
  endforeach()
endmacro()

macro(tilelife_python_part)
  set(part_python Python 3.10 COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
  if(TILELIFE_BUILD_PYTHON OR (PROJECT_IS_TOP_LEVEL AND NOT DEFINED TILELIFE_BUILD_PYTHON))
    find_package(${part_python} QUIET)
    list(APPEND CMAKE_PREFIX_PATH ${Python_SITELIB})  # Where pip puts nanobind.
  endif()
  list(JOIN part_python " " part_python)
  tilelife_part(PYTHON "the Python module" PACKAGES "${part_python}" "nanobind CONFIG")
endmacro()
