// One round of edits cannot do everything: a container must not both lose and gain children, and
// two edits of one self-closing tag collide. So the view is read again and compared again, until no
// edit is left to make. The last round also verifies the result.
#include "tree/edit/reshape.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "base/error.hpp"
#include "tree/compare/align.hpp"
#include "tree/compare/members.hpp"
#include "tree/edit/editor.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

// Finds the bytes that the values of the goal had in the save. A value that was moved and then
// changed is first written with its old bytes, and the next round changes it.
class Sources {
 public:
  Sources(const View& original, SourceOf source_of)
      : original_(original), source_of_(std::move(source_of)) {}

  // Empty for a new value.
  std::string_view bytes_of(Value goal) const { return bytes_at(source_of_(goal), goal); }

  // Whether the step has put another object or list of the save in the place of `now`.
  bool replaces(Value goal, Value now) const {
    const bool is_original = &now.tree() == &original_.tree() && now.id() != 0;
    const Value source =
        is_original && goal.is_container() && now.is_container() ? source_of_(goal) : now;
    return source != now && !bytes_at(source, goal).empty() && original_.stored_form(now);
  }

  // A new object or list that holds values of the save is first written empty, and the next round
  // moves them in.
  std::string json_to_write(Value goal) const {
    if (goal.is_container() && bytes_of(goal).empty()) {
      for (const Value inside : Subtree(goal)) {
        if (!bytes_of(inside).empty()) {
          return goal.is(Kind::Array) ? "[]" : "{}";
        }
      }
    }
    return std::string(goal.json());
  }

 private:
  std::string_view bytes_at(Value source, Value goal) const {
    return source.is(goal.kind()) && source.id() != 0 ? original_.stored_form(source).value_or("")
                                                      : "";
  }

  const View& original_;
  SourceOf source_of_;
};

// Whether a member is stored in the syntax of `top`. In a syntax of elements, an empty list, empty
// text and the member that describes the order are not.
bool is_written(Value member, Value top) {
  const Role role = top.role_of(member.name());
  return role == Role::Member ||
         !(role == Role::Order || (member.is(Kind::Array) && member.empty()) ||
           (role == Role::Text && member.is_empty_text()));
}

class Round {
 public:
  Round(const ViewPtr& view, const Sources& sources)
      : editor(view), view_(*view), sources_(sources), top_(view->root()) {}

  void approach(Value now, Value goal) {
    const bool elements = top_.has_elements();
    if (const Value text = elements ? goal.member(top_.rules().text_member) : Value();
        text && now != top_ && written_members(goal).size() == 1) {
      goal = text;
    }
    if (now.json() == goal.json()) {
      return;
    }
    if (sources_.replaces(goal, now)) {
      replace(now, goal);
      return;
    }
    if (elements ? now.is_list() && (now.is(Kind::Array) || goal.is(Kind::Array))
                 : now.is(Kind::Array) && goal.is(Kind::Array)) {
      approach_list(now, goal.is(Kind::Array) ? goal.children() : std::vector{goal});
    } else if (now.takes_members() && goal.is(Kind::Object)) {
      approach_object(now, written_members(goal));
    } else if (elements && now.is(Kind::Object) && !now.empty() && !goal.is_container()) {
      approach_object(now, {});  // Replacing it would change only its text.
    } else if (!equivalent(now, goal) || (now.rules().is_json && now.is(Kind::Number))) {
      replace(now, goal);
    }
  }

  Editor editor;

 private:
  std::vector<Value> written_members(Value object) const {
    std::vector<Value> members = object.children();
    std::erase_if(members, [&](Value member) { return !is_written(member, top_); });
    return members;
  }

  // A scalar keeps the stored type of the value that it replaces, if both are of the same kind.
  void replace(Value now, Value goal) {
    // Untyped text shows an empty object as an empty list, so it cannot be filled in a later round.
    if (top_.rules().is_untyped && !top_.has_elements() && now.is(Kind::Array) && now.empty()) {
      editor.add({Edit::Type::Replace, now, {}, std::string(goal.json())});
      return;
    }
    const bool keeps_type = !goal.is_container() && goal.kind() == now.kind();
    editor.add({Edit::Type::Replace,
                now,
                {},
                sources_.json_to_write(goal),
                {},
                {},
                keeps_type ? "" : sources_.bytes_of(goal)});
  }

  void insert(Value parent, Value before, Value goal, std::string_view name) {
    editor.add({Edit::Type::Insert,
                before,
                parent,
                sources_.json_to_write(goal),
                std::string(name),
                {},
                sources_.bytes_of(goal)});
  }

  // Those of `children` that have no partner.
  static std::vector<Value> unpaired(std::vector<Value> children, const Pairing& pairing) {
    for (const std::size_t i : pairing) {
      if (i != kUnpaired) {
        children[i] = {};
      }
    }
    std::erase(children, Value());
    return children;
  }

  void approach_object(Value now, const std::vector<Value>& goals) {
    const std::vector<Value> members = written_members(now);
    const Pairing pairing = pair_members(members, goals);
    std::vector<Value> leaving = unpaired(members, pairing);
    const bool loses = !leaving.empty();
    for (std::size_t j = 0; j < goals.size(); ++j) {
      const Value goal = goals[j];
      if (pairing[j] != kUnpaired) {
        approach(members[pairing[j]], goal);
      } else if (const auto old = std::ranges::find_if(
                     leaving, [&](Value member) { return can_become(member, goal); });
                 old != leaving.end()) {
        editor.add({Edit::Type::Rename, *old, {}, {}, std::string(goal.name())});
        leaving.erase(old);
      } else if (!loses) {
        insert(now, {}, top_.has_elements() && goal.is(Kind::Array) ? *goal.begin() : goal,
               goal.name());
      }
    }
    for (const Value member : leaving) {
      editor.remove({member, now});
    }
  }

  // A rename keeps the place, but cannot turn an element into an attribute or text.
  bool can_become(Value member, Value goal) const {
    return member.json() == goal.json() && member.role() == top_.role_of(goal.name()) &&
           (sources_.bytes_of(goal).empty() ||
            view_.stored_form(member) == sources_.bytes_of(goal));
  }

  // A list that keeps its length was edited in place, unless it was only reordered.
  Pairing pair_items(const std::vector<Value>& items, const std::vector<Value>& goals) {
    const auto texts = [](const std::vector<Value>& values) {
      std::vector<std::string_view> all(values.size());
      std::ranges::transform(values, all.begin(), &Value::json);
      std::ranges::sort(all);
      return all;
    };
    if (items.size() != goals.size() || texts(items) == texts(goals)) {
      Pairing pairing = align(items, goals, fingerprints_);
      // In a typed syntax, an item that only shifted must not take the type of another.
      for (std::size_t j = 0; j < goals.size() && !top_.rules().type_names.empty(); ++j) {
        const bool is_other = pairing[j] != kUnpaired && !goals[j].is_container() &&
                              items[pairing[j]].json() != goals[j].json();
        pairing[j] = is_other ? kUnpaired : pairing[j];
      }
      return pairing;
    }
    return pairing_by_index(items.size());
  }

  void approach_list(Value now, const std::vector<Value>& goals) {
    const std::vector<Value> items = now.items();
    const Pairing pairing = pair_items(items, goals);
    const std::vector<Value> leaving = unpaired(items, pairing);
    std::vector<Value> arriving;
    const auto insert_before = [&](Value item) {
      for (const Value goal :
           leaving.empty() ? std::exchange(arriving, {}) : std::vector<Value>{}) {
        insert(now, item, goal, "");
      }
    };
    for (std::size_t j = 0; j < goals.size(); ++j) {
      if (pairing[j] == kUnpaired) {
        arriving.push_back(goals[j]);
        continue;
      }
      insert_before(items[pairing[j]]);
      if (top_.has_elements() && goals[j].is(Kind::Array)) {
        editor.add({Edit::Type::Replace, items[pairing[j]], {}, "[[]]"});  // The writer refuses it.
      } else {
        approach(items[pairing[j]], goals[j]);
      }
    }
    insert_before({});
    for (const Value item : leaving) {
      editor.remove({item, now});
    }
  }

  const View& view_;
  const Sources& sources_;
  Value top_;
  NestedJson nested_;
  Fingerprints fingerprints_{nested_};
};

// Finds sources by their JSON text, when the caller gives no SourceOf. A value that occurs twice
// has no source, since it might get the other one's bytes.
SourceOf sources_by_text(Value top) {
  std::unordered_map<std::string_view, Value> by_json;
  for (const Value value : Subtree(top, Subtree::Numbers::Skip)) {
    if (value.is_container()) {
      const auto [known, fresh] = by_json.emplace(value.json(), value);
      known->second = fresh ? value : Value();
    }
  }
  return [by_json = std::move(by_json)](Value value) {
    const auto equal = by_json.find(value.json());
    return equal == by_json.end() ? Value() : equal->second;
  };
}

}  // namespace

Result<ViewPtr> reshape(const ViewPtr& view, Value goal, const SourceOf& source_of) {
  constexpr int kMostRounds = 64;
  const Sources sources(*view, source_of ? source_of : sources_by_text(view->root()));
  ViewPtr now = view;
  for (int i = 0; i < kMostRounds; ++i) {
    Round round(now, sources);
    round.approach(now->root(), goal);
    if (!round.editor.has_edits()) {
      return now;
    }
    SAVE_TRY(next, round.editor.finish());
    now = next;
  }
  return fail(ErrorCode::Refused, "the save's syntax cannot hold the result as it is");
}

}  // namespace save
