// One round of edits cannot do everything: a container must not both lose and gain children, and
// two edits of one self-closing tag collide. So the view is read again and compared anew, until no
// edit is left to make. That also proves the result.
#include "tree/edit/reshape.hpp"

#include <algorithm>
#include <unordered_map>

#include <numeric>
#include "base/error.hpp"
#include "tree/compare/align.hpp"
#include "tree/compare/members.hpp"
#include "tree/edit/editor.hpp"

namespace save {
namespace {

// The bytes that a value of the goal had in the save, or none.
using StoredForms = std::function<std::string_view(Value)>;

// XML writes nothing for an empty list or empty text, and "#order" follows from the rest.
std::vector<Value> written_members(Value object, bool is_xml) {
  std::vector<Value> members = object.children();
  std::erase_if(members, [&](Value member) {
    return is_xml && (member.name() == "#order" || (member.is(Kind::Array) && member.empty()) ||
                      (member.name() == "#text" && member.json() == "\"\""));
  });
  return members;
}

class Round {
 public:
  Round(const ViewPtr& view, const StoredForms& forms)
      : editor(view), view_(*view), forms_(forms), is_xml_(view->tree().is_xml) {}

  void approach(Value now, Value goal) {
    if (is_xml_ && now != editor.top().value && goal.member("#text") &&
        written_members(goal, true).size() == 1) {
      goal = goal.member("#text");
    }
    if (now.json() == goal.json()) {
      return;
    }
    if (is_xml_ ? now.is_list() && (now.is(Kind::Array) || goal.is(Kind::Array))
                : now.is(Kind::Array) && goal.is(Kind::Array)) {
      approach_list(now, goal.is(Kind::Array) ? goal.children() : std::vector{goal});
    } else if (now.takes_members() && goal.is(Kind::Object)) {
      approach_object(now, written_members(goal, is_xml_));
    } else if (is_xml_ && now.is(Kind::Object) && !now.empty() && !goal.is_container()) {
      approach_object(now, {});  // Replacing it would change only its text.
    } else if (!equivalent(now, goal) || (now.tree().is_dialect && now.is(Kind::Number))) {
      editor.add({Edit::Type::Replace, now, {}, std::string(goal.json()), {}, {}, stored(goal)});
    }
  }

  Editor editor;

 private:
  std::string stored(Value goal) const { return std::string(forms_(goal)); }

  void insert(Value parent, Value before, Value goal, std::string_view name) {
    editor.add({Edit::Type::Insert,
                before,
                parent,
                std::string(goal.json()),
                std::string(name),
                {},
                stored(goal)});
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
    const std::vector<Value> members = written_members(now, is_xml_);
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
        insert(now, {}, is_xml_ && goal.is(Kind::Array) ? *goal.begin() : goal, goal.name());
      }
    }
    for (const Value member : leaving) {
      editor.remove({member, now});
    }
  }

  // A rename keeps the place, but cannot turn an element into an attribute or text.
  bool can_become(Value member, Value goal) const {
    const auto kind = [](Value named) {
      return named.name().starts_with('@') ? 1 : named.name().starts_with('#') ? 2 : 0;
    };
    return member.json() == goal.json() && (!is_xml_ || kind(member) == kind(goal)) &&
           (forms_(goal).empty() || view_.stored_form(member) == forms_(goal));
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
      return align(items, goals, fingerprints_);
    }
    Pairing in_place(items.size());
    std::iota(in_place.begin(), in_place.end(), 0);
    return in_place;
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
      if (is_xml_ && goals[j].is(Kind::Array)) {
        editor.add({Edit::Type::Replace, items[pairing[j]], {}, "[[]]"});  // XML refuses it.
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
  const StoredForms& forms_;
  bool is_xml_;
  NestedJson nested_;
  Fingerprints fingerprints_{nested_};
};

}  // namespace

Result<ViewPtr> reshape(const ViewPtr& view, Value goal, const SourceOf& source_of) {
  constexpr int kMostRounds = 32;
  std::unordered_map<std::string_view, Value> by_json;
  for (NodeId id = 1; id < view->tree().nodes.size() && !source_of; ++id) {
    if (const Value value(&view->tree(), id); value.is_container()) {
      by_json.emplace(value.json(), value);
    }
  }
  const StoredForms forms = [&](Value value) {
    const auto equal = by_json.find(value.json());
    const Value source = source_of                ? source_of(value)
                         : equal != by_json.end() ? equal->second
                                                  : Value();
    return source.is_container() && source.id() != 0 && source.json() == value.json()
               ? view->stored_form(source).value_or("")
               : "";
  };
  ViewPtr now = view;
  for (int i = 0; i < kMostRounds; ++i) {
    Round round(now, forms);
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
