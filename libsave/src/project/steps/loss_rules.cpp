#include "project/steps/loss_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "tree/compare/members.hpp"
#include "tree/compare/words.hpp"

namespace save {
namespace {

bool holds_word(std::string_view text, std::string_view word) {
  const std::size_t at = text.find(word);
  const auto is_part_of_word = [&](std::size_t i) {
    return i < text.size() && (is_letter(text[i]) || is_digit(text[i]));
  };
  return at != std::string_view::npos && !is_part_of_word(at - 1) &&
         !is_part_of_word(at + word.size());
}

// A list of objects or lists may have been filtered or sorted, so its items are judged one by one.
bool has_compound_items(Value value) {
  return value.is(Kind::Array) && std::ranges::any_of(value.children(), &Value::is_container);
}

// Counts what happened to the scalars of an object or list when a Lua table replaced it.
class RebuildEvidence {
 public:
  explicit RebuildEvidence(const Provenance& provenance) : provenance_(provenance) {}

  // Descends `levels` deep, because an id may be nested. Unlimited depth would take quadratic time.
  void add_children(Value before, Value after, int levels) {
    if (has_compound_items(before)) {
      return;
    }
    const std::vector<Value> old = before.children();
    const std::vector<Value> now = after.children();
    const bool by_name = before.is(Kind::Object);
    const Pairing pairing = by_name ? pair_members(old, now) : Pairing();
    std::vector<Value> partners(old.size());
    for (std::size_t j = 0; j < now.size(); ++j) {
      if (const std::size_t i = by_name ? pairing[j] : j; i < old.size()) {
        partners[i] = now[j];
      }
    }
    for (std::size_t i = 0; i < old.size(); ++i) {
      if (provenance_.is_kept(old[i])) {
        carried = true;
      } else if (!old[i].is_container() && holds_data(old[i])) {
        add_single(old[i], partners[i], by_name && is_id_like(old[i].name()));
      } else if (old[i].is_container() && partners[i].is(old[i].kind()) && levels > 0) {
        add_children(old[i], partners[i], levels - 1);
      }
    }
  }

  std::size_t read = 0;
  std::size_t unread = 0;
  std::size_t changed = 0;
  bool carried = false;  // A value was read, and is in the new table as it was.
  bool id_kept = false;
  bool id_carried = false;
  bool id_changed = false;
  bool id_changed_unread = false;
  bool text_changed = false;

 private:
  void add_single(Value before, Value after, bool is_id) {
    const bool was_read = provenance_.was_read(before);
    ++(was_read ? read : unread);
    // A value with no partner is checked for a move in any case, so here it may count as renamed.
    if (!after || equivalent(before, after) || (was_read && is_derived(before, after))) {
      carried = carried || was_read;
      id_kept = id_kept || (is_id && after);
      id_carried = id_carried || (is_id && was_read);
      return;
    }
    ++changed;
    id_changed = id_changed || is_id;
    id_changed_unread = id_changed_unread || (is_id && !was_read);
    text_changed = text_changed || is_id || before.is(Kind::String);
  }

  const Provenance& provenance_;
};

}  // namespace

bool holds_data(Value single) {
  return !single.is(Kind::Null) && !single.is_empty_text() && single.role() != Role::Order;
}

bool is_derived(Value before, Value after) {
  constexpr std::size_t kLongestId = 256;
  if (!after.is(Kind::String) || !holds_data(after) ||
      std::max(before.json().size(), after.json().size()) > kLongestId) {
    return false;
  }
  const std::string old = lowercase(before.text());
  const std::string now = lowercase(after.text());
  return holds_word(now, old) || holds_word(old, now);
}

bool is_empty_value(Value value) {
  return value.is_container() ? value.empty() : value.is(Kind::Null) || value.is_empty_text();
}

bool can_be_in_set(Value member) {
  return member.role() != Role::Order;
}

bool is_set_of_names(Value object) {
  if (!object.is(Kind::Object)) {
    return false;
  }
  std::size_t count = 0;
  for (const Value member : object) {
    if (!can_be_in_set(member)) {
      continue;
    }
    const bool is_bare = member.has_elements()
                             ? member.role() != Role::Attribute &&
                                   std::ranges::all_of(member.items(), is_empty_value)
                             : member.is(Kind::Object) && member.empty();
    if (!is_bare) {
      return false;
    }
    ++count;
  }
  return count > 1;
}

bool is_rounded(Value before, Value after) {
  constexpr std::size_t kSafeDigits = 15;
  if (before.is(Kind::Number) && !std::isfinite(to_double(before.json()))) {
    return after.is(Kind::Null) || after.json().find("1.797693134862") != std::string_view::npos;
  }
  const std::string old = before.json().size() > kSafeDigits ? before.text() : "";
  if (old.size() <= kSafeDigits || !is_integer_text(old) || after.is_container()) {
    return false;
  }
  const std::string now = after.text();
  if (now.empty() || !is_digit(now.back()) ||
      now.find_first_not_of("0123456789+-.eE") != std::string::npos || same_number(old, now)) {
    return false;
  }
  const double nearest = to_double(old);
  return std::ranges::any_of(
      std::array{fmt::format("{}", nearest), fmt::format("{:.0f}", nearest),
                 fmt::format("{:.17g}", nearest), fmt::format("{:.15g}", nearest),
                 fmt::format("{:.14g}", nearest)},
      [&](const std::string& printed) { return same_number(now, printed); });
}

bool may_be_another(Value before, Value after) {
  std::size_t changed = 0;
  bool text = false;
  const std::vector<Value> old = before.children();
  const std::vector<Value> now = after.children();
  const Pairing pairing = pair_members(old, now);
  for (std::size_t j = 0; j < now.size(); ++j) {
    if (pairing[j] != kUnpaired && old[pairing[j]].json() != now[j].json()) {
      changed += is_id_like(now[j].name()) ? 2U : 1U;
      text = text || old[pairing[j]].is(Kind::String) || is_id_like(now[j].name());
    }
  }
  return changed > 1 && text;
}

bool have_nothing_in_common(Value before, Value after) {
  const Provenance unknown;
  RebuildEvidence evidence(unknown);
  evidence.add_children(before, after, 2);
  return evidence.changed > 1 && !evidence.carried;
}

bool is_rebuilt_from(Value before, Value after, Standing standing, const Provenance& provenance) {
  // A named list that grew or shrank is judged item by item.
  const bool is_member = standing == Standing::Member;
  if (is_member && before.is(Kind::Array) && before.size() != after.size()) {
    return true;
  }
  RebuildEvidence seen(provenance);
  seen.add_children(before, after, 2);
  // One table cannot have been built from each of several items.
  if (!is_member && provenance.is_reused(after) &&
      (seen.text_changed || (seen.changed > 0 && !seen.carried))) {
    return false;
  }
  if (seen.changed == 0 || seen.id_carried || (seen.id_kept && !seen.id_changed)) {
    return true;
  }
  if (seen.id_changed_unread || (seen.id_changed && standing == Standing::Inserted)) {
    return false;
  }
  // If every value of the new table is a literal in the script, any match with an old value is a
  // coincidence.
  if ((is_member ? seen.id_changed : seen.text_changed) && provenance.is_constant(after)) {
    return false;
  }
  if (seen.carried || standing == Standing::Inserted) {
    return seen.carried;
  }
  // A member's name identifies it, so new numbers or one new text in it are an edit.
  if (!seen.text_changed ||
      (is_member && seen.changed == 1 && !seen.id_changed && before.is(Kind::Object))) {
    return is_member || seen.read > 0;
  }
  // A script reads a list's items just to find one of them, so reading proves nothing. In a list,
  // only a rewrite of every item counts as an edit.
  return standing != Standing::Item && seen.read > seen.unread;
}

}  // namespace save
