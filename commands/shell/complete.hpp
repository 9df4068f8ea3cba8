// The answer to `savetool __complete SHELL LINE [WORD]`, which the scripts in completions/ ask.
#pragma once

#include <string>
#include <string_view>

namespace savetool {

/// The first line is "files", "words" or "unfinished" (add no space). A line for each offer
/// follows, in the shell's own form. `replaced` is the end of `line` that bash will replace with an
/// offer.
std::string complete(std::string_view shell, std::string_view line, std::string_view replaced);

}  // namespace savetool
