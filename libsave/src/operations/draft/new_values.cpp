#include "operations/draft/new_values.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/decimal.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "project/project_text.hpp"
#include "project/steps/value_ops.hpp"
#include "tree/compare/meanings.hpp"
#include "tree/compare/words.hpp"
#include "tree/shape/object_kinds.hpp"

namespace save {
namespace {

std::string empty_value_of(const Shape& shape) {
  const auto first = std::ranges::find_if(
      shape.seen, [](const SeenValue& each) { return !each.value.is(Kind::Null); });
  if (first == shape.seen.end() ||
      ((shape.types & Shape::kNull) != 0 && !first->value.has_elements())) {
    return "null";
  }
  switch (first->value.kind()) {
    case Kind::Bool: return "false";
    case Kind::Number: return is_integer_text(first->value.json()) ? "0" : "0.0";
    case Kind::Array: return "[]";
    case Kind::Object: return "{}";
    default: return "\"\"";
  }
}

std::string with_type_of(Value like, std::string json) {
  const auto type_to_state = like.rules().type_to_state;
  const std::string type = type_to_state == nullptr || json == "null" ? "" : type_to_state(like);
  return type.empty() ? json
                      : fmt::format(R"({{"$type": {}, "$value": {}}})", quote_visibly(type), json);
}

// As compact(), but each value inside states its type where that is needed.
std::string with_inner_types(Value value) {
  if (!value.is_container() || value.rules().type_to_state == nullptr) {
    return compact(value);
  }
  std::string text;
  for (const Value child : value) {
    text += text.empty() ? "" : ",";
    text += child.is_member() ? quote(child.name()) + ':' : "";
    text += with_type_of(child, with_inner_types(child));
  }
  return value.is(Kind::Array) ? '[' + text + ']' : '{' + text + '}';
}

NewValue default_object(const Shape& shape) {
  NewValue object{"",
                  "it is new; its members have the values of the newer saves, so check that they "
                  "suit every player"};
  for (const Shape::Member& member : shape.members) {
    if (member.is_required) {
      const NewValue inner = default_for(member.shape, member.name);
      object.json +=
          (object.json.empty() ? "" : ", ") + quote_visibly(member.name) + ": " + inner.json;
      object.is_personal = object.is_personal || inner.is_personal;
    }
  }
  object.json = object.json.empty() ? "{}" : "{ " + object.json + " }";
  return object;
}

NewValue default_in_place(const Shape& shape, std::string_view name) {
  if (shape.types == Shape::kObject && !shape.members.empty()) {
    return default_object(shape);
  }
  std::map<std::string, std::size_t> counts;
  for (const SeenValue& each : shape.seen) {
    ++counts[with_inner_types(each.value)];
  }
  const auto& [json, count] =
      *std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; });
  const std::string empty = empty_value_of(shape);
  const bool is_container = (shape.types & (Shape::kList | Shape::kObject)) != 0;
  const std::vector<std::string> words = words_of(name);
  if (count > 1 && (is_container ? counts.size() == 1 : 2 * count > shape.seen.size())) {
    return {visible_json(json),
            fmt::format("it is new; {} of its {} values in the newer saves are this", count,
                        shape.seen.size())};
  }
  if (is_container || json == empty) {
    return {empty, is_container ? "it is new, and starts empty"
                                : "it is new, and has this value in a newer save"};
  }
  const auto is_personal = [](const std::string& word) {
    return is_one_of(word, "email mail token password secret account");
  };
  if (count == 1 &&
      (is_id_like(name) || std::ranges::any_of(words, is_personal) ||
       json.find('@') != std::string::npos || looks_generated(shape.seen[0].value.text()))) {
    return {empty, "it is new", true};
  }
  if (shape.seen.size() == 1) {
    return {visible_json(json),
            "it is new; the value is that of one newer save, so check that it suits every player"};
  }
  return {empty, "it is new; its values in the newer saves differ, so check that this one suits"};
}

std::vector<Value> solid_values(const Shape& shape) {
  std::vector<Value> values;
  for (const SeenValue& each : shape.seen) {
    if (!each.value.is(Kind::Null)) {
      values.push_back(each.value);
    }
  }
  return values;
}

bool all_convert(const std::vector<Value>& values, std::string_view type) {
  return std::ranges::all_of(values,
                             [&](Value each) { return static_cast<bool>(converted(each, type)); });
}

bool is_written_whole(Value number) {
  return is_integer_text(number.text());
}

// Only a serializer that distinguishes floats from integers writes 5.0.
bool are_marked_floats(const std::vector<Value>& numbers) {
  return std::ranges::none_of(numbers, is_written_whole) &&
         std::ranges::any_of(numbers, [](Value each) { return each.json().ends_with(".0"); });
}

std::string_view convert_type_of(const Shape& shape, const std::vector<Value>& values) {
  return shape.solid_types() == Shape::kText             ? "string"
         : shape.solid_types() == Shape::kBool           ? "boolean"
         : std::ranges::all_of(values, is_written_whole) ? "integer"
                                                         : "float";
}

ProposedOp convert_op(std::string_view type, std::string evidence) {
  return {
      "convert",          {}, {}, fmt::format(R"(, "to": "{}")", type), fmt::format(" to {}", type),
      std::move(evidence)};
}

// Builds a map op. It is only a candidate unless the samples show exactly one new value for each
// old value.
ProposedOp map_op(const Shape& from, const Shape& to, bool are_related) {
  constexpr std::size_t kMostRows = 50;
  std::map<std::uint64_t, std::set<std::string>> later;
  for (const SeenValue& each : to.seen) {
    later[each.item].insert(compact(each.value));
  }
  std::map<std::string, std::set<std::string>> table;
  for (const SeenValue& each : from.seen) {
    if (!each.value.is_container() && table.size() <= kMostRows) {
      table[each.value.text()].insert(later[each.item].begin(), later[each.item].end());
    }
  }
  std::string rows;
  bool is_settled = are_related && table.size() <= kMostRows;
  for (const auto& [text, values] : table) {
    is_settled = is_settled && values.size() == 1;
    rows += (rows.empty() ? "" : ", ") + quote_visibly(text) + ": " +
            (values.size() == 1 && are_related ? visible_json(*values.begin()) : "null");
  }
  return {.name = "map",
          .path = {},
          .arguments = ", \"values\": { " + rows + R"( }, "strict": true)",
          .summary = " by { " + shortened(rows, 60) + " }",
          .evidence = is_settled ? "the same items have these values in the newer saves; add any "
                                   "others, or a save with one is refused"
                                 : "fill in the new value for each old one",
          .is_candidate = !is_settled};
}

}  // namespace

NewValue default_for(const Shape& shape, std::string_view name) {
  NewValue value = default_in_place(shape, name);
  if (shape.is_embedded && (value.json.starts_with('{') || value.json.starts_with('['))) {
    value.json = quote(value.json);
  } else if (const std::vector<Value> likes = solid_values(shape); !likes.empty()) {
    value.json = with_type_of(likes.front(), value.json);
  }
  return value;
}

std::optional<ProposedOp> change_of_type(const Shape& from, const Shape& to, bool are_related) {
  const std::vector<Value> olds = solid_values(from);
  const std::vector<Value> news = solid_values(to);
  const std::string_view type = convert_type_of(to, news);
  if (from.solid_types() == Shape::kNumber && to.solid_types() == Shape::kNumber) {
    const bool changes = (are_marked_floats(olds) && type == "integer") ||
                         (are_marked_floats(news) && std::ranges::all_of(olds, is_written_whole));
    if (!changes) {
      return std::nullopt;
    }
    ProposedOp op = convert_op(type, "only one side writes its numbers with a point");
    op.is_candidate = !all_convert(olds, type);
    return op;
  }
  // In an untyped format, only the text shows that an enum is now written by name.
  const auto is_word = [](Value each) {
    return each.is(Kind::String) && !each.body().empty() && is_letter(each.body()[0]);
  };
  if (!olds.empty() && !news.empty() && olds[0].rules().is_untyped &&
      std::ranges::all_of(news, is_word) && std::ranges::all_of(olds, [](Value each) {
        return each.is(Kind::Number) && is_written_whole(each);
      })) {
    return map_op(from, to, are_related);
  }
  const bool has_one_type = (to.solid_types() & (to.solid_types() - 1)) == 0;
  if ((from.solid_types() & ~to.solid_types()) == 0 || to.solid_types() == 0 ||
      (!has_one_type && (from.solid_types() & to.solid_types()) != 0)) {
    return std::nullopt;
  }
  // The new values must look converted too: 0 and 1 did not become "common" by a conversion.
  const bool converts_back = (from.solid_types() & Shape::kBool) != 0
                                 ? all_convert(news, "boolean")
                                 : all_convert(news, "float") || all_convert(news, "integer");
  if (all_convert(olds, type) && converts_back && has_one_type) {
    return convert_op(type, fmt::format("it was {}, and is now {}", describe_types(from.types),
                                        describe_types(to.types)));
  }
  return map_op(from, to, are_related);
}

std::optional<ProposedOp> change_of_class(const Shape& from, const Shape& to) {
  if (from.tag != to.tag || !is_serializers_tag(to.tag)) {
    return std::nullopt;
  }
  const auto class_of = [&](const SeenValue& each) { return tag_text(each.value.member(to.tag)); };
  std::set<std::string> old_classes;
  std::set<std::string> new_classes;
  std::map<std::uint64_t, const SeenValue*> later;
  std::ranges::transform(from.seen, std::inserter(old_classes, old_classes.end()), class_of);
  for (const SeenValue& each : to.seen) {
    new_classes.insert(class_of(each));
    later.emplace(each.item, &each);
  }
  std::map<std::string, std::string> table;
  for (const SeenValue& each : from.seen) {
    const SeenValue* next = later[each.item];
    if (next != nullptr && class_of(each).starts_with('"') && !class_of(*next).empty() &&
        !new_classes.contains(class_of(each)) && !old_classes.contains(class_of(*next)) &&
        each.value.names() == next->value.names()) {
      table.emplace(class_of(each), class_of(*next));
    }
  }
  std::string rows;
  for (const auto& [old_name, new_name] : table) {
    rows += (rows.empty() ? "" : ", ") + visible_json(old_name) + ": " + visible_json(new_name);
  }
  if (rows.empty()) {
    return std::nullopt;
  }
  return ProposedOp{"map",
                    {},
                    {},
                    ", \"values\": { " + rows + " }",
                    " by { " + shortened(rows, 60) + " }",
                    "the same item has the same members under another class",
                    true,
                    true};
}

bool looks_like_joined_list(const Shape& texts, const Shape& items) {
  const auto has_separator = [](const SeenValue& each) {
    return each.value.is(Kind::String) && holds_any_of(each.value.body(), ",;|");
  };
  return std::ranges::any_of(texts.seen, has_separator) &&
         std::ranges::none_of(items.seen, has_separator);
}

}  // namespace save
