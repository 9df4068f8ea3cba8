#include "tree/compare/dictionaries.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "base/strings.hpp"
#include "tree/compare/unordered.hpp"
#include "tree/compare/words.hpp"
#include "tree/value/path.hpp"

namespace save {
namespace {

// Such as `$id`, `$type` and `@xsi:type`.
bool is_serializers_member(Value member) {
  const std::string_view name = member.name();
  return name.starts_with('$') || member.role() == Role::Order ||
         (member.role() == Role::Attribute &&
          (name.find(':') != std::string_view::npos || name == "@xmlns"));
}

// "m_Key", "_key" and "@Key" all give "key". It is empty for most names that cannot be those of an
// entry's key or value.
std::string bare_name(std::string_view name) {
  constexpr std::size_t kLongestName = 16;
  if (name.size() > kLongestName) {
    return {};
  }
  name = name.substr(name.rfind(':') + 1);
  name.remove_prefix(name.starts_with("m_")                           ? 2
                     : name.starts_with('_') || name.starts_with('@') ? 1
                                                                      : 0);
  return holds_any_of("kKvV", name.substr(0, 1)) ? lowercase(name) : "";
}

bool collect_key_members(Value value, Path& path, std::vector<std::string>& members) {
  constexpr std::size_t kMostMembers = 6;
  if (!value.is_container()) {
    members.push_back(format_path(path));
    return members.size() <= kMostMembers;
  }
  std::size_t index = 0;
  for (const Value child : value) {
    const bool is_member = value.is(Kind::Object);
    if (is_member && is_serializers_member(child)) {
      continue;
    }
    path.push_back(is_member ? PathSegment::member(child.name()) : PathSegment::item(index++));
    if (!collect_key_members(child, path, members)) {
      return false;
    }
    path.pop_back();
  }
  return true;
}

std::optional<Column> column_of(Value member) {
  if (member.is(Kind::Array)) {
    return Column{member, member, member.children()};
  }
  if (!member.takes_members() || member.role() == Role::Attribute) {
    return std::nullopt;
  }
  Column column{member};
  for (const Value inner : member) {
    if (inner.is_list() && !column.list) {
      column.list = inner;
    } else if (!is_serializers_member(inner)) {
      return std::nullopt;
    }
  }
  if (!column.list) {
    return member.has_elements() ? std::optional(column) : std::nullopt;
  }
  column.items = column.list.items();
  return column;
}

std::optional<ParallelDictionary::Both> columns_of(Value a, Value b) {
  std::optional<Column> from = column_of(a);
  std::optional<Column> to = from ? column_of(b) : std::nullopt;
  if (!to || (from->list == a) != (to->list == b) ||
      (from->list && to->list && from->list.name() != to->list.name())) {
    return std::nullopt;
  }
  return ParallelDictionary::Both{std::move(*from), std::move(*to)};
}

// A quick test that avoids splitting most names into words.
bool may_name_keys(Value member) {
  const std::string_view name = member.name();
  return (member.is_container() || member.has_elements()) &&
         (name.find("ey") != std::string_view::npos || name.ends_with("ds") ||
          name.ends_with("Ds") || name.ends_with("ames"));
}

// `keys` goes with `values`, `m_KeyList` with `m_ValueList`, and `itemIds` with `itemCounts`.
bool is_named_as_values(const std::vector<std::string>& keys,
                        const std::vector<std::string>& other) {
  if (keys.size() != other.size() || keys.empty()) {
    return false;
  }
  const auto [key, value] = std::ranges::mismatch(keys, other);
  if (key == keys.end() || !std::equal(key + 1, keys.end(), value + 1)) {
    return false;
  }
  if (key + 1 != keys.end()) {
    return is_one_of(*key, "key keys") && is_one_of(*value, "value values vals");
  }
  return is_one_of(*key, "keys ids names guids") &&
         is_one_of(*value, "values vals counts amounts quantities levels states");
}

// By itself, words_of() would split "IDs" before its last capital.
std::vector<std::string> split_plural(std::string_view name) {
  return name.ends_with("IDs") ? words_of(std::string(name.substr(0, name.size() - 1)) + 'S')
                               : words_of(name);
}

bool are_unique(std::span<const Value> keys, Fingerprints& fingerprints) {
  std::unordered_set<std::uint64_t> seen(keys.size());
  return std::ranges::all_of(keys,
                             [&](Value key) { return seen.insert(fingerprints.of(key)).second; });
}

}  // namespace

Value entry_key(Value item, bool needs_value) {
  Value key;
  Value value;
  for (auto at = item.is(Kind::Object) ? item.begin() : item.end(); at != item.end(); ++at) {
    if (is_serializers_member(*at)) {
      continue;
    }
    const std::string name = bare_name((*at).name());
    if (name.empty()) {
      return {};
    }
    if (!key && is_one_of(name, "key k")) {
      key = *at;
    } else if (!value && is_one_of(name, "value val v")) {
      value = *at;
    } else {
      return {};
    }
  }
  return value || !needs_value ? key : Value();
}

std::vector<std::string> entry_key_members(Value key) {
  Path path{PathSegment::member(key.name())};
  std::vector<std::string> members;
  return collect_key_members(key, path, members) ? members : std::vector<std::string>();
}

std::vector<ParallelDictionary> parallel_dictionaries(std::span<const Value> a,
                                                      std::span<const Value> b,
                                                      const Pairing& pairing,
                                                      Fingerprints& fingerprints) {
  constexpr std::size_t kMostMembers = 256;  // A larger object is a map, whose names are data.
  std::vector<ParallelDictionary> found;
  if (b.size() > kMostMembers || std::ranges::none_of(b, may_name_keys)) {
    return found;
  }
  std::map<std::size_t, std::vector<std::string>> words;
  for (std::size_t j = 0; j < b.size(); ++j) {
    if (pairing[j] != kUnpaired && (b[j].is(Kind::Array) || b[j].takes_members())) {
      words.emplace(j, split_plural(b[j].name()));
    }
  }
  std::vector<bool> used(b.size());
  for (const auto& [k, key_words] : words) {
    std::vector<std::size_t> partners;
    for (auto other = words.begin(); may_name_keys(b[k]) && other != words.end(); ++other) {
      if (!used[other->first] && is_named_as_values(key_words, other->second)) {
        partners.push_back(other->first);
      }
    }
    auto keys = partners.empty() ? std::nullopt : columns_of(a[pairing[k]], b[k]);
    if (!keys) {
      continue;
    }
    ParallelDictionary dictionary{std::move(*keys)};
    const std::vector<Value>& from = dictionary.keys.a.items;
    const std::vector<Value>& to = dictionary.keys.b.items;
    bool differs = !are_spelled_alike(a[pairing[k]], b[k]);
    for (const auto& other : words) {
      const std::size_t j = other.first;
      auto values = j == k ? std::nullopt : columns_of(a[pairing[j]], b[j]);
      if (!values || values->b.items.size() != to.size()) {
        continue;
      }
      if (values->a.items.size() == from.size() && std::ranges::count(partners, j) > 0) {
        used[j] = true;
        differs = differs || !are_spelled_alike(a[pairing[j]], b[j]);
        dictionary.values.push_back(std::move(*values));
      } else {
        dictionary.has_unrelated_list = true;
      }
    }
    if (differs && !dictionary.values.empty() && are_unique(from, fingerprints) &&
        are_unique(to, fingerprints)) {
      dictionary.pairing.assign(to.size(), kUnpaired);
      pair_equals(from, to, fingerprints, dictionary.pairing);
      found.push_back(std::move(dictionary));
    }
  }
  return found;
}

}  // namespace save
