// Reads JSON into a span tree, without recursion.
//
// The grammar is RFC 8259, plus what game engines write: a UTF-8 BOM, and bare NaN, Infinity and
// -Infinity. Repeated names, lone surrogates and bytes that are not UTF-8 are kept as they are.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "save/bytes.hpp"
#include "save/result.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// Given the containers that were open where reading failed, outermost first, returns the id of
/// the section that the place lies in, or nothing.
using SectionFinder = std::function<std::string(std::span<const Value> open)>;

/// For a text that was translated from another, maps an offset in it to a position in the original.
using Locator = std::function<Position(std::size_t)>;

/// An error has a position, and its message starts with the line and column.
Result<Tree> read_json(Bytes text, const SectionFinder& find_section = {},
                       std::size_t max_nesting = kMaxNesting, const Locator& locate = {});

// These three are for a reader that parses some containers itself.

/// Appends the nodes of the one value at `offset`, which lies inside `depth` containers. False if
/// it is not valid JSON.
bool read_json_value(Tree& tree, std::size_t offset, std::size_t depth);
void add_node(Tree& tree, const Node& node);
/// Appends `count` ids that have no nodes until `container`, which gets `flag`, is entered. The
/// text has been read up to `offset`.
void leave_gap(Tree& tree, NodeId container, std::uint8_t flag, NodeId count, std::size_t offset);

}  // namespace save
