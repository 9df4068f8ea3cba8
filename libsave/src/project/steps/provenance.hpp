// Where each value of a step's result came from, and which values of its input the step read.
//
// Only a Lua step provides this. Objects and lists keep their identity wherever the script puts
// them. A scalar loses its identity in a Lua variable, but a value that the script never read
// cannot have been moved or converted.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// What a run of a script records.
struct ScriptTrace {
  static constexpr NodeId kMade = ~NodeId{0};  ///< The script made the value.
  /// The script made it as an extra item of a list.
  static constexpr NodeId kInserted = kMade - 1;
  /// The script made one table and put it in several places.
  static constexpr NodeId kReused = kMade - 2;
  static constexpr std::uint8_t kRead = 1;
  static constexpr std::uint8_t kAssigned = 2;  ///< Another value was assigned to its place.

  std::vector<NodeId> sources;      ///< For each node of the result, its node in the input.
  std::vector<std::uint8_t> flags;  ///< For each node of the input.
};

/// The name and value of each field that has a literal value in a script, as in `{ id = "map" }`.
using ConstantFields = std::set<std::pair<std::string, std::string>>;

/// Values of other trees, such as JSON inside a string, have no source and count as read. So does
/// every value for a default-constructed Provenance.
class Provenance {
 public:
  Provenance() = default;
  /// Both trees must outlive this.
  Provenance(const Tree& input, const Tree& result, ScriptTrace trace, ConstantFields constants);

  /// Whether `before` belongs to the input of a traced step.
  bool traces(Value before) const { return &before.tree() == input_; }
  Value result() const { return result_ == nullptr ? Value() : result_->root(); }

  /// Returns the input value that `after` came from, edited or not. Empty if the script made it.
  Value source_of(Value after) const;
  /// Whether `after` has a source that the result holds only here.
  bool is_moved(Value after) const;
  bool is_inserted(Value after) const { return is_marked(after, ScriptTrace::kInserted); }
  bool is_reused(Value after) const { return is_marked(after, ScriptTrace::kReused); }
  /// Whether `after` is an object whose scalars are all literals in the script.
  bool is_constant(Value after) const;

  /// Whether `before` is the source of some value.
  bool is_kept(Value before) const { return traces(before) && uses_[before.id()] > 0; }
  bool was_read(Value before) const { return !traces(before) || has(before, ScriptTrace::kRead); }
  bool was_assigned(Value before) const {
    return traces(before) && has(before, ScriptTrace::kAssigned);
  }

  /// The path of a value for which traces() holds.
  Path path_to(Value before) const;

 private:
  struct Link {
    NodeId parent;
    NodeId index;
  };

  bool is_marked(Value after, NodeId mark) const {
    return &after.tree() == result_ && trace_.sources[after.id()] == mark;
  }
  bool has(Value before, std::uint8_t flag) const {
    return (trace_.flags[before.id()] & flag) != 0;
  }

  const Tree* input_ = nullptr;
  const Tree* result_ = nullptr;
  ScriptTrace trace_;
  ConstantFields constants_;
  std::vector<std::uint8_t> uses_;   // For each node of the input: 0, 1, or 2 for several.
  mutable std::vector<Link> links_;  // Filled in by the first path_to().
};

}  // namespace save
