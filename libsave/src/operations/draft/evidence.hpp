// How strongly the samples suggest that a member of the old shape became one of the new.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "tree/shape/shape.hpp"
#include "tree/value/path.hpp"

namespace save {

struct Evidence {
  /// A pair with this score is accepted, unless another pair that shares a member with it scores
  /// within 1 of it.
  static constexpr double kEnough = 2;
  static constexpr double kTypeAlone = 0.125;  ///< The score if only the types match.

  double score = 0;
  std::string text{};  ///< The reasons, as shown to the user.
  bool has_like_name = false;
  bool has_equal_values = false;
};

/// One side of a possible rename or move.
struct PlacedShape {
  const Shape& shape;
  PathView path;  ///< It ends in the member's name.
};

/// Where the two members stand.
enum class Vicinity : std::uint8_t {
  SamePlace,  ///< In one object, after the same neighbour.
  Elsewhere,
  /// One is in a removed object and the other in a new one, so a similar name is weak evidence.
  AmongStrangers,
};

class EvidenceScale {
 public:
  /// Compares the two root shapes to estimate how closely the samples are related.
  EvidenceScale(const Shape& old_root, const Shape& new_root);

  /// Whether most values that both sides have are equal, as they are within one playthrough.
  bool is_one_playthrough() const { return equal_ > 0 && 2 * equal_ >= compared_; }
  Evidence weigh(const PlacedShape& from, const PlacedShape& to, Vicinity vicinity);
  /// Values are cached by the address of their shape, so call this before destroying a shape.
  void forget_values() { values_.clear(); }

 private:
  struct Values {
    std::map<std::uint64_t, std::set<std::string>> by_item;
    std::map<std::string, Value> all;  // The key is the same for 5, 5.0 and "5".
  };
  struct Overlap {
    double weight = 0;
    Value example{};
    bool disagrees = false;  // Most shared items have different values.
  };

  const Values& values_of(const Shape& shape);
  void count_equal(const Shape& a, const Shape& b);
  double weight_of(const std::string& key) const;
  Overlap overlap(const Shape& a, const Shape& b);

  std::unordered_map<const Shape*, Values> values_;
  std::size_t compared_ = 0;
  std::size_t equal_ = 0;
};

inline bool holds_single_values(const Shape& shape) {
  return (shape.types & (Shape::kList | Shape::kObject)) == 0;
}

/// Whether the values of `from` could be the items of the lists of `to`.
bool could_be_wrapped(const Shape& from, const Shape& to);

}  // namespace save
