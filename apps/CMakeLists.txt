add_executable(savetool savetool.cpp)
add_executable(save::savetool ALIAS savetool)
target_link_libraries(savetool PRIVATE savetool_commands)

if(SAVE_BUILD_TESTS)
  add_executable(make_manual manual/make_manual.cpp)
  target_link_libraries(make_manual PRIVATE savetool_commands)
  add_subdirectory(lantern)
endif()
