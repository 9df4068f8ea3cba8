set(SAVE_TEST_FOLDERS * CACHE STRING "Build only the tests in these folders of tests/")
list(TRANSFORM SAVE_TEST_FOLDERS APPEND /*_test.cpp OUTPUT_VARIABLE patterns)
find_sources(sources support/*.cpp ${patterns})
add_executable(save_tests ${sources})
unite_by_folder(save_tests ${sources})
precompile_headers(save_tests <doctest/doctest.h> <nlohmann/json.hpp>)
set_source_files_properties(support/main.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(save_tests savetool lantern)
target_include_directories(save_tests PRIVATE .)
target_compile_options(save_tests PRIVATE -O0)  # They spend their time in libsave, not here.
target_compile_definitions(save_tests PRIVATE
  SANITIZED=$<IF:$<BOOL:${SAVE_SANITIZE}>,true,false> DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  FAIL_CALLS="${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libfail_calls.so"
  PROGRAM_FOLDER="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}" SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(save_tests PRIVATE save::save save_uses_for_tests)
if(WIN32)
  return()  # windows/run.sh runs them.
endif()

add_library(fail_calls MODULE store/preload/fail_calls.cpp)
target_compile_options(fail_calls PRIVATE -fno-sanitize=all)
target_link_options(fail_calls PRIVATE -fno-sanitize=all)
add_dependencies(save_tests fail_calls)

include(doctest)
doctest_discover_tests(save_tests PROPERTIES TIMEOUT 300)

doctest_discover_tests(save_tests TEST_SPEC vectors:* TEST_SUFFIX ", scalar"
  PROPERTIES TIMEOUT 300 ENVIRONMENT SAVETOOL_VECTORS=off)

# It fails on a processor with no vector path, so only ./dev compilers runs it.
add_executable(check_scans EXCLUDE_FROM_ALL vectors/check_scans.cpp
  ../libsave/src/base/simd_scan.cpp)
target_include_directories(check_scans PRIVATE ../libsave/src)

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
