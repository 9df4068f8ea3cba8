// Versions of roots and sections.
#pragma once

#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/export.hpp"

namespace save {

class VersionOrder;

/// An integer (`3`), a dotted version (`2.0.4`) with any suffix (`0.4.3f3`, `1.0-rc1`), a date
/// (`2024-03-15`) or a schema hash (`0xA1B2C3D4`). Components compare as numbers, and `2.0` equals
/// `2`. The order of two hashes means nothing. A migration compares versions as the project's
/// `versionOrder` says, which may differ from the order here.
class SAVE_API Version {
 public:
  Version(std::int64_t number);
  /// None for text in none of these forms.
  static std::optional<Version> parse(std::string_view text);
  /// A version in no such form, such as "Alpha 17", which a project's `versionOrder` lists.
  static Version named(std::string text);

  /// A Wyrd.Ecs schema hash.
  static Version hash(std::uint32_t value);

  bool is_hash() const { return text_.starts_with("0x"); }
  /// The text as it was given.
  const std::string& text() const { return text_; }
  /// The value of a version with one component.
  std::optional<std::int64_t> number() const;

  std::weak_ordering operator<=>(const Version& other) const;
  bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }

 private:
  friend class VersionOrder;

  std::vector<std::int64_t> components_;
  // It starts with -1 to sort before the version with no suffix, or 1 to sort after it.
  std::vector<std::int64_t> suffix_;
  std::string text_;
};

/// The version of each package, by id.
class SAVE_API SaveSchemaVersionMap {
 public:
  using Entries = std::map<std::string, Version, std::less<>>;

  /// Replaces any version that the package has.
  void set_version(std::string package_id, Version version);
  /// -1 for a package that is not in the map.
  Version get_version(std::string_view package_id) const;
  bool contains(std::string_view package_id) const { return entries_.contains(package_id); }
  const Entries& all() const { return entries_; }

 private:
  Entries entries_;
};

/// The release of libsave that the program runs against.
SAVE_API std::string_view library_version();

}  // namespace save
