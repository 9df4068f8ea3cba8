#include "save/history.hpp"

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "formats/model.hpp"
#include "operations/access.hpp"
#include "tree/compare/tree_diff.hpp"
#include "tree/compare/words.hpp"
#include "tree/edit/editor.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/stored_types.hpp"

namespace save {
namespace {

// What is lost when values are converted to JSON text.
struct Unseen {
  Tree like;  // An empty tree with the rules of the tree that the values came from.
  std::string types;
};

bool has_wildcard(PathView path) {
  return std::ranges::any_of(path, std::mem_fn(&PathSegment::is_wildcard));
}

struct Found {
  std::string as_list() const { return '[' + json + ']'; }

  std::string json;  // With commas between the values.
  std::size_t count = 0;
};

Result<Found> values_at(const Model& model, const Address& address, PathView path, Unseen& unseen) {
  SAVE_TRY(scope, resolve(model, {"", address.section}));
  Editor editor(scope.view);
  Result<std::vector<Match>> matches = editor.require(editor.top(), path);
  // Any save may hold several items with one id, such as a split stack, so use every item that the
  // selector matches.
  NestedJson nested;
  if (!matches && matches.error().code == ErrorCode::Ambiguous &&
      has_segment(path, PathSegment::Type::Selector)) {
    SAVE_TRY(all, find_all(nested, scope.view->root(), path));
    if (all.missed()) {
      return model.locate(scope.section,
                          fail(ErrorCode::NotFound, "nothing is at {}", describe(path)));
    }
    matches = std::move(all.found);
  }
  if (!matches) {
    return model.locate(scope.section, matches.error());
  }
  Found found;
  for (const Match& match : *matches) {
    found.json += (found.count++ == 0 ? "" : ",") + compact(match.value);
    unseen.like.follow_rules_of(match.value.tree());
    unseen.types += stored_types(match.value);
  }
  return found;
}

// Each scope is a JSON list of the values at the part of the path before its first wildcard. `rest`
// is the remainder of the path.
Result<std::vector<Change>> changes_between(const std::string& old_scope, const std::string& scope,
                                            Path rest, const Tree& like) {
  SAVE_TRY(before, read_json(old_scope, {}, 2 * kMaxNesting + 3));
  SAVE_TRY(after, read_json(scope, {}, 2 * kMaxNesting + 3));
  before.follow_rules_of(like);
  after.follow_rules_of(like);
  Value a = before.root();
  Value b = after.root();
  const auto only_value = [](Value list) { return list.size() == 1 ? *list.begin() : list; };
  if (a.size() == 1 && b.size() == 1) {
    a = only_value(a);
    b = only_value(b);
  } else if (!rest.empty()) {
    rest.insert(rest.begin(), {PathSegment::Type::AnyItem});
  } else if (std::ranges::none_of(a.children(), &Value::is_container) &&
             std::ranges::none_of(b.children(), &Value::is_container)) {
    return std::vector<Change>{
        {.old_value = only_value(a).copy_json(), .new_value = only_value(b).copy_json()}};
  }
  DiffRules rules;
  if (!rest.empty()) {
    rules.never_key = is_id_like(rest.back().name) ? "" : rest.back().name;
    rules.only.push_back(std::move(rest));
  }
  SAVE_TRY(difference, diff_trees({.root = a, .is_excerpt = true}, {b}, rules, false));
  return std::move(difference.changes);
}

}  // namespace

Result<void> History::add_state(const Document& state, std::vector<HistoryPoint>& points) {
  SAVE_TRY(path, parse_path(address_.path));
  Unseen unseen;
  const Result<Found> values = values_at(state.model(), address_, path, unseen);
  Result<std::string> found = !values ? Result<std::string>(values.error())
                              : values->count == 1 && !has_wildcard(path) ? values->json
                                                                          : values->as_list();
  const std::string types = unseen.types;
  if (!found && found.error().code != ErrorCode::NotFound) {
    return found.error();
  }
  // What lies above a wildcard is compared too, so that the changes can name items by their keys.
  const auto wildcard = std::ranges::find_if(path, std::mem_fn(&PathSegment::is_wildcard));
  const Result<Found> above =
      wildcard == path.end() ? values
                             : values_at(state.model(), address_, {path.begin(), wildcard}, unseen);
  // An empty list does not show that the rest of the path is right.
  ever_found_ = ever_found_ || (found && (wildcard == path.end() || *found != "[]"));
  if (ever_found_) {
    never_found_.reset();
  } else if (!found && !never_found_) {
    never_found_ = found.error();
  }
  if (!found && above) {
    found = std::string("[]");
  }
  if (found && !above) {
    return above.error();
  }
  std::string scope = found ? above->as_list() : "";
  HistoryPoint point{state.world() ? std::optional(state.world()->tick) : std::nullopt, !started_,
                     value_, found ? std::optional(*found) : std::nullopt};
  const bool stays_empty = point.old_value == "[]" && point.value == "[]";
  if (point.old_value && point.value && scope != scope_ && !stays_empty) {
    SAVE_TRY(changes, changes_between(scope_, scope, {wildcard, path.end()}, unseen.like));
    point.changes = std::move(changes);
  }
  if (point.value && point.old_value == point.value && !types.empty() && !types_.empty() &&
      types != types_) {
    point.changes.push_back({.summary = "the same value, stored as another type"});
  }
  types_ = types;
  scope_ = std::move(scope);
  value_ = point.value;
  started_ = true;
  if (point.is_first || !point.changes.empty() ||
      point.old_value.has_value() != point.value.has_value()) {
    points.push_back(std::move(point));
  }
  return {};
}

Result<std::vector<HistoryPoint>> History::add(const Document& document) {
  std::vector<HistoryPoint> points;
  const auto visit = [&](const Document& state) { return add_state(state, points); };
  SAVE_TRY(has_states,
           address_.section ? document.model().for_each_state(*address_.section, visit) : false);
  if (!has_states) {
    SAVE_CHECK(add_state(document, points));
  }
  return points;
}

}  // namespace save
