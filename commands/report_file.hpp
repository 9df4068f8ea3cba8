// --report FILE. It replaces an earlier report freely, but never a save by accident.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "context.hpp"

namespace savetool {

/// Loads the project, runs `work`, and writes what it reported to `file`, if one is given. A
/// failure of `work` is reported against `location` and goes into the file too, so that no stale
/// report stays behind.
Outcome with_report_file(Context& context, const std::optional<std::string>& file,
                         const std::string& location, const std::function<Outcome()>& work);

}  // namespace savetool
