#include "formats/damage/diagnosis.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/damage/text_fixes.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/wrappers/layer.hpp"

namespace save {
namespace {

Error as_cut(Error error, std::size_t stored_size) {
  // The column stops at a whole character, which takes up to four bytes.
  constexpr std::size_t kTextColumn = 65'535;
  if (stored_size <= kTextColumn && stored_size + 4 > kTextColumn) {
    error.message += ", probably by a MySQL TEXT column, which holds 65,535 bytes";
  }
  error.message += ". repair --salvage keeps what is whole";
  return error;
}

std::optional<Error> merge_conflict(std::string_view text) {
  const std::string_view body = without_bom(text);
  const std::size_t start = body.starts_with("<<<<<<<") ? 0 : body.find("\n<<<<<<<");
  if (body.find("\n>>>>>>>", body.find("\n=======", start)) == std::string_view::npos) {
    return std::nullopt;
  }
  return damage_at(text, text.find("<<<<<<<", start),
                   "it has an unresolved merge conflict; keep one side, as with git checkout "
                   "--ours or --theirs");
}

Error find_cause(std::string_view text, std::size_t stored_size, Error error) {
  if (const std::string_view foreign = foreign_format(text); !foreign.empty()) {
    return damage_at(text, 0, foreign);
  }
  if (is_url_safe_base64(text)) {
    return damage_at(
        text, 0, "it is URL-safe base64, which is not read; decode it with basenc --base64url -d");
  }
  if (const std::optional<Error> conflict = merge_conflict(text)) {
    return *conflict;
  }
  const std::size_t zeros = zero_tail(text);
  if (zeros == 0 && !text.empty()) {
    return damage_at(text, 0,
                     "every byte is zero, as after a power cut, so it holds nothing to recover");
  }
  if (zeros < text.size() && text.find('\0') == zeros) {
    const bool is_whole = parses(text.substr(0, zeros));
    const std::string tail =
        fmt::format("{} at offset {}", counted(text.size() - zeros, "zero byte"), zeros);
    Error found = damage_at(
        text, zeros,
        is_whole ? "a complete document is followed by " + tail + "; repair removes them"
                 : "cut short, and followed by " + tail + ", as when a write is not flushed");
    found.section = error.section;
    found.message += found.section.empty() ? "" : ", in section " + found.section;
    return is_whole ? found : as_cut(found, 0);
  }
  if (const std::optional<Tail> tail = find_tail(text)) {
    return damage_at(text, tail->begin,
                     fmt::format("a complete document is followed by {} at offset {}, {}",
                                 counted(text.size() - tail->begin, "stray byte"), tail->begin,
                                 tail->doubt.empty()
                                     ? "like the tail of an older, longer save; repair removes them"
                                     : "which may be data: " + std::string(tail->doubt)));
  }
  if (error.position && error.position->offset >= text.size() && !text.empty()) {
    return as_cut(std::move(error), stored_size);
  }
  return is_xml(text) ? error : with_decimal_commas(text, std::move(error));
}

}  // namespace

Error with_decimal_commas(std::string_view json, Error error) {
  constexpr std::size_t kNear = 40;
  const auto [points, are_decimal] = number_commas(json);
  if (!points.empty() && parses(apply_splices(json, points))) {
    const std::size_t comma = points.front().begin;
    const std::size_t begin = json.find_last_of(": \t\r\n", comma) + 1;
    std::string number(
        json.substr(begin, std::min(json.find_first_of(",} \t\r\n", comma + 1) - begin, kNear)));
    const std::string written = number;
    std::ranges::replace(number, ',', '.');
    error.message +=
        are_decimal
            ? fmt::format(
                  ". It has {}, as a German or French locale writes them; repair makes {} of {}",
                  counted(points.size(), "decimal comma"), number, written)
            : fmt::format(
                  ". The comma in {} may be a decimal comma or mark thousands, so repair leaves "
                  "it; correct it in an editor",
                  written);
  }
  return error;
}

Error diagnose(const Envelope& envelope, std::size_t stored_size, Error error) {
  if (error.code == ErrorCode::Damaged) {
    error = find_cause(envelope.text.view(), stored_size, std::move(error));
  }
  return envelope.layers.empty()
             ? error
             : within("inside its " + listed(envelope.names()), std::move(error));
}

Error diagnose_wrapper(const Envelope& envelope, std::size_t stored_size) {
  Error error{ErrorCode::Damaged, envelope.damage};
  if (envelope.flaw == UnwrappedLayer::Flaw::Cut) {
    error.position = Position{stored_size, 0, 0};
    return as_cut(std::move(error), stored_size);
  }
  error.message += envelope.flaw == UnwrappedLayer::Flaw::More
                       ? ", which may be another document; repair --salvage keeps the first"
                       : ", like the tail of an older, longer save; repair removes them";
  return error;
}

}  // namespace save
