// A command line that is being typed, as words. Nothing in it is expanded or run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace savetool {

struct TypedLine {
  std::vector<std::string> words{
      ""};  ///< Without quotes. The last is being typed, and may be empty.
  char open_quote = 0;
};

TypedLine split_words(std::string_view line);
/// `text` as bash must be given it, after the quote that is open, if any.
std::string quoted_for_bash(std::string_view text, char open_quote);

}  // namespace savetool
