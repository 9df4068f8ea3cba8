// Shortcuts through long runs of ordinary text, by AVX2 or NEON where the processor has it.
//
// Each function skips a prefix that it is sure of, which may be empty, and the caller's own loop
// handles what comes next. That loop is therefore the whole scalar path, which SAVETOOL_VECTORS=off
// forces.
#pragma once

#include <cstddef>
#include <string_view>

namespace save {

/// A prefix of the text inside a JSON string. The text must not start within an escape.
struct StringRun {
  /// In bytes. The run has no closing quote or control character, and no escape but \", \\ and \n.
  std::size_t size = 0;
  std::size_t text_size = 0;  ///< The size once it is unescaped.
};

/// `most_text` bounds the run's text_size.
StringRun string_run(std::string_view rest, std::size_t most_text = std::string_view::npos);
/// Also writes the run's text. It may overwrite any of the first rest.size() bytes of `out`.
StringRun unescape_run(std::string_view rest, char* out);

/// How many bytes at the start are ASCII, and do not start a "\u".
std::size_t plain_run(std::string_view rest);

/// How many bytes at the start are ASCII from the space up, and none of `stops`.
std::size_t text_run(std::string_view rest, std::string_view stops);

/// How many bytes at the start do not start an occurrence of `wanted`.
std::size_t run_without(std::string_view rest, std::string_view wanted);

/// A run of JSON integers. Each is followed by a comma, and may be preceded by one space.
struct IntegerRun {
  std::size_t size = 0;
  std::size_t count = 0;
};

IntegerRun integer_run(std::string_view rest);

}  // namespace save
