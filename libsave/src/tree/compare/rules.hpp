// What the user has said about comparing one root or payload. The first matching rule applies.
#pragma once

#include <string>
#include <vector>

#include "base/decimal.hpp"
#include "tree/value/path.hpp"

namespace save {

struct DiffRules {
  struct Key {
    Path list;
    std::vector<std::string> members;
  };
  struct Tolerance {
    Path path;
    Decimal amount;
  };

  void append(const DiffRules& other) {
    keys.insert(keys.end(), other.keys.begin(), other.keys.end());
    ignore.insert(ignore.end(), other.ignore.begin(), other.ignore.end());
    tolerances.insert(tolerances.end(), other.tolerances.begin(), other.tolerances.end());
    unordered.insert(unordered.end(), other.unordered.begin(), other.unordered.end());
  }

  std::vector<Key> keys{};
  std::vector<Path> ignore{};
  std::vector<Tolerance> tolerances{};
  std::vector<Path> unordered{};
  /// As DiffOptions::only. Changes elsewhere are counted, and not listed.
  std::vector<Path> only{};
  /// No key is inferred from a member of this name, since the key of a list never shows a change.
  std::string never_key{};
};

}  // namespace save
