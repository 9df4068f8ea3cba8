find_package(SQLite3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenSSL 3 REQUIRED)  # Only its headers: it is loaded on demand.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
# Built as C++, Lua unwinds our frames when it raises an error.
pkg_check_modules(LUA REQUIRED IMPORTED_TARGET lua5.4-c++)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(UTF8PROC REQUIRED libutf8proc)
pkg_check_modules(XXHASH REQUIRED libxxhash)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.cpp)
add_library(save SHARED ${sources})
unite_by_folder(save ${sources})
precompile_headers(save <fmt/core.h>)
add_library(save::save ALIAS save)
# Each minor release may change the binary interface, so each has its own SONAME.
set_target_properties(save PROPERTIES VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
# Hidden visibility alone leaves the standard library's templates exported.
if(NOT SAVE_FUZZ)
  target_link_options(save PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
endif()
target_compile_features(save PUBLIC cxx_std_20)
target_compile_definitions(save PRIVATE SAVE_VERSION="${PROJECT_VERSION}" ZLIB_CONST)
target_include_directories(save PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  PRIVATE src ${XXHASH_INCLUDE_DIRS} ${UTF8PROC_INCLUDE_DIRS} ${OPENSSL_INCLUDE_DIR})
target_link_libraries(save PRIVATE
  fmt::fmt nlohmann_json::nlohmann_json PkgConfig::LUA SQLite::SQLite3 Threads::Threads
  PkgConfig::LZ4 PkgConfig::PCRE2 PkgConfig::ZSTD ZLIB::ZLIB
  ${UTF8PROC_LINK_LIBRARIES} ${CMAKE_DL_LIBS})

# The client libraries are loaded on demand, so the build takes only their headers.
foreach(client IN ITEMS "MYSQL;libmariadb" "REDIS;hiredis")
  list(POP_FRONT client backend)
  option(SAVE_WITH_${backend} "Build this backend, if ${client} is found" ON)
  pkg_check_modules(${backend} ${client})
  if(SAVE_WITH_${backend} AND ${backend}_FOUND)
    target_compile_definitions(save PRIVATE SAVE_WITH_${backend})
    target_include_directories(save SYSTEM PRIVATE ${${backend}_INCLUDE_DIRS})
  else()
    string(TOLOWER ${backend} folder)
    file(GLOB left_out src/backends/${folder}/*.cpp src/backends/*/${folder}/*.cpp)
    set_source_files_properties(${left_out} PROPERTIES HEADER_FILE_ONLY ON)
  endif()
endforeach()
