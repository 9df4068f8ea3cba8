#include "tree/compare/names.hpp"

#include <algorithm>

#include "base/utf8.hpp"
#include "tree/compare/dictionaries.hpp"
#include "tree/value/selector.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

constexpr std::size_t kLongestLabel = 80;

// The single values in a key, as "Robin" or "12, 40".
std::string key_text(Value key) {
  std::string text;
  for (const Value part : Subtree(key)) {
    if (!part.is_container() && text.size() <= kLongestLabel) {
      text += (text.empty() ? "" : ", ") + part.text();
    }
  }
  return shortened(text, kLongestLabel);
}

bool is_readable_key(Value key) {
  while (key.is(Kind::Object) && key.size() == 1) {
    key = *key.begin();
  }
  return key.is(Kind::String) && !looks_generated(key.body());
}

// The value of a dictionary entry, and the only element inside that value, are named after the
// entry.
bool is_value_of_entry(std::span<const PathStep> steps) {
  for (std::size_t up = 1; up <= 2 && up < steps.size() && steps[steps.size() - up].is_member;
       ++up) {
    if (entry_key(steps[steps.size() - up - 1].value)) {
      return true;
    }
  }
  return false;
}

}  // namespace

// A key that is a place or a number says less than the name of what is stored there.
std::string ItemNames::of_entry(Value key, Value value) {
  std::string name = is_readable_key(key) || !value ? "" : identities_.name_of(value);
  return name.empty() ? key_text(key) : name;
}

std::string ItemNames::of(const PathStep& step) {
  if (step.entry_key != nullptr) {
    return of_entry(*step.entry_key, step.value);
  }
  const Value object = identities_.nested().open_or_keep(step.value);
  if (const Value key = entry_key(object)) {
    const std::vector<Value> members = object.children();
    return of_entry(key, members.back() == key ? members[members.size() - 2] : members.back());
  }
  if (object.is(Kind::String)) {
    const bool is_item = !step.is_member || (step.is_slot && step.value.is_lone_element());
    return !is_item ? "" : shortened(object.text(), kLongestLabel);
  }
  std::string name = identities_.name_of(object);
  if (step.key.size() == 1 && (name.empty() || identities_.name_in(object).is(Kind::Number))) {
    const Value key = key_in(step.object, step.key.front(), step.nested);
    name = key.is(Kind::String) ? key_text(key) : name;
  }
  return name;
}

bool ItemNames::is_shown(const PathStep& step, const std::string& name) {
  if (step.key.empty()) {
    return step.is_member && step.value.name() == name;
  }
  const Value source = identities_.name_in(step.object);
  const Value key = entry_key(step.object);
  return (key && key_text(key) == name) ||
         std::ranges::any_of(step.key, [&](const std::string& member) {
           const Value shown = key_in(step.object, member, step.nested);
           return shown == source || key_text(shown) == name;
         });
}

std::string ItemNames::around(std::span<const PathStep> steps, bool is_whole) {
  known_.resize(std::max(known_.size(), steps.size()));
  std::size_t end = steps.size() - (is_whole && !steps.empty() ? 1 : 0);
  while (end < steps.size() && steps[end].is_slot && is_value_of_entry(steps.first(end + 1))) {
    --end;
  }
  for (std::size_t depth = end; depth-- > 0;) {
    const PathStep& step = steps[depth];
    const bool is_item = !step.is_member || step.is_slot || step.is_one_of_many ||
                         (step.value.is_lone_element() && entry_key(step.value));
    const bool is_single =
        step.entry_key == nullptr && !step.value.is(Kind::Object) && !may_hold_json(step.value);
    // A lone element may be a step twice: as a list, and as its item.
    const bool is_list = depth + 1 < steps.size() && steps[depth + 1].value == step.value;
    if (!is_item || is_single || is_list || is_value_of_entry(steps.first(depth + 1))) {
      continue;
    }
    Known& known = known_[depth];
    if (known.item != step.value) {
      known = {step.value, of(step)};
      known.is_shown = !known.name.empty() && is_shown(step, known.name);
    }
    if (!known.name.empty()) {
      return known.is_shown ? "" : known.name;
    }
  }
  return {};
}

}  // namespace save
