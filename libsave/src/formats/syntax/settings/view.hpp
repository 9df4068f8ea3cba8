// The view and the model of a text of sections and keys.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "formats/format.hpp"
#include "formats/syntax/settings/detection.hpp"
#include "formats/syntax/settings/writer.hpp"

namespace save::settings {

/// What INI and Godot's text do differently.
struct Grammar {
  Flavour flavour;
  Result<Outline> (*read)(const Bytes& text);
  std::unique_ptr<Speller> (*speller)(const Outline& outline);
  /// What the game would not load. It may be null.
  std::vector<Finding> (*check)(const Outline& outline) = nullptr;
  /// Returns a function that replaces the ids in a label, so that labels can be compared. It may be
  /// null.
  std::function<std::string(std::string_view)> (*label_reader)(const Outline& outline) = nullptr;
};

Result<ViewPtr> parse(const Grammar& grammar, const Bytes& text);

/// Serves as Syntax::bid.
template <const Grammar& kWhich>
Confidence bid_for(std::string_view bytes) {
  return flavour_of(bytes) == kWhich.flavour ? Confidence::Likely : Confidence::No;
}

/// Serves as Syntax::parse.
template <const Grammar& kWhich>
Result<ViewPtr> parse_with(const Bytes& bytes, const SectionFinder& /*find_section*/) {
  return parse(kWhich, bytes);
}
/// For Format::read, in a syntax whose views come from parse().
Result<ModelPtr> read(const SaveInput& input);
std::vector<Finding> check_encoding(std::string_view text, std::span<const std::string> wrappers);

}  // namespace save::settings
