// Hashes of values that are equal wherever the diff finds no difference. They only guide the
// alignment of lists: nothing is called the same because of a hash.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include "tree/compare/references.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Remembers each hash, so that lists inside lists cost no more than their size.
class Fingerprints {
 public:
  struct Options {
    bool follows_references = false;
    bool ignores_order = false;  ///< Of the items in every list.
  };

  explicit Fingerprints(NestedJson& nested) : nested_(nested) {}
  Fingerprints(NestedJson& nested, Options options) : nested_(nested), options_(options) {}

  /// Null if the tree has none, or if they are not followed.
  const References* references_in(const Tree& tree);

  std::uint64_t of(Value value);
  static std::uint64_t of_number(std::string_view digits);
  /// Sorted hashes of a value's kind, and of its first names and children. The more of these two
  /// values share, the more alike they are.
  std::vector<std::uint64_t> features(Value value);
  static std::size_t count_shared(const std::vector<std::uint64_t>& a,
                                  const std::vector<std::uint64_t>& b);
  /// From 0 to 1. Objects with the same names and no value in common reach about a half.
  static double likeness(const std::vector<std::uint64_t>& a, const std::vector<std::uint64_t>& b);

 private:
  // What is cached for one tree.
  struct Known {
    std::shared_ptr<std::uint64_t> hashes;  // By node; 0 is unknown.
    const References* references;
  };

  std::uint64_t of(Value value, const Known& known);
  std::uint64_t combine(Value value, const Known& known);
  std::optional<std::uint64_t> of_linked(Value value, const References& references);

  NestedJson& nested_;
  Options options_;
  std::unordered_map<const Tree*, std::optional<References>> references_;
  // A reference gets its target's hash from this second table, in which all references hash alike.
  // So a cycle cannot cause endless recursion.
  std::unique_ptr<Fingerprints> shallow_;
  Fingerprints* deep_ = nullptr;  // In the second table, this points back to the first.
  std::unordered_map<const Tree*, Known> known_;
  // The last tree used, so that the items of a list need no lookup in `known_`.
  std::pair<const Tree*, const Known*> latest_{};
};

}  // namespace save
