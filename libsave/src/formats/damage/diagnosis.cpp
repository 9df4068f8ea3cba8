#include "formats/damage/diagnosis.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/damage/unknown.hpp"
#include "formats/unread.hpp"

namespace save {
namespace {

Error as_cut(Error error, std::size_t stored_size) {
  // MySQL cuts at a character boundary, so the save may be up to three bytes shorter.
  constexpr std::size_t kTextColumn = 65'535;
  if (stored_size <= kTextColumn && stored_size + 4 > kTextColumn) {
    error.message += ", probably by a MySQL TEXT column, which holds 65,535 bytes";
  }
  return hinted(std::move(error), Remedy::Salvage);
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

}  // namespace

Error diagnose_text(const TextGrammar& grammar, std::string_view text, std::size_t stored_size,
                    Error error) {
  if (grammar.parses(text)) {
    return error;  // It comes from the layout, which knows the cause.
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
    const bool is_whole = grammar.parses(text.substr(0, zeros));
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
  if (const std::optional<Tail> tail = grammar.find_tail(text)) {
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
  return grammar.explain == nullptr ? error : grammar.explain(text, std::move(error));
}

Error diagnose(const Envelope& envelope, std::size_t stored_size, Error error) {
  const std::string_view bytes = envelope.content.view();
  if (error.code == ErrorCode::Damaged) {
    if (const UnreadFormat* unread = unread_format(bytes)) {
      error = hinted(fail(ErrorCode::Damaged, "it is {}{}", unread->name, unread->advice),
                     Remedy::DeclareWrappers, std::string(unread->name));
    } else if (const auto look = describe_unknown(bytes, envelope.confidence)) {
      error = *look;
    } else if (envelope.syntax->diagnose != nullptr) {
      error = envelope.syntax->diagnose(bytes, stored_size, std::move(error));
    }
    // A wrong key can look like any kind of damage, and a salvage would then drop intact data.
    if (envelope.declared > 0) {
      error.message += ". Check the project's wrappers and their keys";
      error.hints.clear();
    }
  }
  return envelope.layers.empty() || error.code == ErrorCode::Usage
             ? error
             : within("inside its " + listed(envelope.names()), std::move(error));
}

Error diagnose_wrapper(const Envelope& envelope, std::size_t stored_size) {
  Error error{ErrorCode::Damaged, envelope.damage};
  if (envelope.flaw == UnwrappedLayer::Flaw::Cut) {
    error.position = Position{stored_size, 0, 0};
    return as_cut(std::move(error), stored_size);
  }
  if (envelope.flaw == UnwrappedLayer::Flaw::Mismatch) {
    error.message +=
        ". The save was changed or damaged, or the project's wrappers or keys are wrong";
    return hinted(std::move(error), Remedy::Salvage);
  }
  if (envelope.flaw == UnwrappedLayer::Flaw::More) {
    error.message += ", which may be another document";
    return hinted(std::move(error), Remedy::SalvageFirst);
  }
  error.message += ", like the tail of an older, longer save; repair removes them";
  return error;
}

}  // namespace save
