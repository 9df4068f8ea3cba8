#include "save/history.hpp"

#include <algorithm>
#include <functional>

#include "base/error.hpp"
#include "formats/model.hpp"
#include "tree/compare/tree_diff.hpp"
#include "tree/edit/editor.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/stored_types.hpp"

namespace save {
namespace {

// What the JSON of some values does not show.
struct Unseen {
  Tree like;  // Has the rules of the tree that they come from.
  std::string types;
};

Result<std::string> json_at(const Model& model, const Address& address, PathView path,
                            Unseen& unseen) {
  std::optional<std::size_t> section;
  if (address.section && (*address.section != "root" || model.find_section("root"))) {
    SAVE_TRY(index, model.find_section(*address.section));
    section = index;
  }
  const Result<ViewPtr> view = section ? model.payload(*section) : model.root;
  if (!view) {
    return model.locate(section, view.error());
  }
  Editor editor(*view);
  const auto matches = editor.require(editor.top(), path);
  if (!matches) {
    return model.locate(section, matches.error());
  }
  std::string json;
  for (const Match& match : *matches) {
    json += (json.empty() ? "" : ",") + compact(match.value);
    unseen.like.follow_rules_of(match.value.tree());
    unseen.types += stored_types(match.value);
  }
  return std::ranges::any_of(path, std::mem_fn(&PathSegment::is_wildcard)) ? '[' + json + ']'
                                                                           : json;
}

}  // namespace

Result<void> History::add_state(const Document& state, std::vector<HistoryPoint>& points) {
  SAVE_TRY(path, parse_path(address_.path));
  Unseen unseen;
  Result<std::string> found = json_at(state.model(), address_, path, unseen);
  const std::string types = unseen.types;
  if (!found && found.error().code != ErrorCode::NotFound) {
    return found.error();
  }
  // What lies above a wildcard is compared too, so that the changes can name items by their keys.
  const auto wildcard = std::ranges::find_if(path, std::mem_fn(&PathSegment::is_wildcard));
  Result<std::string> above =
      wildcard == path.end() ? found
                             : json_at(state.model(), address_, {path.begin(), wildcard}, unseen);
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
  SAVE_TRY(scope, found ? std::move(above) : Result<std::string>(std::string()));
  HistoryPoint point{state.world() ? std::optional(state.world()->tick) : std::nullopt, !started_,
                     value_, found ? std::optional(*found) : std::nullopt};
  const bool stays_empty = point.old_value == "[]" && point.value == "[]";
  if (point.old_value && point.value && scope != scope_ && !stays_empty) {
    SAVE_TRY(before, read_json(scope_, {}, 2 * kMaxNesting + 2));
    SAVE_TRY(after, read_json(scope, {}, 2 * kMaxNesting + 2));
    before.follow_rules_of(unseen.like);
    after.follow_rules_of(unseen.like);
    SAVE_TRY(difference, diff_trees({.root = before.root(), .is_excerpt = true}, {after.root()},
                                    {.only = {wildcard, path.end()}}, false));
    point.changes = std::move(difference.changes);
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
