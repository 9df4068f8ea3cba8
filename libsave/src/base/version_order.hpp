// How a game's versions are ordered: by their form, or as its project file says.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

class VersionOrder {
 public:
  enum class Kind : std::uint8_t {
    Unstated,  ///< As Dotted, but some pairs are ambiguous; see is_in_doubt().
    Dotted,    ///< Each run of digits is a whole number, and `-suffix` comes before no suffix.
    Semver,    ///< The same, but a part such as `rc10` is compared as text.
    Decimal,   ///< 0.45 comes before 0.5.
    Listed,
  };

  VersionOrder() = default;
  explicit VersionOrder(Kind kind) : kind_(kind) {}
  /// The oldest first.
  explicit VersionOrder(std::vector<std::string> names)
      : kind_(Kind::Listed), names_(std::move(names)) {}

  /// Parses a version. It compares correctly only with other versions that this order has read. An
  /// error's message is worded to follow the text, as in "… is not like 3 or 2.0.4".
  Result<Version> read(std::string_view text) const;

  /// Whether games differ on which of the two comes first, as for 1.2 and 1.2b.
  bool is_in_doubt(const Version& a, const Version& b) const;
  /// Whether the two would compare differently as decimals, as 0.45 and 0.5 would.
  bool may_be_decimals(const Version& a, const Version& b) const;

 private:
  Kind kind_ = Kind::Unstated;
  std::vector<std::string> names_;
};

}  // namespace save
