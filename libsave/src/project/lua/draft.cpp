#include "project/lua/draft.hpp"

namespace save::lua {

void Draft::open() {
  is_open = true;
  if (!source) {
    return;
  }
  entries.reserve(source.size() + 1);
  for (const Value child : source) {
    entries.push_back({child, is_list ? std::string_view() : child.name(), {child}});
    last = child;
  }
}

std::optional<std::size_t> Draft::find(std::string_view name) {
  constexpr std::size_t kFew = 32;
  std::optional<std::size_t> found;
  if (entries.size() <= kFew) {
    for (std::size_t i = 0; i < entries.size(); ++i) {
      found = entries[i].name != name ? found : found ? kRepeated : i;
    }
    return found;
  }
  for (std::size_t i = by_name.empty() ? 0 : entries.size(); i < entries.size(); ++i) {
    if (const auto [known, fresh] = by_name.emplace(entries[i].name, i); !fresh) {
      known->second = kRepeated;
    }
  }
  const auto known = by_name.find(name);
  return known == by_name.end() ? found : known->second;
}

Entry& Draft::append(std::string_view name) {
  if (!by_name.empty()) {
    by_name.emplace(name, entries.size());
  }
  return entries.emplace_back(Entry{.name = name});
}

// If a removed entry already has the new name, the two swap names, so that no name occurs twice.
void Draft::rename(std::size_t index, std::string_view name) {
  const std::string_view old = entries[index].name;
  const std::optional<std::size_t> removed = find(name);
  if (removed) {
    entries[*removed].name = old;
  }
  entries[index].name = name;
  if (!by_name.empty()) {
    by_name.erase(old);
    by_name[name] = index;
    if (removed) {
      by_name[old] = *removed;
    }
  }
}

}  // namespace save::lua
