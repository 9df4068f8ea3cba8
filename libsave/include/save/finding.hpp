// What is wrong or notable in a save is data in a report, not a failure of the call.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/export.hpp"
#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

/// Only an Error makes a save invalid.
enum class Severity : std::uint8_t { Info, Warning, Error };

/// The stable spelling used in reports.
SAVE_API std::string_view to_string(Severity severity);

/// One observation. Its text may quote a save: show it through printable().
struct Finding {
  std::string code{};  ///< Stable; docs/reference/reports.md lists them.
  Severity severity = Severity::Info;
  std::string section{};  ///< Empty for the root.
  std::string path{};
  std::string message{};
  std::optional<Version> saved_version{};
  std::optional<Version> current_version{};
  std::optional<Position> position{};  ///< In the save's own bytes.
  std::vector<Hint> hints{};
};

/// The first finding of severity Error, or null.
SAVE_API const Finding* first_error(std::span<const Finding> findings);

}  // namespace save
