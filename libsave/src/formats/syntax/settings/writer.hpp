// Turns edits of an outline into splices. It lays out lines, sections and commas, and each syntax
// supplies a Speller for names and values.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/settings/outline.hpp"
#include "tree/value/view.hpp"

namespace save::settings {

/// Each function refuses what its syntax cannot hold.
class Speller {
 public:
  Speller() = default;
  Speller(const Speller&) = delete;
  Speller& operator=(const Speller&) = delete;
  virtual ~Speller() = default;

  /// The JSON value `next` in the type and style of `old`, which is a child of `parent`.
  virtual Result<std::string> replacement(Value next, Value old, Value parent) const = 0;
  /// Spells a new child of `parent`, which is an empty Value inside a new section. `stored` is the
  /// child's text if it comes from the same save. `neighbour`, if set, is a value whose style it
  /// may follow.
  virtual Result<std::string> new_child(Value next, std::string_view stored, Value parent,
                                        Value neighbour) const = 0;
  /// A member's name. `like` is the member itself, a neighbour, or nothing.
  virtual Result<std::string> name(std::string_view text, Value parent, Value like) const = 0;

  std::string_view newline = "\n";
  std::string_view equals = "=";  ///< After the key of a line.
  std::string_view colon = "=";   ///< After a name between brackets.
  std::string_view comma = ",";
  bool has_blank_after_header = false;
  bool has_blank_before_header = true;
  /// Headers hold a tag and attributes, which are the members whose names start with @.
  bool has_tags = false;
};

/// As View::splices().
Result<std::vector<Splice>> text_splices(const Outline& outline, std::span<const Edit> edits,
                                         const Speller& speller);

}  // namespace save::settings
