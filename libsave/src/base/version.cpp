#include "save/version.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/strings.hpp"

namespace save {

Version::Version(std::int64_t number) : components_{number}, text_(std::to_string(number)) {}

Version Version::hash(std::uint32_t value) {
  Version version(value);
  version.text_ = fmt::format("0x{:08X}", value);
  return version;
}

std::optional<Version> Version::parse(std::string_view text) {
  if (text.starts_with("0x")) {
    const auto value = parse_integer<std::uint32_t>(text.substr(2), 16);
    return value ? std::optional(hash(*value)) : std::nullopt;
  }
  Version version(0);
  version.components_.clear();
  version.text_ = text;
  for (std::size_t begin = 0; begin <= text.size();) {
    const std::size_t end = std::min(text.find('.', begin), text.size());
    const auto component = parse_integer<std::int64_t>(text.substr(begin, end - begin));
    if (!component || (begin > 0 && text[begin] == '-')) {
      return std::nullopt;
    }
    version.components_.push_back(*component);
    begin = end + 1;
  }
  return version;
}

std::optional<std::int64_t> Version::number() const {
  return components_.size() == 1 ? std::optional(components_[0]) : std::nullopt;
}

std::weak_ordering Version::operator<=>(const Version& other) const {
  for (std::size_t i = 0; i < std::max(components_.size(), other.components_.size()); ++i) {
    const std::int64_t mine = i < components_.size() ? components_[i] : 0;
    const std::int64_t theirs = i < other.components_.size() ? other.components_[i] : 0;
    if (mine != theirs) {
      return mine <=> theirs;
    }
  }
  return std::weak_ordering::equivalent;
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
