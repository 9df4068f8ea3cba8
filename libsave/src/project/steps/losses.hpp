// The loss guard finds the values that a step removed without declaring it. A value with a known
// source is paired with that source, wherever it is. The rest of the two trees is paired as in a
// diff. A value that only the first tree has was removed, and it counts as moved only if the step
// also added an equal value. Changing a value in place is not a loss. But if a moved value
// overwrites another, that other value counts as removed.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "project/steps/provenance.hpp"
#include "save/result.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

struct Loss {
  enum class Cause : std::uint8_t { Dropped, Overwritten, Rounded };

  Cause cause;
  std::string path;
  std::string value;     ///< Its JSON.
  bool is_name = false;  ///< Only names from a set of names are lost.
};

/// The values of one tree that a step's `drops` name, with all that lies in them unless the path
/// ends in `[*]`.
class Drops {
 public:
  Drops(std::span<const Path> patterns, NestedJson& nested, Value root)
      : patterns_(patterns), nested_(nested), root_(root) {}

  Result<bool> covers(Value value);
  NestedJson& nested() const { return nested_; }

 private:
  std::span<const Path> patterns_;
  NestedJson& nested_;
  Value root_;
  std::optional<std::set<std::pair<const Tree*, NodeId>>> covered_;
};

/// `at` is the path of `before` in the tree of `drops`. An empty `after` means that all of `before`
/// was overwritten.
Result<std::vector<Loss>> find_losses(Value before, Value after, Drops& drops, const Path& at = {},
                                      const Provenance& provenance = {});

}  // namespace save
