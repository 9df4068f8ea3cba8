// Paths into a save: reading what users type, and writing what they can type back.
// docs/reference/paths.md has the syntax.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "save/result.hpp"

namespace save {

struct PathSegment {
  enum class Type : std::uint8_t {
    Member,    ///< `name`, `["name"]`, or `name[#1]` where the name is repeated
    Index,     ///< `[2]`
    Selector,  ///< `[name=value]`, or `[name=value,other=value]`
    End,       ///< `[-]`, the place after a list's last item
    Token,     ///< Of a JSON Pointer: a member or an index, as the container decides
    AnyItem,   ///< `[*]`
    AnyChild,  ///< `*`
    AnyDepth,  ///< `**`
  };

  static PathSegment member(std::string_view name, std::optional<std::size_t> occurrence = {}) {
    return {Type::Member, std::string(name), {}, occurrence};
  }
  static PathSegment item(std::size_t index) { return {Type::Index, {}, {}, index}; }
  static PathSegment selector(std::string_view name, std::string value) {
    return {Type::Selector, std::string(name), std::move(value)};
  }

  bool is_wildcard() const { return type >= Type::AnyItem; }
  bool names_member() const { return type == Type::Member || type == Type::Token; }
  bool names_end() const { return type == Type::End || (type == Type::Token && name == "-"); }
  /// The list index that this stands for, if it can stand for one.
  std::optional<std::size_t> index() const;
  friend bool operator==(const PathSegment&, const PathSegment&) = default;

  Type type = Type::Member;
  std::string name{};
  std::string value{};
  std::optional<std::size_t> number{};  ///< An index, or which occurrence of a member, from 0.
  std::vector<std::pair<std::string, std::string>> also{};  ///< A selector's further conditions.
};

using Path = std::vector<PathSegment>;
using PathView = std::span<const PathSegment>;

Path joined(Path path, PathView rest);
bool starts_with(PathView path, PathView prefix);
bool has_segment(PathView path, PathSegment::Type type);

Result<Path> parse_path(std::string_view text);
/// Safe to print, and parse_path() reads it back.
std::string format_path(PathView path);
/// format_path(), or "the top level" for the empty path.
std::string describe(PathView path);

}  // namespace save
