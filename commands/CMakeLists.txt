find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(RANG REQUIRED IMPORTED_TARGET rang)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(savetool_commands STATIC ${sources})
target_include_directories(savetool_commands PUBLIC .)
# Only libsave's public headers are in reach here, so a program can do whatever savetool does.
target_link_libraries(savetool_commands
  PRIVATE save::save CLI11::CLI11 nlohmann_json::nlohmann_json fmt::fmt PkgConfig::RANG)
