// Shortcuts through long runs of ordinary text, by AVX2 or NEON where the processor has it.
//
// Each goes as far as it can be sure of, which may be nowhere, and its caller's own loop deals with
// what comes next. That loop is thus the whole scalar path. SAVETOOL_VECTORS=off forces it.
#pragma once

#include <cstddef>
#include <string_view>

namespace save {

/// Of the text inside a JSON string, from a place that is not within an escape.
struct StringRun {
  std::size_t size = 0;       ///< It has no closing quote, control character or unusual escape.
  std::size_t text_size = 0;  ///< Once unescaped.
};

/// `most_text` bounds the run's text_size.
StringRun string_run(std::string_view rest, std::size_t most_text = std::string_view::npos);
/// Also writes the run's text. It may scribble on any of the first rest.size() bytes of `out`.
StringRun unescape_run(std::string_view rest, char* out);

/// How many bytes at the start are ASCII, and begin no "\u".
std::size_t plain_run(std::string_view rest);

/// How many bytes at the start are ASCII from the space up, and none of `stops`.
std::size_t text_run(std::string_view rest, std::string_view stops);

/// How many bytes at the start begin no occurrence of `wanted`.
std::size_t run_without(std::string_view rest, std::string_view wanted);

/// JSON integers, each with the comma after it, and at most one space before it.
struct IntegerRun {
  std::size_t size = 0;
  std::size_t count = 0;
};

IntegerRun integer_run(std::string_view rest);

}  // namespace save
