// Handles the ids of a resource's sections, which Godot reassigns on saving, and the references to
// them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/settings/outline.hpp"
#include "save/finding.hpp"

namespace save::godot_text {

extern const Convention kResourceIds;

/// An error for each id that is used twice, and each reference with no such section before it.
std::vector<Finding> check_references(const settings::Outline& outline);
/// Returns a function that replaces the id in a label such as Array[ExtResource("1_a")] with the
/// script's path.
std::function<std::string(std::string_view)> label_reader(const settings::Outline& outline);

}  // namespace save::godot_text
