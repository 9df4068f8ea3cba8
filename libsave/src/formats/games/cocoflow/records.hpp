// Finding CoCoFlow's fields and records as the game does.
#pragma once

#include <string>
#include <string_view>

#include "tree/value/tree.hpp"

namespace save::cocoflow {

inline constexpr std::string_view kStateGraphType = "CoCoFlow.StateGraph.ContextFrame";

/// The last member of this name, ignoring case. Nothing if `object` is not an object.
Value field(Value object, std::string_view name);
/// A string's text or a number's digits, and otherwise empty.
std::string text_of(Value value);
bool is_absent(Value value);

Value context_records(Value root);
/// The typed form has a `formatVersion`, and its names are case-sensitive.
bool has_typed_containers(Value root);
Value container_records(Value root);

/// Returns a record's section id, or an empty string if the record has no usable id.
std::string context_id(Value record);
std::string container_id(Value record, bool typed);

/// Returns the name of the enum value that the field `field_name` holds, or an empty string.
std::string_view enum_name(std::string_view field_name, Value value);

}  // namespace save::cocoflow
