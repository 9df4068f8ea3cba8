// Follows a path through a tree, and on into any string that holds JSON.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "save/result.hpp"
#include "tree/json/nested_json.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

namespace save {

struct Match {
  Value value;
  Value parent{};  ///< Nothing for the top level.
  Path path{};     ///< With the wildcards filled in. Only kept on request.
  /// The path ended in the text of an element, and `value` is that element, which has nothing else.
  bool is_own_text = false;
};

/// A value that a search skipped because has_other_shape() holds.
struct SkippedValue {
  Match match;          ///< Its path may lack its start, unless paths are kept.
  PathSegment segment;  ///< The segment that could not be applied to it.
  Path rest;            ///< What follows that segment.
};

struct Matches {
  /// Nothing was found, and not merely because the wildcards met only empty lists.
  bool missed() const { return found.empty() && !only_empty_lists; }

  std::vector<Match> found;  ///< In document order.
  bool only_empty_lists = false;
  std::string miss;  ///< Why the first branch that found nothing failed.
  std::vector<SkippedValue> skipped;
};

enum class KeepPaths : bool { No, Yes };

/// A repeated member or a selector that matches several items is an error, never a guess.
Result<Matches> find(NestedJson& nested, const Match& start, PathView path,
                     KeepPaths keep = KeepPaths::No);

/// As find(), but a repeated member or a selector finds all its matches.
Result<Matches> find_all(NestedJson& nested, Value start, PathView path);

/// Whether `value` is the number that `text` spells, in any spelling. In an untyped syntax this
/// holds only for whole numbers, since 1.10 there may be text that differs from 1.1.
bool is_number_named_by(Value value, std::string_view text);

/// What `segment` looks into: the JSON inside `value` if it holds some, and otherwise `value`. A
/// lone element that holds a JSON object is still a list of one.
Result<Value> open_for(NestedJson& nested, Value value, const PathSegment& segment);

/// The child of `container` that a segment other than a wildcard names, or nothing.
Result<Value> find_child(NestedJson& nested, Value container, const PathSegment& segment);

/// Whether `container` is an object where `segment` needs a list, a list where it needs an object,
/// JSON in a string that does not parse, or a reference to an object that is shown elsewhere.
bool has_other_shape(Value container, const PathSegment& segment);

/// Why find_child() found nothing, worded to follow the container's path: `has no member "x"`.
std::string explain_miss(Value container, const PathSegment& segment);

}  // namespace save
