// The Linux machine that the tests run on. Tests that are built for Windows reach it through Wine.
#pragma once

#include <string>

#ifdef _WIN32
inline constexpr bool kUnderWine = true;
#else
inline constexpr bool kUnderWine = false;
#endif

std::string new_temporary_folder();
/// Leaves a variable alone if it is set.
void set_default_variable(const char* name, const char* value);

/// Returns the exit code, or -1 after a signal.
int run_bash(const std::string& script);
/// Returns the id of a process that ends with this one at the latest.
int start_bash(const std::string& script);
/// Call it no more once it has said no.
bool is_running(int process);
