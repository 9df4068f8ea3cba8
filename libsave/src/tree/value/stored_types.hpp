// The types that a binary syntax stores values as, which their JSON does not show.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "tree/value/walk.hpp"

namespace save {

/// The `$value` of {"$type": NAME, "$value": VALUE}, by which an edit states a type. Nothing for
/// any other value.
inline Value stated_value(Value next) {
  return next.member("$type").is(Kind::String) && next.size() == 2 ? next.member("$value")
                                                                   : Value();
}

/// Returns a signature of the stored types in `top`. Two values with the same JSON have the same
/// signature exactly if all their types are the same. It is empty for a syntax that names no types.
inline std::string stored_types(Value top) {
  const std::span<const std::string_view> names = top.rules().type_names;
  std::string types;
  if (!names.empty()) {
    for (const Value value : Subtree(top)) {
      types.append(value == top ? "" : names[value.node().name_type])
          .append(names[value.node().type]) += ',';
    }
  }
  return types;
}

}  // namespace save
