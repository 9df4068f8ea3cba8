#include "save/bundle.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"

namespace save {

std::optional<std::int32_t> Bundle::log_start(std::string_view part) {
  const std::string_view prefix = kLog;
  return part.starts_with(prefix) ? parse_integer<std::int32_t>(part.substr(prefix.size()))
                                  : std::nullopt;
}

Bundle::Bundle(Bytes main) {
  parts.emplace(kMain, std::move(main));
}

Bundle::Bundle(std::string main) : Bundle(Bytes(std::move(main))) {}

const Bytes* Bundle::find(std::string_view part) const {
  const auto found = parts.find(part);
  return found == parts.end() ? nullptr : &found->second;
}

Bytes Bundle::data() const {
  const Bytes* main = find(kMain);
  return main == nullptr ? Bytes() : *main;
}

std::size_t Bundle::size() const {
  std::size_t total = 0;
  for (const auto& part : parts) {
    total += part.second.size();
  }
  return total;
}

std::vector<std::string> Bundle::companions() const {
  std::vector<std::string> names;
  for (const auto& part : parts) {
    if (!part.first.empty()) {
      names.push_back(part.first);
    }
  }
  return names;
}

bool Bundle::has_log() const {
  return std::ranges::any_of(parts,
                             [](const auto& part) { return log_start(part.first).has_value(); });
}

}  // namespace save
