# An outside project that takes libsave from a git URL, and builds the example game against it.
cmake_minimum_required(VERSION 3.25)
project(outside LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(libsave GIT_REPOSITORY ${LIBSAVE_URL} GIT_TAG HEAD)
FetchContent_MakeAvailable(libsave)

file(GLOB sources ${libsave_SOURCE_DIR}/apps/lantern/*.cpp)
add_executable(game ${sources})
target_link_libraries(game PRIVATE save::save)
