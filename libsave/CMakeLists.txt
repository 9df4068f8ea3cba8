find_sources(sources src/*.cpp)
foreach(backend IN ITEMS MYSQL REDIS)
  string(TOLOWER ${backend} folder)
  if(SAVE_WITH_${backend})
    add_compile_definitions(SAVE_WITH_${backend})
  else()
    list(FILTER sources EXCLUDE REGEX "/${folder}/[^/]*$")
  endif()
endforeach()

add_library(save_objects OBJECT ${sources})
unite_by_folder(save_objects ${sources})
precompile_headers(save_objects <fmt/core.h>)
set_target_properties(save_objects PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_definitions(save_objects PRIVATE SAVE_EXPORTS SAVE_VERSION="${PROJECT_VERSION}"
  ZLIB_CONST)
target_include_directories(save_objects PRIVATE include src)
target_link_libraries(save_objects PRIVATE save_uses_for_library)

function(add_libsave target kind)
  add_library(${target} ${kind} $<TARGET_OBJECTS:save_objects>)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
  target_link_libraries(${target} PRIVATE save_uses_for_library)
endfunction()

add_libsave(save SHARED)
add_library(save::save ALIAS save)
# Each minor release may change the binary interface, so each has its own SONAME.
set_target_properties(save PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(WIN32)
  set_target_properties(save PROPERTIES PREFIX "")
elseif(NOT SAVE_FUZZ)
  # Hidden visibility alone leaves the standard library's templates exported.
  target_link_options(save PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()

# A self-contained savetool has the library inside it.
if(SAVE_LIBRARIES)
  add_libsave(save_for_tool STATIC)
else()
  add_library(save_for_tool ALIAS save)
endif()
