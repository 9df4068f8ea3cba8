// What a text syntax supplies, so that shared code can diagnose and repair its damaged saves.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/format.hpp"

namespace save {

/// Bytes that follow a complete document.
struct Tail {
  std::size_t begin;
  /// The reason why these bytes may be real data. Empty if they can only be the end of an older,
  /// longer save.
  std::string_view doubt{};
};

/// A container that is still open where a text is cut short.
struct OpenContainer {
  /// Counts a child that is complete and ends at `end`.
  void add_child(std::size_t end) {
    children_end = end;
    ++children;
  }

  std::string name;
  std::string closer;
  bool is_list = false;
  std::size_t children_end = 0;
  std::size_t children = 0;
};

struct TextGrammar {
  bool (*parses)(std::string_view text);
  /// None unless a complete document is followed by more than white space.
  std::optional<Tail> (*find_tail)(std::string_view text);
  /// Lists the containers that are still open at the end of the text, the outermost first.
  std::vector<OpenContainer> (*open_containers)(std::string_view text);
  /// Adds a syntax-specific cause to the parser's error.
  Error (*explain)(std::string_view text, Error error) = nullptr;
  /// Makes the lossless fixes that only this syntax has.
  std::string (*fix)(std::string_view text, RepairNotes& notes) = nullptr;
};

}  // namespace save
