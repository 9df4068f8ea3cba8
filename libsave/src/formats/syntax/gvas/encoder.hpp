// Appends JSON values to a save's bytes, in the types that the save or the value gives.
//
// A value of the form {"$type": "Int64Property", "$value": 5} states the type of a property.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

#include "formats/syntax/gvas/precedents.hpp"

namespace save::gvas {

/// How the keys and items of a collection are stored. None where nothing in the save shows it.
struct ItemLayouts {
  Layout key = Layout::None;
  Layout item = Layout::None;
};

/// Where a value goes.
struct Place {
  Value like{};           ///< A value of the save that it replaces or stands beside, or nothing.
  std::string_view id{};  ///< The struct_id() of the property that it lies in.
};

class Encoder {
 public:
  Encoder(const Tree& tree, Dialect dialect, std::string& out)
      : dialect_(dialect), out_(out), precedents_(tree, dialect) {}

  Precedents& precedents() { return precedents_; }

  /// Writes a tag and its value. With no `like` and no stated type, the type is inferred.
  Result<void> property(const PropertyName& name, Value next, Value like);
  /// Writes a property with the value of `source`, or with `as_list` an array of that one item.
  Result<void> copied_property(const PropertyName& name, Value source, bool as_list = false);
  /// Writes a value with no tag.
  Result<void> value(Value next, Layout layout, const Place& place);
  /// Writes an item of a list or map, without its name.
  Result<void> item(Value next, Layout collection, ItemLayouts layouts, const Place& place);
  /// `like` is the collection, if the save has it.
  ItemLayouts item_layouts(const Tag& tag, Value like) const;

  /// Writes the header of a collection, and then calls `items`, which writes the items and returns
  /// their count.
  Result<void> collection(const Tag& tag, const PropertyName& name,
                          const std::function<Result<std::size_t>()>& items);

 private:
  Result<void> typed_property(const PropertyName& name, Value next, const Tag& tag, Value like);
  Result<std::size_t> items(Value next, Layout layout, ItemLayouts layouts, const Place& place);
  Result<void> tags(Value next, const Place& place);
  Result<void> fields(Value next, Layout layout, const Place& place);
  Result<std::string> tag_for(std::string_view type) const;

  Dialect dialect_;
  std::string& out_;
  Precedents precedents_;
};

}  // namespace save::gvas
