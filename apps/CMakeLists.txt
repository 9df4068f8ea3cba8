add_executable(savetool savetool.cpp)
target_link_libraries(savetool PRIVATE savetool_commands)
add_subdirectory(lantern)
