// Numbers, booleans, strings and bytes, from their stored form to text and back.
#pragma once

#include <string>
#include <string_view>

#include "formats/syntax/gvas/cursor.hpp"
#include "formats/syntax/gvas/layouts.hpp"
#include "save/result.hpp"

namespace save::gvas {

struct Single {
  Kind kind;
  std::string_view text;  ///< Unescaped. It lies in the save or in the caller's buffer.
};

/// The layouts Raw and Bytes consume the rest of `in`.
Single read_single(Cursor& in, Layout layout, std::string& buffer);

/// Refuses what the layout cannot hold exactly.
Result<void> append_single(std::string& out, Value next, Layout layout);
/// The same for the key of a map, which is a member's name.
Result<void> append_key(std::string& out, std::string_view name, Layout layout);

Error cannot_hold(Layout layout, Value next, std::string_view advice = {});

}  // namespace save::gvas
