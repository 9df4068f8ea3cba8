#include "tree/shape/object_kinds.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include "base/strings.hpp"
#include "tree/compare/words.hpp"
#include "tree/shape/shape.hpp"

namespace save {
namespace {

// 2 for a serializer's own tag, 1 for a name that a game may use for one, and otherwise 0.
int tag_strength(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty() ||
      (!is_one_of(words.back(), "type kind class") &&
       !(words.size() == 2 && is_one_of(words[0], "type class") && is_id_like(name)))) {
    return 0;
  }
  return !is_letter(name[0]) || words[0] == "data" ? 2 : 1;
}

// Whether the name must be data, such as a map's key, because no programmer would give it to a
// field.
bool is_data_name(std::string_view name) {
  if (name.ends_with(">k__BackingField")) {
    return false;
  }
  const auto digits = static_cast<std::size_t>(std::ranges::count_if(name, is_digit));
  return name.empty() || is_digit(name[0]) || name[0] == '-' || digits > 3 ||
         holds_any_of(name, " ./\\:,(|");
}

bool is_named_like_map(std::string_view name) {
  const std::vector<std::string> words = words_of(name);
  if (words.empty() || is_one_of(words.back(),
                                 "stats vitals settings options prefs preferences bounds details "
                                 "attributes status progress address class params parameters "
                                 "physics graphics controls coords coordinates pos axis")) {
    return false;
  }
  return (words.back().size() > 3 && words.back().ends_with('s')) ||
         is_one_of(words.back(), "inventory bag map dict dictionary table unlocked seen visited") ||
         std::ranges::count(words, "by") > 0;
}

// Whether most members of each object are also in the first.
bool are_records_alike(const std::vector<Value>& objects) {
  const auto model = std::ranges::find_if(objects, [](Value each) { return !each.empty(); });
  return model == objects.end() || std::ranges::all_of(objects, [&](Value other) {
           constexpr std::size_t kMostCompared = 50;
           std::vector<Value> members = other.children();
           members.resize(std::min(members.size(), kMostCompared));
           const auto shared = std::ranges::count_if(
               members, [&](Value each) { return static_cast<bool>(model->member(each.name())); });
           return 2 * shared >= std::ssize(members);
         });
}

}  // namespace

bool is_serializers_tag(std::string_view name) {
  return tag_strength(name) == 2;
}

std::string tag_among(std::span<const Value> objects, bool may_vary) {
  constexpr std::size_t kMostVariants = 500;
  std::set<std::string_view> names;
  std::string_view best;
  int strongest = may_vary ? 0 : 1;
  for (const Value object : objects) {
    for (const Value member : object) {
      if ((member.is(Kind::String) || member.is(Kind::Number)) &&
          names.insert(member.name()).second && tag_strength(member.name()) > strongest) {
        best = member.name();
        strongest = tag_strength(best);
      }
    }
  }
  std::set<std::string_view> tags;
  for (const Value object : best.empty() ? std::span<const Value>() : objects) {
    if (const Value member = object.member(best)) {
      tags.insert(member.span());
    }
  }
  return std::string(tags.size() <= kMostVariants ? best : "");
}

FreeKeys has_free_keys(std::span<const Value> objects, std::string_view name, bool is_member,
                       NestedJson& nested) {
  if (objects.empty() || objects.front().has_elements()) {
    return FreeKeys::No;
  }
  std::map<std::string_view, std::size_t> counts;
  std::vector<Value> records;
  Shape all;
  for (const Value object : objects) {
    for (const Value member : object) {
      const Value value = nested.open_or_keep(member);
      ++counts[member.name()];
      all.types |= shape_type_of(value);
      if (value.is(Kind::Object)) {
        records.push_back(value);
      }
    }
  }
  const auto count = [&](auto condition) {
    return static_cast<std::size_t>(std::ranges::count_if(counts, condition));
  };
  const std::size_t data_names = count([](const auto& each) { return is_data_name(each.first); });
  const std::size_t everywhere =
      count([&](const auto& each) { return each.second >= objects.size(); });
  const bool has_one_type = (all.solid_types() & (all.solid_types() - 1)) == 0;
  if (data_names > 0 &&
      (data_names == counts.size() || (has_one_type && 2 * data_names >= counts.size()))) {
    return FreeKeys::Yes;
  }
  const bool varies = is_member ? everywhere < counts.size() : everywhere == 0;
  if (counts.empty() || !has_one_type || !are_records_alike(records) ||
      !(varies || (is_member && is_named_like_map(name)))) {
    return FreeKeys::No;
  }
  return records.empty() || !is_member ? FreeKeys::Perhaps : FreeKeys::Yes;
}

}  // namespace save
