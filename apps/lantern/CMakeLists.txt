# Builds as part of libsave, or by itself against an installed one.
cmake_minimum_required(VERSION 3.25)
project(lantern LANGUAGES CXX)

if(NOT TARGET save::save)
  find_package(libsave REQUIRED)
endif()
add_executable(lantern island.cpp main.cpp sea.cpp)
set_target_properties(lantern PROPERTIES UNITY_BUILD "${SAVE_UNITE}")
target_link_libraries(lantern PRIVATE save::save)
