// Infers the type and the full name of a new property from the properties that the save already
// has.
//
// The engine leaves out a property that equals its default, so one struct often lacks a member that
// another of the same type has.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "formats/syntax/gvas/tags.hpp"

namespace save::gvas {

/// Identifies the structs in a property: by their type, or else by the property's name.
std::string_view struct_id(const Tag& tag);

class Precedents {
 public:
  Precedents(const Tree& tree, Dialect dialect) : tree_(tree), dialect_(dialect) {}

  /// A property of this name in any struct with this id, or nothing. The root's id is empty.
  Value find(std::string_view id, std::string_view name);

  /// Decides how to store `name` in a struct. `siblings` is that struct or a similar one. `source`
  /// is the property that is renamed, moved or copied. Either may be an empty Value.
  Result<PropertyName> stored_name(std::string_view name, std::string_view id, Value siblings,
                                   Value source);

 private:
  void collect(Value container, std::string_view id);
  std::string suffix_of(Value property) const;

  const Tree& tree_;
  Dialect dialect_;
  std::optional<std::map<std::pair<std::string_view, std::string_view>, Value>> known_;
};

/// The type of any value of a save, as make_tag() takes it.
std::string type_text_of(Value value, Dialect dialect);
/// Serves as ValueRules::type_to_state.
std::string type_to_state(Value value);
/// The type that a JSON value suggests. Empty if it suggests none.
std::string inferred_type(Value next, Dialect dialect);

}  // namespace save::gvas
