// The answer to `savetool __complete SHELL LINE [WORD]`, which the scripts in completions/ ask.
#pragma once

#include <string>
#include <string_view>

namespace savetool {

/// A first line "files", "words" or "unfinished" (add no space), then a line for each offer in the
/// shell's own form. `replaced` is the end of `line` that bash will put an offer in the place of.
std::string complete(std::string_view shell, std::string_view line, std::string_view replaced);

}  // namespace savetool
