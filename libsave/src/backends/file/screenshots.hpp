// The screenshot NAME.png that some games keep beside the save NAME.xml.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "save/backend.hpp"

namespace save {

/// The part names that screenshots may have.
const std::vector<std::string>& screenshot_parts();
bool is_screenshot(std::string_view part);
/// The file that holds this screenshot part of the save `file`.
std::string screenshot_path(const std::string& file, std::string_view part);

/// Fails with Refused if `next` has a screenshot but is not a kind of save that has one, since a
/// later read of `file` would not find the image.
Result<void> check_screenshots(const std::string& file, const Bundle& next, const FileJudge& judge);

}  // namespace save
