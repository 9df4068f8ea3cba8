// Writes a JSON object as text, a few members at a time.
//
// A report may list millions of changes. Each item of a list is converted and printed alone, so the
// only large thing in memory is the text.
#pragma once

#include <functional>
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

  /// Appends the members of an object. In every method, names are written as given and must not
  /// need escaping.
  void add(const Json& members);
  void add(std::string_view name, const Json& value);
  void add_object(std::string_view name, ObjectText value);

  /// `convert` turns an item into a Json or an ObjectText.
  template <class Range, class Convert>
  void add_list(std::string_view name, const Range& items, Convert convert) {
    write_list(name, items, [&](const auto& item) { append(convert(item)); });
  }

  /// Adds a list of objects. `fill` writes each item's members by calling the methods of this
  /// ObjectText, so no item is built in memory first.
  template <class Range, class Fill>
  void add_objects(std::string_view name, const Range& items, Fill fill) {
    write_list(name, items, [&](const auto& item) {
      text_ += '{';
      has_members_ = false;
      fill(item);
      text_ += '}';
      has_members_ = true;
    });
  }

  /// Adds a text that may be as large as a save.
  void add_text(std::string_view name, std::string_view value);
  /// After this call, add_text() flushes the buffer to `sink` whenever it has grown large.
  void drain_into(std::function<void(std::string_view)> sink) { sink_ = std::move(sink); }

  /// Returns the text that has not been flushed, with the closing brace. Add nothing afterwards.
  std::string finish();

 private:
  template <class Range, class Write>
  void write_list(std::string_view name, const Range& items, Write write_item) {
    start_member(name);
    text_ += '[';
    const char* separator = "";
    for (const auto& item : items) {
      text_ += std::exchange(separator, ",");
      write_item(item);
    }
    text_ += ']';
  }

  void start_member(std::string_view name);
  void append(const Json& value);
  void append(ObjectText value) { text_ += value.finish(); }

  std::string text_ = "{";
  bool has_members_ = false;
  std::function<void(std::string_view)> sink_;
};

}  // namespace save::reports
