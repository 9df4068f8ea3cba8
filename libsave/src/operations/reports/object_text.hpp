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

  /// `fill` adds an item's members to this same object, so that no item is held as a whole.
  template <class Range, class Fill>
  void add_objects(std::string_view name, const Range& items, Fill fill) {
    start_member(name);
    text_ += '[';
    const char* separator = "";
    for (const auto& item : items) {
      text_.append(std::exchange(separator, ",")).append("{");
      has_members_ = false;
      fill(item);
      text_ += '}';
      has_members_ = true;
    }
    text_ += ']';
  }

  /// Adds a text that may be as large as a save.
  void add_text(std::string_view name, std::string_view value);
  /// From now on, the text so far is handed to `sink` whenever a large one has been added.
  void drain_into(std::function<void(std::string_view)> sink) { sink_ = std::move(sink); }

  /// The finished object, or what is left of it. Nothing may be added afterwards.
  std::string finish();

 private:
  void start_member(std::string_view name);
  void append(const Json& value);
  void append(ObjectText value) { text_ += value.finish(); }

  std::string text_ = "{";
  bool has_members_ = false;
  std::function<void(std::string_view)> sink_;
};

}  // namespace save::reports
