// The libraries that only some saves need. They are loaded on demand, since loading them would slow
// every start, unless the build is self-contained and has them linked in.
#pragma once

#include <string>

namespace save::os {

#ifdef SAVE_SELF_CONTAINED

class Library {
 public:
  explicit Library(const char* /*file_name*/) {}
  const std::string& error() const { return error_; }

 private:
  std::string error_;
};

#define SAVE_IMPORT(name) decltype(&::name) name = &::name

#else

/// A shared library that is loaded when it is first needed, and then stays.
class Library {
 public:
  explicit Library(const char* file_name);

  /// Null if the library or the function is missing, and error() then says so.
  void* find(const char* name);
  const std::string& error() const { return error_; }

 private:
  void* handle_;
  std::string error_;
};

/// Declares a member that points to the function `name` of the member `library`.
// NOLINTBEGIN(bugprone-macro-parentheses): a declarator
#define SAVE_IMPORT(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(library.find(#name))
// NOLINTEND(bugprone-macro-parentheses)

#endif

}  // namespace save::os
