// A JSON Schema (draft 7), checked against the span tree.
//
// Numbers are compared by their digits, so `enum` and `uniqueItems` tell 64-bit ids apart. In XML
// any single value is also text, an empty element also an object, and an element that is not
// repeated also a list.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "save/result.hpp"
#include "tree/value/tree.hpp"

namespace save {

namespace schema {
struct Rules;
}

struct Violation {
  std::string path;
  std::string rule;    ///< What is wrong, worded to follow the value.
  std::string value;   ///< Shortened, and empty for an object or list.
  std::uint64_t hash;  ///< Of the whole value.
  bool is_unknown;     ///< A member or an enum value that the schema does not list.
  std::string section{};
  std::string
      detail{};  ///< Follows `rule` in a message, and is ignored when violations are paired.
};

/// Immutable, and so safe on any number of threads.
class Schema {
 public:
  /// `root` shares ownership of all that it points to.
  explicit Schema(std::shared_ptr<const schema::Rules> root) : root_(std::move(root)) {}

  /// Fails if a limit keeps it from giving an answer.
  Result<std::vector<Violation>> check(Value value) const;

 private:
  std::shared_ptr<const schema::Rules> root_;
};

}  // namespace save
