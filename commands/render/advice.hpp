// The library's hints in savetool's words, which name its commands, flags and variables.
#pragma once

#include <span>
#include <string>

#include "save/reports.hpp"
#include "save/result.hpp"

namespace savetool {

/// `message`, followed by the advice for each hint.
std::string with_advice(std::string message, std::span<const save::Hint> hints);
std::string with_advice(const save::Error& error);
/// `error` with its advice and then `ending` in its message, and no hints left.
save::Error followed_by(save::Error error, const std::string& ending);

/// Writes the JSON reports, with the same advice in their messages.
save::JsonReports json_reports();

}  // namespace savetool
