// A regular expression of a JSON Schema, matched by PCRE2 within a limit on time and memory.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "save/result.hpp"

namespace save::schema {

/// Immutable, and so safe on any number of threads.
class Pattern {
 public:
  static Result<Pattern> compile(std::string source);

  /// Whether it matches anywhere in `text`. Reaching the limit is an error that names the pattern.
  Result<bool> search(std::string_view text) const;
  const std::string& source() const { return source_; }

 private:
  std::string source_;
  std::shared_ptr<void> code_;
  bool matches_bytes_ = false;
};

}  // namespace save::schema
