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
#include "tree/compare/words.hpp"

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

NewValue default_object(const Shape& shape) {
  NewValue object{"", "it is new; its members have the values of the newer saves"};
  for (const Shape::Member& member : shape.members) {
    if (member.is_required) {
      const NewValue inner = default_for(member.shape, member.name);
      object.json +=
          (object.json.empty() ? "" : ", ") + quote_visibly(member.name) + ": " + inner.json;
      object.is_id = object.is_id || inner.is_id;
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
    ++counts[compact(each.value)];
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
  if (!words.empty() && is_one_of(words.back(), "id guid uuid uid") && count == 1) {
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

// Only a writer that tells the two kinds of number apart writes 5.0.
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

// A table is settled if each old value became one new value, in every item that both sides have.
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

}  // namespace save
