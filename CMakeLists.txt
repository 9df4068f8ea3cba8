cmake_minimum_required(VERSION 3.25)
project(libsave VERSION 0.2.0 LANGUAGES CXX
  DESCRIPTION "Inspects, compares, migrates and moves game saves without changing a digit")

option(SAVE_BUILD_TOOL "Build savetool" ${PROJECT_IS_TOP_LEVEL})
option(SAVE_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(SAVE_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})
option(SAVE_WERROR "Treat warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(SAVE_UNITE "Compile each folder as one unit; off, an edit rebuilds less" ON)
option(SAVE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(SAVE_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(SAVE_FUZZ "Build the libFuzzer targets in place of the tool; needs clang" OFF)
set(SAVE_LIBRARIES "" CACHE PATH "Link in the static libraries that libraries.sh put in this folder")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# g++ 12 reports overlaps that cannot happen in std::string at -O3.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

add_compile_options(
  -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow -Wold-style-cast
  -Wnon-virtual-dtor -Woverloaded-virtual -Wimplicit-fallthrough -Wcast-qual -Wformat=2
  $<$<BOOL:${SAVE_WERROR}>:-Werror>)

if(WIN32)
  add_compile_definitions(NOMINMAX NOGDI WIN32_LEAN_AND_MEAN)
  # g++ does not align the stack of Windows for AVX2.
  add_compile_options(-Wa,-mbig-obj -Wa,-muse-unaligned-vector-move)
  # The stack has the size that is usual on Linux.
  add_link_options(-static LINKER:--stack,8388608)
endif()

if(SAVE_SANITIZE OR SAVE_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -gline-tables-only -O1)
  add_link_options(-fsanitize=address,undefined)
endif()
if(SAVE_SANITIZE_THREADS)
  add_compile_options(-fsanitize=thread -gline-tables-only -O1)
  add_link_options(-fsanitize=thread)
endif()
if(SAVE_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
  set(CMAKE_CXX_VISIBILITY_PRESET default)
  set(SAVE_BUILD_TOOL OFF)
endif()

# Most compile time goes on library headers, so each folder is one unit.
function(unite_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SAVE_UNITE} UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    string(MD5 hash ${folder})
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${name}_${hash})
  endforeach()
endfunction()

# The headers that most units of `target` need. They can hide a missing include, so `./dev separate`
# builds without them.
function(precompile_headers target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <chrono> <filesystem> <functional>
    <map> <memory> <optional> <set> <span> <string> <unordered_map> <unordered_set> <variant>
    <vector> ${ARGN})
endfunction()

# The files that match the patterns, at any depth, without the other platform's.
function(find_sources variable)
  file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
  if(WIN32)
    list(FILTER found EXCLUDE REGEX "/posix/[^/]*$")
  else()
    list(FILTER found EXCLUDE REGEX "/windows/[^/]*$")
  endif()
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

include(libsave/package/dependencies.cmake)

add_subdirectory(libsave)
if(SAVE_BUILD_TOOL)
  add_subdirectory(commands)
  add_subdirectory(apps)
endif()
if(SAVE_BUILD_TOOL AND SAVE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(SAVE_INSTALL)
  include(libsave/package/install.cmake)
endif()
if(SAVE_FUZZ OR (SAVE_BUILD_TESTS AND NOT WIN32))
  add_subdirectory(tests/fuzz)
endif()
