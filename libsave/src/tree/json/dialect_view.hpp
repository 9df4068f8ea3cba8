// A save's root in JSON or any of its dialects, each of which is written back as it was.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tree/json/json_reader.hpp"
#include "tree/value/view.hpp"

namespace save {

/// How a serializer needs new text spelled, where its reader would misread JSON's own spelling.
struct JsonSpelling {
  /// Respells the strings in a piece of JSON that does not end inside an escape.
  Result<std::string> (*respell)(std::string_view json);
  /// Whether a new member's name, which is itself JSON, goes without quotes when no neighbour shows
  /// that. `place` is the object that takes it, in the save or in the new value. None if the save
  /// does not show it.
  std::optional<bool> (*is_bare_name)(Value place, std::string_view name);
};

/// Strict JSON with no `spelling` costs no more than read_json_view().
Result<ViewPtr> read_any_json(const Bytes& text, Conventions conventions = {},
                              const SectionFinder& find_section = {},
                              const JsonSpelling* spelling = nullptr);

}  // namespace save
