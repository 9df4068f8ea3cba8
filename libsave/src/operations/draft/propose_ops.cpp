#include "operations/draft/propose_ops.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <set>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "operations/draft/member_matches.hpp"
#include "operations/draft/new_values.hpp"
#include "operations/draft/sibling_lists.hpp"
#include "project/project_text.hpp"

namespace save {
namespace {

std::string example_of(const Shape& shape) {
  const Value value = shape.seen.front().value;
  return value.is_container() ? describe_types(shape.types) : shortened(compact(value), 30);
}

// What all the objects of one comparison share.
struct DraftState {
  Survey& survey;
  EvidenceScale& scale;
  Proposal out{};
  // Members that the other side may lack only because it has no such object.
  std::vector<std::string> only_old{};
  std::vector<std::string> only_new{};
  std::deque<Shape> made{};  // Keeps temporary shapes alive, because `scale` caches by address.
};

void propose_for_value(DraftState& state, const Shape& from, const Shape& to, const Path& path,
                       bool is_optional);

// Proposes the ops for one object and everything inside it.
class ObjectDraft {
 public:
  ObjectDraft(DraftState& state, const Shape& from, const Shape& to, Path path, bool is_optional)
      : state_(state),
        out_(state.out),
        matches_(match_members(from, to, state.scale)),
        olds_(matches_.olds),
        news_(matches_.news),
        path_(std::move(path)),
        is_optional_(is_optional) {}

  void run() {
    move_members();
    const std::size_t first_inner = out_.ops.size();
    for (const Field& field : std::span(olds_).subspan(1)) {
      const Field* next = field.match ? &news_[*field.match] : nullptr;
      if (next != nullptr && !is_matched_by_members(field, *next)) {
        const bool repeats = are_items(*field.shape, *next->shape);
        propose_for_value(state_, *field.shape, *next->shape,
                          repeats ? with_wildcard(whole(next->path), PathSegment::Type::AnyItem)
                                  : whole(next->path),
                          is_optional_ || !field.is_always);
      }
    }
    spread_renames(matches_, path_, first_inner, out_.ops);
    ask_about_gone(0);
    add_new(0);
  }

 private:
  static bool is_matched_by_members(const Field& a, const Field& b) {
    return a.shape->solid_types() == Shape::kObject && b.shape->solid_types() == Shape::kObject &&
           !a.shape->entries && !b.shape->entries && !are_items(*a.shape, *b.shape);
  }

  Path whole(PathView inner) const { return joined(path_, inner); }

  // Where an old field is, after the ops so far.
  Path now_at(const Field& field) const {
    Path path = field.path;
    for (std::size_t first = 0;;) {
      // The next move of the path itself, or of an object above it.
      std::size_t next = moved_.size();
      for (std::size_t size = 0; size <= path.size() && !moved_.empty(); ++size) {
        const std::string above = format_path(PathView(path).first(size));
        const auto found = moves_by_source_.lower_bound({above, first});
        if (found != moves_by_source_.end() && found->first == above) {
          next = std::min(next, found->second);
        }
      }
      if (next == moved_.size()) {
        return path;
      }
      path = joined(moved_[next].second, PathView(path).subspan(moved_[next].first.size()));
      first = next + 1;
    }
  }

  ProposedOp relocation(const Field& field, const Field& next, std::string evidence) const {
    const Path from = now_at(field);
    const Value any = field.shape->seen.front().value;
    const std::string& name = next.path.back().name;
    const bool is_rename = from.size() == next.path.size() &&
                           starts_with(next.path, PathView(from).first(from.size() - 1)) &&
                           any.role_of(from.back().name) == any.role_of(name);
    ProposedOp op = is_rename ? ProposedOp{"rename",
                                           whole(from),
                                           {},
                                           ", \"to\": " + quote_visibly(name),
                                           " to " + name}
                              : ProposedOp{"move", whole(next.path), whole(from)};
    op.new_name = is_rename ? name : "";
    op.evidence = std::move(evidence);
    op.is_optional = is_optional_ || !field.is_always;
    return op;
  }

  // An object must be in its new place before anything moves into it.
  void move_members() {
    std::vector<const Field*> moving;
    for (const Field& field : olds_) {
      if (!field.evidence.empty()) {
        moving.push_back(&field);
      }
    }
    std::ranges::stable_sort(moving, {}, [&](const Field* field) {
      const Path& to = news_[*field->match].path;
      return starts_with(to, field->path) ? field->path.size() : to.size();
    });
    for (const Field* field : moving) {
      const Field& next = news_[*field->match];
      out_.ops.push_back(relocation(*field, next, field->evidence));
      moved_.emplace_back(now_at(*field), next.path);
      moves_by_source_.emplace(format_path(moved_.back().first), moved_.size() - 1);
    }
  }

  void ask_about_gone(std::size_t parent) {
    for (std::size_t i = parent + 1; i < olds_[parent].end; i = olds_[i].end) {
      const Field& field = olds_[i];
      if (field.is_closed) {
        continue;
      }
      if (field.match || MemberMatches::holds_match(olds_, i)) {
        ask_about_gone(i);
        remove_if_emptied(field);
      } else if (field.is_conclusive) {
        ask_about(field);
      } else {
        state_.only_old.push_back(describe(whole(now_at(field))));
      }
    }
  }

  void remove_if_emptied(const Field& field) {
    const Path path = now_at(field);
    if (!field.match && std::ranges::count(news_, path, &Field::path) == 0) {
      out_.ops.push_back({"remove",
                          whole(path),
                          {},
                          R"(, "ifEmpty": true)",
                          " if it is empty",
                          "its members have moved out",
                          is_optional_ || !field.is_always});
    }
  }

  void ask_about(const Field& field) {
    constexpr std::size_t kMostCandidates = 3;
    const Path path = whole(now_at(field));
    std::vector<std::string> names;
    for (const Field::Candidate& candidate : field.candidates) {
      names.push_back(describe(whole(news_[candidate.field].path)));
      if (names.size() <= kMostCandidates) {
        const Field& next = news_[candidate.field];
        const bool keeps_type = field.shape->solid_types() == next.shape->solid_types();
        out_.ops.push_back(relocation(
            field, next,
            candidate.evidence.text + (keeps_type ? ""
                                                  : "; it would also have to become " +
                                                        describe_types(next.shape->types))));
        out_.ops.back().is_candidate = true;
      }
    }
    out_.ops.push_back({"remove",
                        path,
                        {},
                        {},
                        {},
                        "if the game no longer needs it",
                        is_optional_ || !field.is_always,
                        true});
    out_.todo.push_back(
        {path, fmt::format("{} ({}) is not in any newer save. {}", describe(path),
                           example_of(*field.shape),
                           names.empty() ? "Should it be dropped?"
                                         : fmt::format("Is it dropped, or is it now {}{}?",
                                                       names.size() > 1 ? "one of " : "",
                                                       listed(names, kMostCandidates)))});
    if (path_.empty()) {
      out_.gone.push_back({field.shape, field.path, field.is_always});
    }
  }

  // Whether every old save has the object that this new field is in, once the members have moved.
  bool is_parent_certain(const Field& field) const {
    const Field& parent = news_[field.parent];
    if (parent.match) {
      return olds_[*parent.match].is_always && olds_[*parent.match].shape->types == Shape::kObject;
    }
    return std::ranges::any_of(
        std::span(news_).subspan(field.parent, parent.end - field.parent),
        [&](const Field& each) { return each.match && olds_[*each.match].is_always; });
  }

  void add_new(std::size_t parent) {
    for (std::size_t i = parent + 1; i < news_[parent].end; i = news_[i].end) {
      const Field& field = news_[i];
      if (field.is_closed) {
        continue;
      }
      if (field.match || MemberMatches::holds_match(news_, i)) {
        add_new(i);
      } else if (field.is_conclusive) {
        add_default(field);
      } else if (field.is_required) {
        state_.only_new.push_back(describe(whole(field.path)));
      }
    }
  }

  void add_default(const Field& field) {
    const Path path = whole(field.path);
    const Shape& parent = *news_[field.parent].shape;
    const bool is_in_new_object = !news_[field.parent].match;
    if (field.shape->is_repeated || (!field.is_required && is_in_new_object)) {
      return;
    }
    const NewValue value = default_for(*field.shape, field.path.back().name);
    const std::string doubt =
        value.is_personal ? "but its value looks like one player's own, so choose one for old "
                            "saves, or compute it in a Lua step"
        : !field.is_required
            ? fmt::format("but only in some kinds of object{}, which needs a Lua step",
                          parent.tag.empty() ? "" : " (by their " + parent.tag + ')')
        : parent.may_be_map && !is_in_new_object
            ? "unless it is a key of a map, which old saves should not get"
            : "";
    out_.ops.push_back({"default",
                        path,
                        {},
                        ", \"value\": " + value.json,
                        " to " + shortened(value.json, 60),
                        value.evidence,
                        is_optional_ || !is_parent_certain(field),
                        !doubt.empty()});
    if (!doubt.empty()) {
      out_.todo.push_back({path, fmt::format("{} is new, {}.", describe(path), doubt)});
    }
    if (path_.empty()) {
      out_.added.push_back({field.shape, field.path});
    }
  }

  DraftState& state_;
  Proposal& out_;
  MemberMatches matches_;
  const std::vector<Field>& olds_;
  const std::vector<Field>& news_;
  Path path_;
  bool is_optional_;
  std::vector<std::pair<Path, Path>> moved_;
  std::set<std::pair<std::string, std::size_t>> moves_by_source_;  // With their indexes.
};

// A game writes an empty text or a null for "none", and that is an empty list.
ProposedOp wrap_op(const Shape& from, const Shape& to, const Path& path, bool is_optional) {
  const std::uint8_t in_lists = to.items ? to.items->types : std::uint8_t{0};
  std::vector<std::string> empties;
  if ((from.types & (Shape::kText | Shape::kBlank)) != 0 && (in_lists & Shape::kBlank) == 0) {
    empties.emplace_back("\"\"");
  }
  if ((in_lists & Shape::kNull) == 0) {
    empties.emplace_back("null");
  }
  return {"wrap",       path,
          {},           empties.empty() ? "" : ", \"emptyIf\": [" + listed(empties) + ']',
          " in a list", fmt::format("it was {}, and is now a list", describe_types(from.types)),
          is_optional};
}

const Shape& entries_in(DraftState& state, const Shape& shape) {
  return shape.entries ? *shape.entries : state.made.emplace_back(state.survey.entries_of(shape));
}

std::set<std::string_view> keys_in(const Shape& map) {
  std::set<std::string_view> keys;
  for (const SeenValue& object : map.seen) {
    for (const Value entry :
         object.value.is(Kind::Object) ? object.value.children() : std::vector<Value>()) {
      keys.insert(entry.name());
    }
  }
  return keys;
}

void propose_for_value(DraftState& state, const Shape& from, const Shape& to, const Path& path,
                       bool is_optional) {
  Proposal& out = state.out;
  const std::uint8_t shared = from.solid_types() & to.solid_types();
  const bool is_mixed = from.types != Shape::kList && from.types != Shape::kObject;
  if (to.solid_types() == 0 || from.types == Shape::kNull || from.types == 0) {
    return;
  }
  if (could_be_wrapped(from, to) && !to.is_embedded &&
      !(from.members.empty() && from.types == Shape::kObject)) {
    out.ops.push_back(wrap_op(from, to, path, is_optional));
    if (to.items && looks_like_joined_list(from, *to.items)) {
      out.ops.back().is_candidate = true;
      out.todo.push_back(
          {path,
           fmt::format(
               "{} has values such as {}, and is now a list. Splitting the text needs a Lua step.",
               describe(path), example_of(from))});
      return;
    }
    if (to.items && from.solid_types() != 0) {
      propose_for_value(state, from, *to.items, with_wildcard(path, PathSegment::Type::AnyItem),
                        is_optional);
    }
    return;
  }
  if (holds_single_values(from) && holds_single_values(to)) {
    if (std::optional<ProposedOp> op =
            from.seen.empty() || to.seen.empty()
                ? std::nullopt
                : change_of_type(from, to, state.scale.is_one_playthrough())) {
      op->path = path;
      op->is_optional = is_optional;
      if (op->is_candidate) {
        out.todo.push_back(
            {path,
             fmt::format("{} has values such as {}, and now such as {}. What does each become?",
                         describe(path), example_of(from), example_of(to))});
      }
      out.ops.push_back(std::move(*op));
    }
    return;
  }
  if (shared == 0 && from.solid_types() != 0) {
    out.todo.push_back(
        {path, fmt::format("{} was {}, and is now {}, which needs a Lua step.", describe(path),
                           describe_types(from.types), describe_types(to.types))});
  }
  if (from.items && to.items) {
    propose_for_value(state, *from.items, *to.items,
                      with_wildcard(path, PathSegment::Type::AnyItem), is_optional || is_mixed);
  }
  if ((shared & Shape::kObject) != 0 && (from.entries || to.entries)) {
    if (!from.entries != !to.entries || from.seen.size() + to.seen.size() == 2) {
      if (const auto keys = keys_in(from); !keys.empty() && keys != keys_in(to)) {
        out.notes.push_back(describe(path) +
                            " looks like a map with arbitrary keys, so its keys are not changed");
      }
    }
    propose_for_value(state, entries_in(state, from), entries_in(state, to),
                      with_wildcard(path, PathSegment::Type::AnyChild), is_optional || is_mixed);
  } else if ((shared & Shape::kObject) != 0 && (path.empty() || path.back().is_wildcard())) {
    ObjectDraft(state, from, to, path, is_optional).run();
    if (std::optional<ProposedOp> op =
            state.scale.is_one_playthrough() ? change_of_class(from, to) : std::nullopt) {
      op->path = with_member(path, to.tag);
      out.todo.push_back(
          {op->path, fmt::format("{} looks renamed{}. Is it?", describe(op->path), op->summary)});
      out.ops.push_back(std::move(*op));
    }
  }
}

}  // namespace

Proposal propose_ops(const Shape& old_shape, const Shape& new_shape, Survey& survey,
                     EvidenceScale& scale, bool all_optional) {
  DraftState state{survey, scale};
  propose_for_value(state, old_shape, new_shape, {}, all_optional);
  scale.forget_values();
  constexpr std::size_t kMostNamed = 3;
  if (!state.only_old.empty()) {
    state.out.notes.push_back(
        "these are not in any newer save, but may be optional, so they are kept: " +
        listed(state.only_old, kMostNamed));
  }
  if (!state.only_new.empty()) {
    state.out.notes.push_back(
        "these get no default, since no older save has their kind of object: " +
        listed(state.only_new, kMostNamed));
  }
  return std::move(state.out);
}

}  // namespace save
