#include "formats/syntax/settings/detection.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save::settings {
namespace {

constexpr std::size_t kLongestName = 256;

bool is_plain_name(std::string_view name, std::string_view forbidden) {
  return !name.empty() && name.size() <= kLongestName && !holds_any_of(name, forbidden) &&
         std::ranges::none_of(name, [](unsigned char c) { return c < ' ' && c != '\t'; });
}

bool is_literal(std::string_view word) {
  constexpr std::array<std::string_view, 6> kWords{"true", "false", "null",
                                                   "inf",  "nan",   "inf_neg"};
  return std::ranges::count(kWords, word) > 0;
}

// Whether a header cannot be a one-item JSON list, either valid or mistyped, such as [tru].
bool is_unlike_json(std::string_view header) {
  constexpr std::array<std::string_view, 6> kWords{"true", "false", "null",
                                                   "inf",  "nan",   "infinity"};
  const std::string name = lowercase(trimmed(header));
  return !name.empty() && is_letter(name[0]) && !holds_any_of(name, ",[]") && !is_literal(name) &&
         std::ranges::none_of(kWords, [&](std::string_view word) {
           return name == word || (word.size() > 3 && edit_distance(name, word) <= 2);
         });
}

// A constructor, a StringName, or the first line of a dictionary.
bool is_godot_value(std::string_view value) {
  constexpr std::array<std::string_view, 11> kTypes{"Vector", "Color",       "Rect2",  "Transform",
                                                    "Pool",   "Packed",      "Array[", "NodePath",
                                                    "Object", "Dictionary[", "Quat"};
  return value.starts_with("&\"") || value == "{" || value == "[{" || value == "[ {" ||
         (value.find('(') != std::string_view::npos &&
          std::ranges::any_of(kTypes,
                              [&](std::string_view type) { return value.starts_with(type); }));
}

class Survey {
 public:
  // Returns false once the text is known to be neither INI nor Godot's.
  bool add(std::string_view line) {
    if (line.empty()) {
      follows_blank_ = true;
      return true;
    }
    if (!is_in_string_ && (line[0] == ';' || line[0] == '#')) {
      return true;
    }
    ends_oddly_ = false;
    if (line[0] == '[' && line.back() == ']' &&
        is_plain_name(line.substr(1, line.size() - 2), "\"{}")) {
      ++headers_;
      follows_blank_ = false;
      has_word_header_ = has_word_header_ || is_unlike_json(line.substr(1, line.size() - 2));
    } else if (!add_key(line)) {
      others_ += is_in_string_ && headers_ > 0 && keys_ > 0 ? 0U : 1U;
      ends_oddly_ = true;
      words_ += !is_in_string_ && is_letter(line[0]) ? 1U : 0U;
    }
    for (std::size_t i = 0; i < line.size(); i += line[i] == '\\' ? 2U : 1U) {
      is_in_string_ = is_in_string_ != (line[i] == '"');
    }
    // A list of JSON may look like a header, but no key follows it.
    return keys_ > 0 || (headers_ > 0 && others_ <= 1);
  }

  Flavour verdict() const {
    if (keys_ == 0) {
      return !has_word_header_ ? Flavour::None
             : follows_blank_  ? Flavour::Godot
             : others_ == 0    ? Flavour::Ini
                               : Flavour::None;
    }
    // Damage can turn a few values into bare words, which Godot never writes.
    if ((has_godot_layout_ || godot_values_ > 0) &&
        (words_ < 2 || 3 * words_ < keys_ + godot_values_)) {
      return Flavour::Godot;
    }
    // Truncation leaves one malformed line at the end, which is not counted.
    const std::size_t odd = others_ - (ends_oddly_ && others_ > 0 ? 1 : 0);
    const bool is_ini = headers_ > 0 ? 4 * odd <= keys_ : odd == 0 && has_two_keys_;
    return is_ini ? Flavour::Ini : Flavour::None;
  }

 private:
  bool add_key(std::string_view line) {
    const std::size_t equals = line.substr(0, kLongestName).find('=');
    const std::string_view name = trimmed(line.substr(0, equals));
    const bool is_quoted = name.size() > 2 && name[0] == '"' && name.back() == '"';
    if (equals == std::string_view::npos || name.starts_with('[') ||
        !(is_quoted || is_plain_name(name, headers_ > 0 ? "{}<>\"" : "{}<>\"(),:;?| \t"))) {
      return false;
    }
    const std::string_view value = trimmed(line.substr(equals + 1));
    if (headers_ > 0 && !has_key_in_section_) {
      has_key_in_section_ = true;
      has_godot_layout_ = follows_blank_ && name.size() == equals;
    }
    // The lines of a log repeat their first key, and those of base64 have no value.
    if (!value.empty() && value[0] != '=') {
      first_key_ = first_key_.empty() ? name : first_key_;
      has_two_keys_ = has_two_keys_ || name != first_key_;
    }
    ++keys_;
    if (is_godot_value(value)) {
      ++godot_values_;
    } else if (!is_in_string_ && (value.empty() || is_letter(value[0]) || value[0] == '(')) {
      words_ += is_literal(value) ? 0U : 1U;
    }
    return true;
  }

  std::size_t headers_ = 0;
  std::size_t keys_ = 0;
  std::size_t others_ = 0;
  std::size_t godot_values_ = 0;
  std::size_t words_ = 0;
  std::string_view first_key_;
  bool has_two_keys_ = false;
  bool has_word_header_ = false;
  bool has_key_in_section_ = false;
  bool has_godot_layout_ = false;
  bool follows_blank_ = false;
  bool is_in_string_ = false;
  bool ends_oddly_ = false;
};

}  // namespace

bool is_godot_resource(std::string_view text) {
  const std::string_view start = trimmed(without_bom(text));
  return start.starts_with("[gd_resource") || start.starts_with("[gd_scene");
}

Flavour flavour_of(std::string_view text) {
  if (is_godot_resource(text)) {
    return Flavour::Godot;
  }
  text = without_bom(text);
  const std::string_view head = trimmed(text).substr(0, kLongestName + 2);
  // Most other files are rejected here, before a possibly huge line is searched. A lone header with
  // no line end is more likely a damaged JSON list.
  if (!holds_any_of(head, "=];#") ||
      (text.starts_with('[') && text == head && !holds_any_of(head, "\n")) ||
      holds_any_of(head.substr(0, 1), "{<") || head.starts_with("[{") || head.starts_with("[[") ||
      head.starts_with("[\"")) {
    return Flavour::None;
  }
  Survey survey;
  while (!text.empty()) {
    const std::string_view line = trimmed(take_until(text, '\n'));
    if (!survey.add(line)) {
      return Flavour::None;
    }
  }
  return survey.verdict();
}

}  // namespace save::settings
