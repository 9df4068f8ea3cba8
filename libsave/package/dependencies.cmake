# The libraries that libsave, savetool and the tests use, as save_uses_for_library, _tool and _tests.
# They are the system's, or with SAVE_LIBRARIES the static ones that libraries.sh built.
foreach(user IN ITEMS library tool tests)
  add_library(save_uses_for_${user} INTERFACE IMPORTED)
endforeach()
option(SAVE_WITH_MYSQL "Build this backend, if libmariadb is found" ON)
option(SAVE_WITH_REDIS "Build this backend, if hiredis is found" ON)
find_package(Threads REQUIRED)

if(SAVE_LIBRARIES)
  set(archives fmt sqlite3 lua zstd lz4 pcre2-8 utf8proc hiredis mariadbclient ssl crypto z)
  list(TRANSFORM archives REPLACE ".+" "${SAVE_LIBRARIES}/lib/lib\\0.a")
  set(system ${CMAKE_DL_LIBS})
  if(WIN32)
    set(system ws2_32 shlwapi crypt32 secur32 bcrypt)
  endif()
  target_link_libraries(save_uses_for_tests INTERFACE ${SAVE_LIBRARIES}/lib/libpugixml.a
    ${SAVE_LIBRARIES}/lib/librapidcheck.a)
  foreach(user IN ITEMS library tool tests)
    target_include_directories(save_uses_for_${user} INTERFACE ${SAVE_LIBRARIES}/include
      ${SAVE_LIBRARIES}/include/hiredis ${SAVE_LIBRARIES}/include/mariadb)
    target_link_libraries(save_uses_for_${user} INTERFACE ${archives} ${system} Threads::Threads)
    target_compile_definitions(save_uses_for_${user} INTERFACE PCRE2_STATIC UTF8PROC_STATIC)
  endforeach()
  target_compile_definitions(save_uses_for_library INTERFACE SAVE_SELF_CONTAINED
    SAVE_CRYPTO_LIBRARY="" SAVE_SSL_LIBRARY="" SAVE_MYSQL_LIBRARY="" SAVE_REDIS_LIBRARY="")
  return()
elseif(WIN32)
  message(FATAL_ERROR "A build for Windows needs SAVE_LIBRARIES; see docs/reference/windows.md")
endif()

find_package(fmt REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(PkgConfig REQUIRED)
# Built as C++, Lua unwinds our frames when it raises an error. Distributions name that build in
# many ways, and some have none.
pkg_search_module(LUA IMPORTED_TARGET lua5.4-c++ lua-5.4-c++ lua54-c++ lua++5.4 lua++-5.4 lua54++
  lua++=5.4 lua-c++)
if(NOT LUA_FOUND)
  message(FATAL_ERROR "pkg-config finds no C++ build of Lua 5.4; see docs/installing.md")
endif()
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(ZSTD REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(LZ4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)
pkg_check_modules(XXHASH REQUIRED libxxhash)
target_include_directories(save_uses_for_library INTERFACE ${XXHASH_INCLUDE_DIRS}
  ${OPENSSL_INCLUDE_DIR})
target_link_libraries(save_uses_for_library INTERFACE
  fmt::fmt nlohmann_json::nlohmann_json PkgConfig::LUA SQLite::SQLite3 Threads::Threads
  PkgConfig::LZ4 PkgConfig::PCRE2 PkgConfig::UTF8PROC PkgConfig::ZSTD ZLIB::ZLIB ${CMAKE_DL_LIBS})

# These are loaded on demand. The build takes their headers, and the name of the very version that
# the headers are from.
function(load_on_demand name file)
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${file} OUTPUT_VARIABLE headers)
  if(NOT headers MATCHES "SONAME +([^\n]+)")
    message(FATAL_ERROR "${file} is no shared library")
  endif()
  target_compile_definitions(save_uses_for_library INTERFACE SAVE_${name}_LIBRARY="${CMAKE_MATCH_1}")
endfunction()
load_on_demand(CRYPTO ${OPENSSL_CRYPTO_LIBRARY})
load_on_demand(SSL ${OPENSSL_SSL_LIBRARY})
foreach(client IN ITEMS "MYSQL;libmariadb" "REDIS;hiredis")
  list(POP_FRONT client backend)
  pkg_check_modules(${backend} ${client})
  if(SAVE_WITH_${backend} AND ${backend}_FOUND)
    target_include_directories(save_uses_for_library INTERFACE ${${backend}_INCLUDE_DIRS})
    list(GET ${backend}_LINK_LIBRARIES 0 file)
    load_on_demand(${backend} ${file})
  else()
    set(SAVE_WITH_${backend} OFF)
  endif()
endforeach()

if(SAVE_BUILD_TOOL)
  find_package(CLI11 REQUIRED)
  pkg_check_modules(RANG REQUIRED IMPORTED_TARGET rang)
  target_link_libraries(save_uses_for_tool INTERFACE CLI11::CLI11 nlohmann_json::nlohmann_json
    fmt::fmt PkgConfig::RANG PkgConfig::UTF8PROC)
endif()
if(SAVE_BUILD_TOOL AND SAVE_BUILD_TESTS)
  find_package(doctest REQUIRED)
  find_package(pugixml REQUIRED)
  find_package(rapidcheck REQUIRED)
  target_link_libraries(save_uses_for_tests INTERFACE doctest::doctest fmt::fmt
    nlohmann_json::nlohmann_json pugixml::pugixml rapidcheck SQLite::SQLite3)
endif()
