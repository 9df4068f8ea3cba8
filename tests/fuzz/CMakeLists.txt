# One program holds every target, and the name that it is started under picks one. Without
# SAVE_FUZZ it is only compiled, so that it keeps up with the library.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
if(SAVE_FUZZ)
  add_executable(fuzz ${sources})
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzz OBJECT ${sources})
  target_compile_options(fuzz PRIVATE -O0)
endif()
target_include_directories(fuzz PRIVATE ${PROJECT_SOURCE_DIR}/libsave/src)
target_link_libraries(fuzz PRIVATE save::save fmt::fmt)
