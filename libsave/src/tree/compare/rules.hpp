// What the user has said about comparing one root or payload. The first rule that fits counts.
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
  Path only{};  ///< Changes count only at or below it, and where something on the way to it comes
                ///< or goes.
};

}  // namespace save
