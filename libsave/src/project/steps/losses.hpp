// The loss guard: finds the values that a step made disappear without saying so.
//
// A value with a known source is paired with that source, wherever it is. The rest of the two trees
// is paired as in a diff. What only the first has is gone, and what only the second
// has is a new place. Each single value that is gone needs a new place of its own that holds it. A
// value that merely changed is not gone, unless what replaced it is one that was: then it was
// overwritten, and needs a place in its turn.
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

/// `before` lies at `at` in the tree of `drops`. With no `after`, it was overwritten whole.
Result<std::vector<Loss>> find_losses(Value before, Value after, Drops& drops, const Path& at = {},
                                      const Provenance& provenance = {});

}  // namespace save
