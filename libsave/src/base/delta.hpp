// Keeps a text as its difference from a similar one.
#pragma once

#include <string>
#include <string_view>

namespace save {

std::string delta_from(std::string_view base, std::string_view text);
/// Rebuilds the text. `delta` must come from delta_from() with the same base.
std::string with_delta(std::string_view base, std::string_view delta);

}  // namespace save
