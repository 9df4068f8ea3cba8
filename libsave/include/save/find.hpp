// Looks for a text among the values and names of a save.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "save/document.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/project.hpp"
#include "save/result.hpp"

namespace save {

struct FindOptions {
  std::optional<std::string> section{};  ///< Only this payload; "root" is all outside payloads.
  bool ignore_case = false;              ///< Of the letters A to Z.
};

/// One place that holds the text.
struct Occurrence {
  Address address;                    ///< As Document::get() takes it.
  std::optional<std::string> json{};  ///< None for an object or a list.
  bool in_name = false;               ///< The text is in the member's name or the section's id.
  bool in_value = false;
};

struct FindReport {
  std::vector<Occurrence> found;  ///< In the order of the save.
  std::vector<Finding> findings;  ///< One for each payload that could only be searched as bytes.
};

/// Each single value whose text or digits hold `text`, and each member whose name does, also inside
/// strings that hold JSON. `project` supplies the keys by which paths name items.
SAVE_API Result<FindReport> find_value(const Document& document, const std::string& text,
                                       const Project& project = {},
                                       const FindOptions& options = {});

}  // namespace save
