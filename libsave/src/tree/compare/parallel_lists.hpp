// Serializers that have no dictionaries store one as a list of keys beside a list of values. The
// place of an item then says which key it has, so the order of such a list is data.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <utility>

#include "tree/compare/position.hpp"
#include "tree/json/nested_json.hpp"

namespace save {

class ParallelLists {
 public:
  explicit ParallelLists(NestedJson& nested) : nested_(nested) {}

  /// Whether the list that `steps` lead to from `root` lies beside another of the same length.
  /// Either may be wrapped, as in `<keys><int/><int/></keys>` or `{"$id":"2","$values":[]}`.
  bool has_partner(Value root, std::span<const PathStep> steps);

 private:
  /// The list that `value` is or wraps, or nothing.
  Value list_in(Value value);

  NestedJson& nested_;
  // For each container that was asked about: how many of its lists have each length.
  std::map<std::pair<const Tree*, NodeId>, std::map<std::size_t, std::size_t>> lengths_;
};

}  // namespace save
