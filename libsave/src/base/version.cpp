#include "save/version.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "base/version_order.hpp"

namespace save {

Version::Version(std::int64_t number) : components_{number}, text_(std::to_string(number)) {}

Version Version::hash(std::uint32_t value) {
  Version version(value);
  version.text_ = fmt::format("0x{:08X}", value);
  return version;
}

std::optional<Version> Version::parse(std::string_view text) {
  const Result<Version> version = VersionOrder().read(text);
  return version ? std::optional(*version) : std::nullopt;
}

Version Version::named(std::string text) {
  Version version(0);
  version.components_.clear();
  version.text_ = std::move(text);
  return version;
}

std::optional<std::int64_t> Version::number() const {
  return is_hash() && !components_.empty() ? components_[0] : parse_integer<std::int64_t>(text_);
}

std::weak_ordering Version::operator<=>(const Version& other) const {
  for (std::size_t i = 0; i < std::max(components_.size(), other.components_.size()); ++i) {
    const std::int64_t mine = i < components_.size() ? components_[i] : 0;
    const std::int64_t theirs = i < other.components_.size() ? other.components_[i] : 0;
    if (mine != theirs) {
      return mine <=> theirs;
    }
  }
  if (components_.empty() || other.components_.empty()) {
    return text_ <=> other.text_;
  }
  // A suffix starts with -1 or 1, which puts it before or after a version that has none.
  const auto side = [](const Version& each) { return each.suffix_.empty() ? 0 : each.suffix_[0]; };
  return side(*this) != side(other) ? side(*this) <=> side(other) : suffix_ <=> other.suffix_;
}

void SaveSchemaVersionMap::set_version(std::string package_id, Version version) {
  entries_.insert_or_assign(std::move(package_id), std::move(version));
}

Version SaveSchemaVersionMap::get_version(std::string_view package_id) const {
  const auto found = entries_.find(package_id);
  return found == entries_.end() ? Version(-1) : found->second;
}

std::string_view library_version() {
  return SAVE_VERSION;
}

}  // namespace save
