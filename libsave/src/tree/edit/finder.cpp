#include "tree/edit/finder.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <unordered_map>

#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/selector.hpp"

namespace save {
namespace {

// A binary syntax shows a shared object in full only once, and as {"$ref": …} everywhere else.
bool is_shown_elsewhere(Value value) {
  return !value.rules().is_json && value.is(Kind::Object) && value.node().next == value.id() + 2 &&
         value.member("$ref").is(Kind::String);
}

using Type = PathSegment::Type;

Result<Value> find_member(NestedJson& nested, Value object, const PathSegment& segment) {
  constexpr NodeId kWorthAnIndex = 1024;
  Value found;
  std::size_t count = 0;
  const auto search = [&](const auto& members) {
    for (const Value member : members) {
      if (member.name() == segment.name && count++ == segment.number.value_or(0)) {
        found = member;
      }
    }
  };
  if (const std::vector<Value>* sorted = object.node().next - object.id() > kWorthAnIndex
                                             ? nested.members_by_name(object)
                                             : nullptr) {
    search(std::ranges::equal_range(*sorted, std::string_view(segment.name), {}, &Value::name));
  } else {
    search(object);
  }
  if (count > 1 && !segment.number) {
    const Path first{PathSegment::member(segment.name, 0)};
    return fail(ErrorCode::Ambiguous, "has {} members named \"{}\"; choose one, as in {}", count,
                segment.name, format_path(first));
  }
  return found;
}

std::string conditions_of(const PathSegment& selector) {
  std::string text = selector.name + " is " + selector.value;
  for (const auto& [name, value] : selector.also) {
    text += fmt::format(" and {} is {}", name, value);
  }
  return text;
}

// Some engines write every number as a float, so [kind=1] has to find {"kind":1.0}.
bool is_selected_by_number(const PathSegment& selector, Value item, NestedJson* nested) {
  const auto has = [&](const std::string& name, const std::string& text) {
    const Value key = key_in(item, name, nested);
    return key && (key.text() == text || is_number_named_by(key, text));
  };
  return has(selector.name, selector.value) &&
         std::ranges::all_of(selector.also,
                             [&](const auto& each) { return has(each.first, each.second); });
}

Result<Value> find_selected(NestedJson& nested, Value list, const PathSegment& selector,
                            bool (*selects)(const PathSegment&, Value, NestedJson*)) {
  Value found;
  for (const Value item : list.items()) {
    SAVE_TRY(object, nested.open(item));
    if (!selects(selector, object, &nested)) {
      continue;
    }
    if (found) {
      return fail(ErrorCode::Ambiguous, "has several items whose {}; choose one by its index",
                  conditions_of(selector));
    }
    found = item;
  }
  return found;
}

// Lua writes a list with gaps as {"1":…,"5":…}, and an empty one as {}.
bool is_sparse_list(Value object) {
  if (!object.is(Kind::Object) || object.has_elements()) {
    return false;
  }
  for (const Value member : object) {
    if (!parse_integer<std::uint64_t>(member.name())) {
      return false;
    }
  }
  return true;
}

class Walk {
 public:
  Walk(NestedJson& nested, PathView path, Path start, KeepPaths keep)
      : nested_(nested),
        path_(path),
        trail_(std::move(start)),
        keep_(keep == KeepPaths::Yes),
        may_revisit_(std::ranges::count(path, Type::AnyDepth, &PathSegment::type) > 1) {
    for (std::size_t i = 0; i < path.size(); ++i) {
      after_wildcards_ = path[i].is_wildcard() ? i + 1 : after_wildcards_;
    }
  }

  bool takes_all = false;

  Result<Matches> run(const Match& start) {
    SAVE_CHECK(visit(start.value, start.parent, 0));
    out_.only_empty_lists = met_empty_ && !passed_wildcards_;
    return std::move(out_);
  }

 private:
  Result<void> visit(Value value, Value parent, std::size_t step) {
    if (may_revisit_ && !visited_.emplace(&value.tree(), value.id(), step).second) {
      return {};
    }
    passed_wildcards_ = passed_wildcards_ || step == after_wildcards_;
    if (step == path_.size()) {
      out_.found.push_back(
          {value, parent, keep_ ? trail_ : Path{},
           value == parent && !path_.empty() && value.role_of(path_.back().name) == Role::Text});
      return {};
    }
    const PathSegment& segment = path_[step];
    SAVE_TRY(container, open_for(nested_, value, segment));
    if (segment.type == Type::AnyDepth) {
      SAVE_CHECK(visit(value, parent, step + 1));
      return visit_children(container, step);
    }
    if (segment.type == Type::AnyItem && container.is_lone_element()) {
      return descend(container, parent, PathSegment::item(0), step + 1);
    }
    if (segment.is_wildcard()) {
      // After `*` or `**`, `[*]` picks the lists among values of any kind.
      const bool expects_list =
          segment.type == Type::AnyItem && (step == 0 || path_[step - 1].type <= Type::AnyItem);
      if (!container.is(Kind::Array) &&
          !(segment.type == Type::AnyItem ? expects_list && is_sparse_list(container)
                                          : container.takes_members())) {
        if (expects_list || segment.type == Type::AnyChild) {
          note_skip(container, parent, step);
        }
        return note_miss(container, segment);
      }
      met_empty_ = met_empty_ || container.empty();
      return visit_children(container, step + 1);
    }
    // `**` goes on to the items of a list by itself.
    if (step > 0 && path_[step - 1].type == Type::AnyDepth && container.is(Kind::Array) &&
        segment.type == Type::Member) {
      return note_miss(container, segment);
    }
    if (takes_all &&
        (segment.type == Type::Selector
             ? container.is_list()
             : segment.type == Type::Member && !segment.number && container.is(Kind::Object))) {
      return visit_matching(container, segment, step + 1);
    }
    const Result<Value> child = find_child(nested_, container, segment);
    if (!child) {
      return fail(child.error().code, "{} {}", describe(trail_), child.error().message);
    }
    if (!*child) {
      note_skip(container, parent, step);
    }
    // An empty list of elements is written as a parent with none in it.
    met_empty_ = met_empty_ || (step + 1 < path_.size() && path_[step + 1].type == Type::AnyItem &&
                                container.has_elements() && container.takes_members() &&
                                std::ranges::all_of(container.children(), [](Value member) {
                                  return member.role() == Role::Attribute;
                                }));
    return *child ? descend(*child, container, segment, step + 1) : note_miss(container, segment);
  }

  Result<void> visit_matching(Value container, const PathSegment& segment, std::size_t step) {
    const bool selects = segment.type == Type::Selector;
    bool found = false;
    for (const auto is_selected : {is_selected_by, is_selected_by_number}) {
      for (const Value child : selects ? container.items() : container.children()) {
        SAVE_TRY(object, selects ? nested_.open(child) : child);
        if (selects ? is_selected(segment, object, &nested_) : child.name() == segment.name) {
          found = true;
          SAVE_CHECK(descend(child, container, segment, step));
        }
      }
      if (found || !selects) {
        break;
      }
    }
    return {};
  }

  Result<void> visit_children(Value container, std::size_t step) {
    // For each name: how often it occurs, and how many of those have been visited.
    std::unordered_map<std::string_view, std::pair<std::size_t, std::size_t>> names;
    const bool object = container.is(Kind::Object);
    if (object && keep_) {
      for (const Value member : container) {
        ++names[member.name()].first;
      }
    }
    std::size_t index = 0;
    for (const Value child : container) {
      PathSegment segment = object ? PathSegment::member(child.name()) : PathSegment::item(index++);
      if (object && keep_ && names[child.name()].first > 1) {
        segment.number = names[child.name()].second++;
      }
      SAVE_CHECK(descend(child, container, std::move(segment), step));
    }
    return {};
  }

  Result<void> descend(Value child, Value container, PathSegment segment, std::size_t step) {
    trail_.push_back(std::move(segment));
    Result<void> result = visit(child, container, step);
    trail_.pop_back();
    return result;
  }

  // After `*` or `**`, a path picks among values of any kind.
  void note_skip(Value container, Value parent, std::size_t step) {
    if ((step == 0 || path_[step - 1].type <= Type::AnyItem) &&
        has_other_shape(container, path_[step])) {
      const PathView rest = path_.subspan(step + 1);
      out_.skipped.push_back(
          {{container, parent, trail_}, path_[step], {rest.begin(), rest.end()}});
    }
  }

  Result<void> note_miss(Value container, const PathSegment& segment) {
    if (out_.miss.empty()) {
      out_.miss = describe(trail_) + ' ' + explain_miss(container, segment);
    }
    return {};
  }

  NestedJson& nested_;
  PathView path_;
  Path trail_;
  bool keep_;
  bool may_revisit_;  // Two `**` can reach one value in many ways.
  std::set<std::tuple<const Tree*, NodeId, std::size_t>> visited_;
  std::size_t after_wildcards_ = 0;
  bool met_empty_ = false;
  bool passed_wildcards_ = false;
  Matches out_;
};

}  // namespace

Result<Matches> find(NestedJson& nested, const Match& start, PathView path, KeepPaths keep) {
  return Walk(nested, path, start.path, keep).run(start);
}

Result<Matches> find_all(NestedJson& nested, Value start, PathView path) {
  Walk walk(nested, path, {}, KeepPaths::No);
  walk.takes_all = true;
  return walk.run({start});
}

bool is_number_named_by(Value value, std::string_view text) {
  if (!value.is(Kind::Number) || text.empty() || !is_digit(text.back())) {
    return false;
  }
  // Two integers are compared without parsing, which matters for a table with many keys.
  if (is_integer_text(text) && is_integer_text(value.json()) && value.json() != "-0") {
    return value.json() == text;
  }
  if (!same_number(value.json(), text)) {
    return false;
  }
  const std::optional<Decimal> number = Decimal::parse(text);
  return number && (!value.rules().is_untyped || number->exponent >= 0) &&
         read_json(std::string(text));
}

Result<Value> open_for(NestedJson& nested, Value value, const PathSegment& segment) {
  SAVE_TRY(inside, nested.open(value));
  const bool picks_item = segment.type == Type::Token
                              ? segment.index() && !inside.member(segment.name)
                              : segment.type != Type::Member && segment.type <= Type::AnyItem;
  return picks_item && value.is_lone_element() && inside.is(Kind::Object) ? value : inside;
}

Result<Value> find_child(NestedJson& nested, Value container, const PathSegment& segment) {
  // This is an error and not a miss. Otherwise a wildcard would silently skip the items in which
  // the element repeats.
  if (container.is_repetition() && segment.type == Type::Member) {
    return fail(ErrorCode::Ambiguous, "is repeated; choose one with [0], or all with [*]");
  }
  if (container.is(Kind::Object) && segment.names_member() &&
      !(container.is_lone_element() && segment.index())) {
    return find_member(nested, container, segment);
  }
  if (segment.names_member() && container.is_element() &&
      segment.name == container.rules().text_member) {
    return container;
  }
  if (!container.is_list()) {
    return Value();
  }
  if (container.is_lone_element() && segment.type != Type::Selector) {
    return segment.index() == 0 ? container : Value();
  }
  if (segment.type == Type::Selector) {
    SAVE_TRY(exact, find_selected(nested, container, segment, is_selected_by));
    return exact ? exact : find_selected(nested, container, segment, is_selected_by_number);
  }
  if (auto left = segment.index()) {
    for (const Value item : container) {
      if ((*left)-- == 0) {
        return item;
      }
    }
  }
  return Value();
}

bool has_other_shape(Value container, const PathSegment& segment) {
  if (is_shown_elsewhere(container)) {
    return true;
  }
  if (container.is(Kind::Array)) {
    return segment.names_member() && !segment.index() && !segment.names_end();
  }
  return container.is(Kind::Object) ? !segment.names_member() && !container.is_lone_element()
                                    : may_hold_json(container);
}

std::string explain_miss(Value container, const PathSegment& segment) {
  if (is_shown_elsewhere(container)) {
    return "is a reference; its object is at the place that has the $id " +
           container.member("$ref").text();
  }
  if (may_hold_json(container)) {
    if (const Result<ViewPtr> inside = read_nested(container); !inside) {
      return fmt::format("is text that cannot be parsed as JSON ({})", inside.error().message);
    }
  }
  if (container.takes_members() && segment.names_member()) {
    const std::vector<std::string> names = container.names();
    if (segment.number) {
      return fmt::format("has fewer than {} members named \"{}\"", *segment.number + 1,
                         segment.name);
    }
    const std::string hint = suggestion(segment.name, names);
    return fmt::format("has no member \"{}\"{}", segment.name,
                       hint.empty() && !names.empty() ? "; it has " + listed(names, 8) : hint);
  }

  if (!container.is_list() || segment.type == Type::Member) {
    return fmt::format("is {}, not {}", describe(container.kind()),
                       segment.type == Type::Member ? "an object"
                       : segment.type == Type::Token || segment.type == Type::AnyChild
                           ? "an object or a list"
                           : "a list");
  }
  if (segment.type == Type::Selector) {
    return fmt::format("has no item whose {}", conditions_of(segment));
  }
  return fmt::format("has {}, so there is no {}", counted(container.items().size(), "item"),
                     format_path({&segment, 1}));
}

}  // namespace save
