// What the JSON reports are built from.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "save/save.hpp"

namespace savetool {

using Json = nlohmann::ordered_json;

Json text(std::string_view value);
Json text_unless_empty(std::string_view value);
Json text_or_null(const std::optional<std::string>& value);
Json text_or_null(const std::optional<save::Bytes>& value);
Json version_json(const std::optional<save::Version>& version);
void add_position(Json& object, const std::optional<save::Position>& position);
Json finding_json(const save::Finding& finding);
Json change_json(const save::Change& change);
Json diff_object(const save::SaveDiffReport& report);

Json report_for(std::string_view location);
std::string line_of(const Json& report);

template <class Range, class Convert>
Json array_of(const Range& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) {
    array.push_back(convert(item));
  }
  return array;
}

}  // namespace savetool
