// This process: its environment, its libraries and its signals.
#pragma once

#include <csignal>
#include <string>

namespace save::os {

/// Empty for a variable that is not set.
std::string environment(const std::string& name);

/// A shared library that is loaded when it is first needed, and then stays.
class Library {
 public:
  explicit Library(const char* file_name);

  /// Null if the library or the function is missing, and error() then says so.
  template <class Function>
  Function find(const char* name) {
    return reinterpret_cast<Function>(symbol(name));
  }
  const std::string& error() const { return error_; }

 private:
  void* symbol(const char* name);

  void* handle_;
  std::string error_;
};

/// Declares a member that points to the function `name` of the member `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator
#define SAVE_IMPORT(name) decltype(&::name) name = library.find<decltype(&::name)>(#name)

/// While one lives, a write by this thread to a closed pipe or socket fails and does not end the
/// process. The host's own handling of the signal is left alone.
class QuietPipes {
 public:
  QuietPipes();
  QuietPipes(const QuietPipes&) = delete;
  QuietPipes& operator=(const QuietPipes&) = delete;
  ~QuietPipes();

 private:
  sigset_t pipe_{};
  sigset_t before_{};
};

}  // namespace save::os
