find_package(doctest REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(SQLite3 REQUIRED)
include(doctest)

add_library(fail_calls MODULE store/preload/fail_calls.cpp)
target_compile_options(fail_calls PRIVATE -fno-sanitize=all)
target_link_options(fail_calls PRIVATE -fno-sanitize=all)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp */*_test.cpp)
add_executable(save_tests ${sources})
unite_by_folder(save_tests ${sources})
precompile_headers(save_tests <doctest/doctest.h> <nlohmann/json.hpp>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(save_tests savetool lantern fail_calls)
target_include_directories(save_tests PRIVATE .)
target_compile_options(save_tests PRIVATE -O0)  # They spend their time in libsave, not here.
target_compile_definitions(save_tests PRIVATE
  SANITIZED=$<IF:$<BOOL:${SAVE_SANITIZE}>,true,false>
  DOCTEST_CONFIG_SUPER_FAST_ASSERTS FAIL_CALLS="$<TARGET_FILE:fail_calls>"
  SAVETOOL_PROGRAM="$<TARGET_FILE:savetool>" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(save_tests PRIVATE
  save::save doctest::doctest fmt::fmt nlohmann_json::nlohmann_json pugixml::pugixml rapidcheck
  SQLite::SQLite3)
doctest_discover_tests(save_tests PROPERTIES TIMEOUT 300)

doctest_discover_tests(save_tests TEST_SPEC vectors:* TEST_SUFFIX ", scalar"
  PROPERTIES TIMEOUT 300 ENVIRONMENT SAVETOOL_VECTORS=off)

add_executable(client_0_1_0 compat/client/client_0_1_0.cpp)
target_compile_options(client_0_1_0 PRIVATE -O0)
target_link_libraries(client_0_1_0 PRIVATE save::save doctest::doctest)
add_test(NAME "0.1.0: a program written against its headers still passes"
  COMMAND client_0_1_0 ${PROJECT_SOURCE_DIR}/fixtures/.released/0.1.0)

add_test(NAME demo COMMAND ${PROJECT_SOURCE_DIR}/apps/demo.sh $<TARGET_FILE:savetool>)
# Debian's own Python, which has python3-jsonschema and python3-selenium.
set(checks docs page)
# Another project cannot link a library that was built with a sanitizer.
if(NOT SAVE_SANITIZE AND NOT SAVE_SANITIZE_THREADS)
  list(APPEND checks install shells)
  foreach(language IN ITEMS c mono)
    add_test(NAME "bindings: ${language}"
      COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/bindings/run.sh ${PROJECT_BINARY_DIR} ${language} 20000)
  endforeach()
endif()
foreach(check IN LISTS checks)
  add_test(NAME ${check} COMMAND ${CMAKE_COMMAND} -E env SAVETOOL_FOLDER=$<TARGET_FILE_DIR:savetool>
    /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/python/check_${check}.py)
endforeach()
