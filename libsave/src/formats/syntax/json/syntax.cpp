#include "formats/syntax/json/syntax.hpp"

#include <array>
#include <utility>

#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"
#include "formats/conventions/table.hpp"
#include "formats/damage/diagnosis.hpp"
#include "formats/damage/encoding.hpp"
#include "formats/damage/text_repair.hpp"
#include "formats/syntax/json/grammar.hpp"
#include "tree/json/dialect_view.hpp"

namespace save {
namespace {

constexpr std::array<std::string_view, 1> kJsonEndings{".json"};

FileTraits json_traits(std::string_view /*file_name*/, std::string_view head) {
  const std::string text = as_utf8(head);
  const std::string_view start = trimmed(without_bom(text));
  // A bracket before a letter starts a section of an INI file, or a line of a log.
  const bool is_list = start.starts_with('[') && (start.size() == 1 || !is_letter(start[1]));
  return {.is_save = start.starts_with('{') || is_list};
}

// Returns 1 if the escape at `at` is a high surrogate, 2 if it is a low one, and otherwise 0.
int half_at(std::string_view text, std::size_t at) {
  const auto code = text.substr(at).starts_with("\\u")
                        ? parse_integer<unsigned>(text.substr(at + 2, 4), 16)
                        : std::nullopt;
  return !code || !is_surrogate(*code) ? 0 : *code < 0xDC00 ? 1 : 2;
}

std::size_t find_lone_surrogate(std::string_view text, std::size_t from) {
  constexpr std::size_t kEscapeSize = 6;
  // JSON inside a string is full of backslashes, so it is faster to search for the u.
  const auto next_u = [&](std::size_t after) {
    return after < text.size() ? text.find('u', after + plain_run(text.substr(after)) + 1)
                               : std::string_view::npos;
  };
  for (std::size_t u = next_u(from); u != std::string_view::npos; u = next_u(u)) {
    if (text[u - 1] != '\\' || half_at(text, u - 1) == 0) {
      continue;
    }
    const std::size_t backslashes = u - 1 - text.find_last_not_of('\\', u - 1);
    if (backslashes % 2 == 0) {
      continue;
    }
    if (half_at(text, u - 1) == 2 || half_at(text, u - 1 + kEscapeSize) != 2) {
      return u - 1;
    }
    u += kEscapeSize;
  }
  return std::string_view::npos;
}

}  // namespace

constexpr Syntax kJsonSyntax{
    .format = {.id = "json", .endings = kJsonEndings, .traits = json_traits, .is_primary = true},
    .bid = [](std::string_view bytes) { return bid_on_brackets(bytes, "{["); },
    .parse =
        [](const Bytes& bytes, const SectionFinder& find_section) {
          return read_any_json(bytes, conventions(), find_section);
        },
    .is_text = true,
    .diagnose =
        [](std::string_view text, std::size_t stored_size, Error error) {
          return diagnose_text(kJsonGrammar, text, stored_size, std::move(error));
        },
    .repair = [](const Bytes& bytes, bool salvage,
                 RepairNotes& notes) { return repair_text(kJsonGrammar, bytes, salvage, notes); },
    .check_encoding =
        [](std::string_view text, std::span<const std::string> /*wrappers*/) {
          return check_characters(text, find_lone_surrogate);
        }};

}  // namespace save
