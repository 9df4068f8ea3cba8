// The laws of editing, for any save in any format. The fuzzer and the contract for formats share
// them.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/save.hpp"

namespace laws {

/// A value that is not an object or a list.
struct Single {
  save::Address address;
  std::string json;
};

inline std::vector<Single> singles_of(const save::Document& document) {
  std::vector<Single> singles;
  [[maybe_unused]] const auto walked =
      save::outline(document, {}, [&](const save::OutlineNode& node) {
        if (node.shape == save::OutlineNode::Shape::Single && node.depth > 0) {
          singles.push_back({{node.path, node.section == nullptr ? std::nullopt
                                                                 : std::optional(node.section->id)},
                             std::string(node.json)});
        }
        return true;
      });
  return singles;
}

/// Whether the value is part of its own address: a list's key, or a section's id.
inline bool names_itself(const save::Address& address, const save::Document& edited) {
  const std::string& path = address.path;
  const bool section_is_gone =
      address.section &&
      std::ranges::count(edited.sections(), *address.section, &save::Section::id) == 0;
  const std::size_t dot = path.rfind('.');
  const std::size_t selector = path.rfind('=');
  // The item is gone if its key changed, however the path spells the key's name.
  const std::size_t item_end = selector == std::string::npos                ? selector
                               : dot != std::string::npos && dot > selector ? dot
                                                                            : path.rfind("][") + 1;
  return section_is_gone || (item_end != std::string::npos &&
                             !edited.get({path.substr(0, item_end), address.section}));
}

/// The size of what is left of `after` without the start and the end that it shares with `before`.
inline std::size_t new_stretch(std::string_view before, std::string_view after) {
  const auto start =
      static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  before.remove_prefix(start);
  after.remove_prefix(start);
  return static_cast<std::size_t>(
      after.rend() -
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).second);
}

inline bool holds(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Edits the value and sets it back. Returns the law that this breaks, or an empty text. None if
/// the save does not take the edit.
inline std::optional<std::string> broken_by_editing(const save::Document& document,
                                                    const Single& single) {
  const save::Address& address = single.address;
  const auto old = document.get(address);
  if (!old) {
    return std::nullopt;
  }
  const std::string digits = holds(old->at(0).raw, "42") ? "77" : "42";
  // A pref keeps its type, so a string needs a string.
  std::string value = digits;
  auto edited = document.set(address, value);
  if (!edited) {
    value = '"' + digits + '"';
    edited = document.set(address, value);
  }
  if (!edited) {
    return std::nullopt;
  }
  const save::Document& after = edited->document;
  const auto difference = save::diff(document, after);
  if (difference && !difference->has_changes() && difference->renumbered_count == 0) {
    return "an edit is a difference";
  }
  if (names_itself(address, after)) {
    return "";
  }
  const auto now = after.get(address);
  // A float keeps its point, and in INI its number of decimal places.
  const std::string read = now ? now->at(0).raw : "";
  const std::string shortest =
      document.format() == "ini" ? read.substr(0, read.find_last_not_of('0') + 1) + '0' : read;
  if (read != digits && shortest != digits + ".0") {
    return "what was written reads back";
  }
  // Only JSON and XML store a value as its text, and not in a prefs file or a StateGraph frame.
  // There, only an empty XML element grows by more than the value: it gets an end tag.
  const std::string_view before = document.bytes().view();
  const bool is_spliced =
      document.wrappers().empty() && document.format() != "prefs" &&
      before.find_first_not_of("\xEF\xBB\xBF \t\r\n") == before.find_first_of("{[<") &&
      !holds(before, "UEdTQ");
  const std::size_t end_tag = old->at(0).json.empty() ? before.size() : 0;
  if (is_spliced && value == digits &&
      new_stretch(before, after.bytes().view()) > digits.size() + end_tag) {
    return "an edit changes only its own span";
  }
  const auto undone = after.set(address, single.json);
  if (!undone) {
    return "";  // A save can hold values that cannot be written, such as a control character in
                // XML.
  }
  const auto remaining = save::diff(document, undone->document);
  if (remaining && remaining->has_changes()) {
    return "an edit that is undone is no difference";
  }
  const bool has_one_spelling =
      is_spliced && old->at(0).json == single.json && !holds(single.json, "\\") &&
      !holds(before, "\\u") && !holds(before, "&#") &&
      std::ranges::all_of(single.json, [](char c) { return c >= '-' && c <= '9'; });
  if (has_one_spelling && undone->document.bytes() != document.bytes()) {
    return "an edit that is undone leaves the same bytes";
  }
  return "";
}

}  // namespace laws
