#include "tree/compare/identity.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/decimal.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/compare/members.hpp"

namespace save {
namespace {

constexpr std::size_t kMostWrappers = 3;
constexpr std::size_t kLongestShownName = 80;

// A very wide object is a map, whose names are data.
bool is_record(Value value) {
  constexpr std::size_t kMostMembers = 512;
  std::size_t count = 0;
  for (auto at = value.is(Kind::Object) ? value.begin() : value.end();
       at != value.end() && count <= kMostMembers; ++at) {
    ++count;
  }
  return count > 0 && count <= kMostMembers;
}

// Whether this is an id that the serializer assigns again in each save. In JSON, such a member may
// be the game's own data, so it does not count.
bool is_renumbered(Value member) {
  return !member.rules().is_json && member.is_member() &&
         std::ranges::any_of(member.tree().conventions, [&](const Convention* convention) {
           return std::ranges::count(convention->numbered_members, member.name()) > 0;
         });
}

bool is_mark(Value value) {
  return !is_renumbered(value) &&
         (value.is(Kind::Number) ? is_integer_text(value.json())
                                 : value.is(Kind::String) && !may_hold_json(value));
}

bool is_set(Value mark) {
  return mark && !mark.is_empty_text();
}

bool are_same_mark(Value a, Value b) {
  return is_set(a) && is_set(b) && (are_spelled_alike(a, b) || a.text() == b.text());
}

bool are_other_marks(Value a, Value b) {
  return is_set(a) && is_set(b) && a.name() == b.name() && !are_same_mark(a, b);
}

bool is_readable(Value value) {
  return value.is(Kind::String) && !value.is_empty_text() && !may_hold_json(value) &&
         !looks_generated(value.body());
}

// Whether an object has no number but 0, no flag that is set, and nothing in its containers.
bool is_blank(Value object) {
  for (const Value member : object) {
    if (member.is_container()     ? !member.empty()
        : member.is(Kind::Number) ? !same_number(member.json(), "0")
                                  : member.is(Kind::Bool) && member.json() == "true") {
      return false;
    }
  }
  return true;
}

// How many members of two objects differ, and how many they have between them.
std::pair<std::size_t, std::size_t> count_differing(Value a, Value b) {
  const std::vector<Value> from = a.children();
  const std::vector<Value> to = b.children();
  const Pairing pairing = pair_members(from, to);
  const std::size_t all = std::max(from.size(), to.size());
  std::size_t alike = 0;
  for (std::size_t j = 0; j < to.size(); ++j) {
    alike += pairing[j] != kUnpaired && are_spelled_alike(from[pairing[j]], to[j]) ? 1U : 0U;
  }
  return {all - alike, all};
}

}  // namespace

Descent Identities::Marks::to(Value mark) const {
  Descent members = wrappers;
  members.push_back(mark);
  return members;
}

bool Identities::is_wrapper(Value object, Value member) {
  if (!member.is(Kind::Object) && !may_hold_json(member)) {
    return false;
  }
  const bool is_alone = *object.begin() == member && member.node().next == object.node().next;
  return is_alone || meaning_of(member) == Meaning::Wrapper;
}

Identities::Marks Identities::marks_of(Value item) {
  for (std::size_t i = 0; i < recent_items_.size(); ++i) {
    if (recent_items_[i] == item) {
      return recent_marks_[i];
    }
  }
  const std::size_t i = std::exchange(oldest_, 1 - oldest_);
  recent_marks_[i] = find_marks(item, 0);
  recent_items_[i] = item;
  return recent_marks_[i];
}

Identities::Marks Identities::find_marks(Value item, std::size_t depth) {
  Marks marks{.object = nested_.open_or_keep(item)};
  if (!is_record(marks.object)) {
    return marks;
  }
  for (const Value member : marks.object) {
    const Meaning meaning = member.is_container() ? Meaning::None : meaning_of(member);
    const auto note = [&](Value& mark) { mark = mark || !is_mark(member) ? mark : member; };
    switch (meaning) {
      case Meaning::Instance:
        // Games leave such an id at 0 until the object needs one.
        if (member.span() != "0") {
          note(marks.instance);
        }
        break;
      case Meaning::Id: note(marks.id); break;
      case Meaning::OtherId: note(marks.other_id); break;
      case Meaning::Name:
      case Meaning::Title: note(marks.name); break;
      case Meaning::Type:
        // A plain `type` may hold a state, but a serializer's, such as `$type`, names the object's
        // class.
        if (!is_letter(member.name().front())) {
          note(marks.type);
        }
        break;
      case Meaning::Nil: marks.is_nil = lowercase(member.text()) == "true"; break;
      default: break;
    }
  }
  for (auto at = marks.object.begin();
       !marks.any() && depth < kMostWrappers && at != marks.object.end(); ++at) {
    if (!is_wrapper(marks.object, *at)) {
      continue;
    }
    if (Marks inner = find_marks(*at, depth + 1); inner.any() || (inner.type && !marks.type)) {
      inner.wrappers.insert(inner.wrappers.begin(), *at);
      return inner;
    }
  }
  return marks;
}

Value Identities::readable_name_in(Value object, std::size_t depth, bool looks_at_parts) {
  const auto rank = [](Meaning meaning) {
    constexpr std::array kOrder{Meaning::Name,      Meaning::Title,   Meaning::Id,
                                Meaning::OtherName, Meaning::OtherId, Meaning::Type};
    return std::ranges::find(kOrder, meaning) - kOrder.begin();
  };
  object = nested_.open_or_keep(object);
  if (!is_record(object)) {
    return {};
  }
  Value best;
  Meaning meaning = Meaning::None;
  for (const Value member : object) {
    if (is_readable(member) && rank(meaning_of(member)) < rank(meaning)) {
      best = member;
      meaning = meaning_of(member);
    }
  }
  if ((best && meaning != Meaning::Type) || depth == kMostWrappers) {
    return best;
  }
  for (const Value member : object) {
    if (const Value inner = is_wrapper(object, member)
                                ? readable_name_in(member, depth + 1, looks_at_parts)
                                : Value()) {
      return inner;
    }
  }
  for (auto at = object.begin(); !best && looks_at_parts && at != object.end(); ++at) {
    best = readable_name_in(*at, kMostWrappers, false);
  }
  return best;
}

Value Identities::name_in(Value item) {
  const Marks marks = marks_of(item);
  if (is_empty(marks)) {
    return {};
  }
  // An item that has an id of its own is not named after one of its parts.
  if (const Value name = readable_name_in(item, 0, !marks.id)) {
    return name;
  }
  for (const Value mark : {marks.name, marks.id, marks.other_id, marks.instance}) {
    if (is_set(mark)) {
      return mark;
    }
  }
  return {};
}

std::string Identities::name_of(Value item) {
  const Value name = name_in(item);
  if (name.is(Kind::Number)) {
    return std::string(name.name()) + ' ' + name.text();
  }
  return name ? shortened(name.text(), kLongestShownName) : "";
}

bool Identities::is_empty(const Marks& marks) {
  if (!marks.object.is(Kind::Object)) {
    return marks.object.is(Kind::Null) ||
           (marks.object.has_elements() && marks.object.takes_members());
  }
  if (marks.object.empty() || marks.is_nil) {
    return true;
  }
  const Value id = marks.id ? marks.id : marks.other_id;
  return !is_set(marks.instance) && !is_set(marks.name) &&
         (id ? !is_set(id) : marks.name && is_blank(marks.object));
}

bool Identities::is_empty(Value item) {
  return is_empty(marks_of(item));
}

std::uint64_t Identities::hash_of(Value item) {
  const Marks marks = marks_of(item);
  for (const Value mark : {marks.id, marks.name, marks.instance, marks.other_id}) {
    if (is_set(mark)) {
      return hash_bytes(mark.span()) | 1U;
    }
  }
  return 0;
}

std::optional<Descent> Identities::distinguish(Value a, Value b) {
  const Marks was = marks_of(a);
  if (!was.any() && !was.type) {
    return std::nullopt;
  }
  const Marks is = marks_of(b);
  if (are_same_mark(was.instance, is.instance) || are_same_mark(was.id, is.id) ||
      are_same_mark(was.name, is.name)) {
    return std::nullopt;
  }
  Value witness;
  for (const Value Marks::* mark : {&Marks::id, &Marks::name, &Marks::other_id, &Marks::type}) {
    witness = !witness && are_other_marks(was.*mark, is.*mark) ? is.*mark : witness;
  }
  if (!witness && !are_same_mark(was.other_id, is.other_id) &&
      are_other_marks(was.instance, is.instance)) {
    witness = is.instance;
  }
  if (!witness) {
    return std::nullopt;
  }
  // If a large object is mostly the same, reporting it as replaced would hide what changed in it.
  constexpr std::size_t kLarge = 4096;
  const bool is_large = std::min(was.object.span().size(), is.object.span().size()) > kLarge;
  if (is_large || witness == is.name) {
    const auto [differing, all] = count_differing(was.object, is.object);
    const bool is_renamed = witness == is.name && differing == 1 && all > 2;
    if (is_renamed || (is_large && 2 * differing <= all)) {
      return std::nullopt;
    }
  }
  return is.to(witness);
}

std::vector<Descent> Identities::distinguish_from_empty(Value a, Value b, bool is_item) {
  Marks empty = marks_of(a);
  Marks full = marks_of(b);
  if (is_empty(empty) == is_empty(full)) {
    return {};
  }
  if (is_empty(full)) {
    std::swap(empty, full);
  }
  if (!full.object.is(Kind::Object)) {
    return {};
  }
  const bool is_null = empty.object.is(Kind::Null) || empty.is_nil;
  if (is_null) {
    return {Descent()};
  }
  // An object that is not a list item may be a map that gets its first entries, or may hold data
  // besides its id.
  if (!is_item && (!full.any() || !full.wrappers.empty() || !is_blank(empty.object))) {
    return {};
  }
  for (const Value mark : {full.id, full.name, full.other_id, full.instance}) {
    if (is_set(mark)) {
      return {full.to(mark)};
    }
  }
  std::vector<Descent> members;
  for (const Value member : full.object) {
    members.push_back(full.to(member));
  }
  return members.size() > 1 && !empty.any() ? members : std::vector<Descent>();
}

}  // namespace save
