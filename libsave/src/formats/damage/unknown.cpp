#include "formats/damage/unknown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/content.hpp"
#include "formats/table.hpp"
#include "tree/json/json_tokens.hpp"

namespace save {
namespace {

constexpr std::size_t kJudgedStart = 4096;

// Some of these signatures are short enough to occur by chance, so they are only used to describe a
// file that no reader or wrapper accepted.
constexpr std::array<std::pair<std::string_view, std::string_view>, 13> kFamiliarStarts{{
    {"\x04\x08", "Ruby's Marshal, which RPG Maker XP and VX use"},
    {"\x80\x02", "a Python pickle"},
    {"\x80\x04\x95", "a Python pickle"},
    {"\x80\x05\x95", "a Python pickle"},
    {std::string_view("\x0A\0\0", 3), "Minecraft's NBT"},
    {"\xAC\xED", "Java's serialization"},
    {"\xFD"
     "7zXZ",
     "xz, which you can unpack first"},
    {"BZh", "bzip2, which you can unpack first"},
    {"\x89PNG", "a PNG picture"},
    {"\xFF\xD8\xFF", "a JPEG picture"},
    {"return {", "a Lua table"},
    {"%YAML", "YAML"},
    {"---", "YAML"},
}};

// A save whose start was lost or zeroed, or that has conflict markers, still ends as its format
// does.
bool is_damaged_text(std::string_view bytes) {
  const std::string_view written = bytes.substr(0, zero_tail(bytes));
  const std::string_view text = trimmed(without_bom(written));
  const bool closes = text.ends_with('}') || text.ends_with('>');
  return text.empty() || text.starts_with("{\"") || text.starts_with("<?") ||
         text.starts_with("<<<<<<<") ||
         (written.size() < bytes.size() &&
          bid_on_brackets(written, "{[<") >= Confidence::Possible) ||
         (closes && (text.starts_with(std::string(16, '\0')) || text.starts_with("//") ||
                     text.starts_with("/*")));
}

// A log starts with a bracket too, as in "[INFO] Loaded" or "[12:00:01] Loaded".
bool starts_like_log(std::string_view bytes) {
  const std::string_view line = without_bom(bytes).substr(0, 80);
  const std::size_t close = line.find("] ");
  return line.starts_with('[') && close != std::string_view::npos && close > 3 &&
         !holds_any_of(line.substr(1, close), "[{\"") &&
         (is_letter(line[1]) || holds_any_of(line.substr(0, close), ":"));
}

// Returns the name of a format or wrapper that clearly starts at `rest`, or an empty string. With
// `tries_whole`, the syntaxes see all of `rest` and not only its first bytes.
std::string_view known_start(std::string_view rest, bool tries_whole) {
  constexpr std::size_t kLongestHeader = 64;
  for (const Wrapper* wrapper : all_wrappers()) {
    if (wrapper->has_magic_of(rest)) {
      return wrapper->id;
    }
  }
  const auto [syntax, confidence] =
      surest_syntax(tries_whole ? rest : rest.substr(0, kLongestHeader));
  const std::string_view head = rest.substr(0, kLongestHeader);
  const Token name = next_token(head, 1);
  const bool is_document =
      rest.starts_with("<?xml") || (rest.starts_with('{') && name.type == Token::Type::String &&
                                    next_token(head, name.end()).is(':'));
  return is_document || confidence == Confidence::Certain ||
                 (tries_whole && confidence == Confidence::Complete)
             ? syntax->format.id
             : "";
}

Error unrecognised(const std::string& look, std::string_view name = {}) {
  return hinted({ErrorCode::Damaged, "its format is not recognised. " + look},
                Remedy::DeclareWrappers, std::string(name));
}

Error error_by_look(std::string_view bytes) {
  constexpr std::size_t kLongestShortHeader = 8;
  constexpr std::size_t kShown = 12;
  for (const auto& [start, name] : kFamiliarStarts) {
    if (without_bom(bytes).starts_with(start)) {
      return unrecognised(fmt::format("It starts like {}", name), name);
    }
  }
  for (std::size_t at = 1; at < std::min(bytes.size(), kJudgedStart); ++at) {
    if (const std::string_view name = known_start(bytes.substr(at), at <= kLongestShortHeader);
        !name.empty()) {
      return hinted(unrecognised(fmt::format("It seems to contain {} data after a header of {}",
                                             name, counted(at, "byte")),
                                 name),
                    Remedy::DeclareHeader, std::to_string(at));
    }
  }
  if (is_text(bytes)) {
    const std::string_view text = trimmed(without_bom(bytes));
    return unrecognised("It is text that starts with " +
                        quote(shortened(text.substr(0, text.find_first_of("\r\n")), 2 * kShown)));
  }
  return unrecognised(fmt::format("It {}, and starts with the bytes {}",
                                  bytes.size() > 4 * kShown && looks_random(bytes)
                                      ? "looks encrypted or compressed"
                                      : "is binary data",
                                  to_hex(bytes.substr(0, kShown))));
}

}  // namespace

bool looks_random(std::string_view bytes) {
  bytes = bytes.substr(0, std::min(zero_tail(bytes), kJudgedStart));
  std::array<std::size_t, 256> counts{};
  for (const char byte : bytes) {
    ++counts.at(static_cast<unsigned char>(byte));
  }
  // Random bytes exceed this limit less than once in a hundred million files.
  const double mean = static_cast<double>(bytes.size()) / 256;
  return static_cast<double>(std::ranges::max(counts)) <= mean + 7 * std::sqrt(mean) + 7;
}

std::optional<Error> describe_unknown(std::string_view bytes, Confidence confidence) {
  const Confidence by_chance = starts_like_log(bytes) ? Confidence::Possible : Confidence::Weak;
  if (confidence > by_chance || is_damaged_text(bytes)) {
    return std::nullopt;
  }
  return error_by_look(bytes);
}

}  // namespace save
