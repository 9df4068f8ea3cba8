// Looks inside strings that hold a JSON object or array, or a document that a convention reads.
// Such a string is one leaf until a path or the diff enters it.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "tree/value/view.hpp"

namespace save {

/// Whether a string starts like JSON or like such a document. It may still be ordinary text.
bool may_hold_json(Value value);

/// The tree inside a string for which may_hold_json() holds, or why it has none.
Result<ViewPtr> read_nested(Value host);
/// Fails if `inside`, which was read from `host`, lies past a limit and must not be entered.
Result<void> check_nesting(Value host, const View& inside);

/// Parses each such string once, and keeps the trees alive.
class NestedJson {
 public:
  struct Entry {
    Value host;
    ViewPtr view;
  };

  /// The root of the JSON inside `value` if it holds some, and otherwise `value` itself. Fails
  /// only past the limits on JSON inside strings.
  Result<Value> open(Value value);
  /// As open(), but a string past the limits stays text.
  Value open_or_keep(Value value) {
    if (!may_hold_json(value)) {
      return value;
    }
    const Result<Value> inside = open(value);
    return inside ? *inside : value;
  }

  /// An object's members, stably sorted by name. Returns null until the object has been searched
  /// often enough for sorting to be worthwhile.
  const std::vector<Value>* members_by_name(Value object);

  /// In the order opened, so that a string comes after the one that it lies in.
  const std::vector<Entry>& opened() const { return opened_; }

 private:
  std::vector<Entry> opened_;
  std::map<std::pair<const Tree*, NodeId>, Value> known_;
  std::map<std::pair<const Tree*, NodeId>, std::pair<std::size_t, std::vector<Value>>> searched_;
};

}  // namespace save
