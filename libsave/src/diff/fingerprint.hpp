// Hashes of values that are equal wherever the diff finds no difference. They only guide the
// alignment of lists: nothing is called the same because of a hash.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "core/tree.hpp"
#include "syntax/nested_json.hpp"

namespace save {

/// Remembers each hash, so that lists inside lists cost no more than their size.
class Fingerprints {
 public:
  explicit Fingerprints(NestedJson& nested) : nested_(nested) {}

  std::uint64_t of(Value value);
  /// Sorted hashes of a value's kind, and of its first names and children. The more of these two
  /// values share, the more alike they are.
  std::vector<std::uint64_t> features(Value value);

 private:
  Value opened(Value value);
  std::uint64_t combine(Value value, const std::vector<std::uint64_t>& known);

  NestedJson& nested_;
  std::unordered_map<const Tree*, std::vector<std::uint64_t>> known_;  // By node; 0 is unknown.
};

}  // namespace save
