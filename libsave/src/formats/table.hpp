// The tables of wrappers, syntaxes and layouts, and the functions that search them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "formats/format.hpp"
#include "formats/wrappers/layer.hpp"

namespace save {

/// If two rows bid the same, the earlier one wins.
std::span<const Wrapper* const> all_wrappers();
std::span<const SaveLayout* const> all_layouts();

struct KnownFormat {
  const Format* format;
  const Syntax* syntax;
};

/// For each syntax, its layouts and then its own format.
const std::vector<KnownFormat>& all_formats();
/// Null for an unknown id.
const KnownFormat* find_format(std::string_view id);

struct SyntaxBid {
  const Syntax* syntax;
  Confidence confidence;
};

/// Returns the highest bidder. If no syntax bids, it returns the first, whose error then explains
/// why the bytes cannot be read.
SyntaxBid surest_syntax(std::string_view bytes);
/// The syntax of what View::text() returned.
const Syntax& syntax_of_text(std::string_view text);

}  // namespace save
