// A JSON Schema (draft 7), checked by valijson against the span tree.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/tree.hpp"
#include "save/result.hpp"

namespace valijson {
class Schema;
}

namespace save {

struct Violation {
  std::string path;
  std::string rule;    ///< What is wrong, to follow the value.
  std::string value;   ///< Shortened, and empty for an object or list.
  std::uint64_t hash;  ///< Of the whole value.
  bool is_unknown;     ///< A member or an enum value that the schema does not list.
  std::string section{};
};

/// Immutable, and so safe on any number of threads.
class Schema {
 public:
  /// `json` must have no cycle of references that stays on one value, and no bad pattern.
  /// `patterns` are all that it has.
  static Result<Schema> compile(std::string json, std::span<const std::string> patterns);

  Result<std::vector<Violation>> check(Value value) const;

 private:
  struct Patterns;

  std::shared_ptr<const Tree> source_;
  std::shared_ptr<const Patterns> patterns_;
  std::shared_ptr<const valijson::Schema> compiled_;
  std::size_t stack_for_a_character_ = 0;
};

}  // namespace save
