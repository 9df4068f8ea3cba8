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

/// For a text that was made from another: the place in that one, for an offset in this.
using Locator = std::function<Position(std::size_t)>;

/// An error has a position, and its message starts with the line and column.
Result<Tree> read_json(Bytes text, const SectionFinder& find_section = {},
                       std::size_t max_nesting = kMaxNesting, const Locator& locate = {});

}  // namespace save
