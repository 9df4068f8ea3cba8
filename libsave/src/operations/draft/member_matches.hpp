// Pairs the members of an old shape with those of a new one.
//
// It looks through nested objects, but not into lists or maps: a value can move only within the
// item that it lies in, so each kind of item is matched on its own.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "operations/draft/evidence.hpp"

namespace save {

/// A member at any depth. Fields are listed in pre-order, and the first is the object itself.
struct Field {
  struct Candidate {
    std::size_t field;
    Evidence evidence;
  };

  const Shape* shape;
  Path path{};
  std::size_t parent = 0;
  std::size_t end = 0;      ///< One past the index of its last descendant.
  bool is_required = true;  ///< Every object that could have it has it.
  bool is_always = true;    ///< It and all its ancestors are required.
  /// Whether its absence from the other side proves a change. False for an optional member, and for
  /// a member of a variant that the other side lacks.
  bool is_conclusive = true;
  bool is_closed = false;  ///< It lies in something that is compared as a whole.
  std::optional<std::size_t> match{};
  std::string evidence{};               ///< Empty if it is matched because it stayed in its object.
  std::vector<Candidate> candidates{};  ///< For an old field with no match, the likeliest first.
};

/// Whether paths through these two must have `[*]`, because they are elements that may repeat.
inline bool are_items(const Shape& a, const Shape& b) {
  return a.is_repeated || b.is_repeated || (a.may_repeat && b.may_repeat);
}

struct MemberMatches {
  /// Whether any field inside this one has a match.
  static bool holds_match(const std::vector<Field>& side, std::size_t index);

  std::vector<Field> olds;
  std::vector<Field> news;
};

MemberMatches match_members(const Shape& old_shape, const Shape& new_shape, EvidenceScale& scale);

}  // namespace save
