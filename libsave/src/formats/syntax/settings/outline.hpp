// A text of [section] and key=value lines as a tree, with the place of each value in the text.
// INI and Godot's text formats share it, and differ in how they spell a value.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tree/value/builder.hpp"

namespace save::settings {

/// How a value holds its children.
enum class Form : std::uint8_t {
  Single,
  Root,      ///< Lines, and then sections.
  Section,   ///< A header and lines.
  Sections,  ///< A list of sections that have one tag.
  Commas,    ///< Any number of children, with commas between them.
  Fixed,     ///< Children whose values can change, but that cannot be added, removed or renamed.
};

/// Offsets into the text. A section whose header holds only its name begins at the header's `]`.
struct Place {
  Form form = Form::Single;
  bool is_in_header = false;
  std::size_t entry = 0;  ///< Where its name or header starts, or else `begin`.
  std::size_t name_begin = 0;
  std::size_t name_end = 0;
  std::size_t begin = 0;
  std::size_t inner = 0;  ///< After the opening bracket, or at the `]` of a header.
  std::size_t end = 0;
  std::string_view label{};  ///< The type that a list or an object states, such as Vector2.
};

struct Outline {
  const Place& operator[](Value value) const { return places[value.id()]; }
  std::string_view text() const { return tree.stored.view(); }
  std::string_view text(std::size_t begin, std::size_t end) const {
    return text().substr(begin, end - begin);
  }

  Tree tree;
  std::vector<Place> places;
};

class OutlineBuilder {
 public:
  OutlineBuilder(const ValueRules& rules, Conventions conventions, const Bytes& text)
      : tree_(rules, conventions, text) {}

  /// `at` gives the entry and the span of the name.
  void name(std::string_view text, std::uint8_t type, const Place& at);
  void scalar(std::string_view json, std::uint8_t type, std::size_t begin, std::size_t end);
  void open(Kind kind, Form form, std::size_t begin, std::size_t inner,
            std::string_view label = {});
  void close(std::size_t end);

  std::size_t depth() const { return open_.size(); }
  Result<Outline> finish();

 private:
  Place& add(std::size_t begin);

  TreeBuilder tree_;
  std::vector<Place> places_;
  std::vector<std::size_t> open_;
  bool is_named_ = false;  // The last place waits for its value.
};

/// Where the line after the one at `at` starts, or the size of the text.
std::size_t next_line(std::string_view text, std::size_t at);
Error too_deep(std::string_view text, std::size_t at);

}  // namespace save::settings
