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
  /// A label as it is compared, without the ids in it. It may be null.
  std::function<std::string(std::string_view)> (*label_reader)(const Outline& outline) = nullptr;
};

Result<ViewPtr> parse(const Grammar& grammar, const Bytes& text);
/// For Format::read, in a syntax whose views come from parse().
Result<ModelPtr> read(const SaveInput& input);
std::vector<Finding> check_encoding(std::string_view text, std::span<const std::string> wrappers);

}  // namespace save::settings
