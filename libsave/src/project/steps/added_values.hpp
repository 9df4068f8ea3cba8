// The values that a step added. A removed value counts as moved only if the step also added an
// equal one, and each added value covers one removed value.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "tree/value/tree.hpp"

namespace save {

/// Identifies a scalar wherever it moves. 2.50, 2.5 and "2.5" have the same text.
struct ValueKey {
  static ValueKey of(Value value, std::size_t scope);

  std::string text;
  std::string_view name;  ///< Empty for an item.
  std::size_t scope;      ///< The id of the container where it appeared or disappeared.
};

class AddedValues {
 public:
  /// How closely an added value must match. The closest kind is tried first, so that the right
  /// value is reported as lost.
  enum class Closeness : std::uint8_t { SameName, SameScope, Anywhere, Overwriting };
  static constexpr std::array kClosestFirst{Closeness::SameName, Closeness::SameScope,
                                            Closeness::Anywhere, Closeness::Overwriting};

  struct Place {
    ValueKey value;
    std::optional<std::size_t> displaced;  ///< The id of the value that it overwrote, if any.
    bool taken = false;
  };

  void add(Place place) { places_.push_back(std::move(place)); }
  /// Uses up an added value that matches, or returns null. Do not call add() after this.
  const Place* take(const ValueKey& value, Closeness closeness);

 private:
  using Index = std::unordered_map<std::string, std::vector<std::size_t>>;

  std::vector<Place> places_;
  std::array<std::optional<Index>, kClosestFirst.size()> indexes_;
};

}  // namespace save
