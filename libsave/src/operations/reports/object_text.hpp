// Writes a JSON object as text, a few members at a time.
//
// A report may list millions of changes. Each item of a list is converted and printed alone, so the
// only large thing in memory is the text.
#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>

namespace save::reports {

using Json = nlohmann::ordered_json;

class ObjectText {
 public:
  ObjectText() = default;
  explicit ObjectText(const Json& members) { add(members); }

  /// Appends the members of an object. Here and below, no name may need an escape.
  void add(const Json& members);
  void add(std::string_view name, const Json& value);
  void add_object(std::string_view name, ObjectText value);

  /// `convert` turns an item into a Json or an ObjectText.
  template <class Range, class Convert>
  void add_list(std::string_view name, const Range& items, Convert convert) {
    start_member(name);
    text_ += '[';
    const char* separator = "";
    for (const auto& item : items) {
      text_ += std::exchange(separator, ",");
      append(convert(item));
    }
    text_ += ']';
  }

  /// The finished object. Nothing may be added afterwards.
  std::string finish();

 private:
  void start_member(std::string_view name);
  void append(const Json& value);
  void append(ObjectText value) { text_ += value.finish(); }

  std::string text_ = "{";
};

}  // namespace save::reports
