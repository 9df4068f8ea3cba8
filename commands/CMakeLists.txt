# The page of diff --format html, as a string.
set(page render/page/diff.html render/page/diff.css render/page/diff.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ render/page/diff.html html)
file(READ render/page/diff.css STYLE)
file(READ render/page/diff.js SCRIPT)
string(CONFIGURE "${html}" html @ONLY)
file(CONFIGURE OUTPUT generated/diff_page.hpp @ONLY CONTENT
  "#include <string_view>\ninline constexpr std::string_view kDiffPage = R\"page(@html@)page\";\n")

# What `savetool completion` prints.
set(scripts "#include <string_view>\n")
foreach(script IN ITEMS "Bash;savetool.bash" "Zsh;_savetool" "Fish;savetool.fish"
    "PowerShell;savetool.ps1")
  list(POP_FRONT script shell)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ../completions/${script})
  file(READ ../completions/${script} text)
  string(APPEND scripts "inline constexpr std::string_view k${shell}Script = R\"sh(${text})sh\";\n")
endforeach()
file(CONFIGURE OUTPUT generated/completion_scripts.hpp @ONLY CONTENT "@scripts@")

find_sources(sources *.cpp)
add_library(savetool_commands STATIC ${sources})
unite_by_folder(savetool_commands ${sources})
precompile_headers(savetool_commands <fmt/core.h>)
if(SAVE_SANITIZE)
  target_compile_options(savetool_commands PRIVATE -O0)
endif()
target_include_directories(savetool_commands PUBLIC .)
target_include_directories(savetool_commands SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
# Only libsave's public headers are in reach here, so a program can do whatever savetool does.
target_link_libraries(savetool_commands PRIVATE save_for_tool save_uses_for_tool)
