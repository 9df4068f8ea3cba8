#include "base/error.hpp"

#include <algorithm>

namespace save {

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::Usage: return "usage";
    case ErrorCode::NotFound: return "not-found";
    case ErrorCode::Unavailable: return "unavailable";
    case ErrorCode::Io: return "io";
    case ErrorCode::Damaged: return "damaged";
    case ErrorCode::Limit: return "limit";
    case ErrorCode::Project: return "project";
    case ErrorCode::Ambiguous: return "ambiguous";
    case ErrorCode::Conflict: return "conflict";
    case ErrorCode::Refused: return "refused";
    case ErrorCode::Interrupted: return "interrupted";
  }
  return {};
}

std::string_view to_string(Severity severity) {
  switch (severity) {
    case Severity::Info: return "info";
    case Severity::Warning: return "warning";
    case Severity::Error: return "error";
  }
  return {};
}

const Finding* first_error(std::span<const Finding> findings) {
  const auto found = std::ranges::find(findings, Severity::Error, &Finding::severity);
  return found == findings.end() ? nullptr : &*found;
}

Error within(std::string_view context, Error error) {
  error.message = fmt::format("{}: {}", context, error.message);
  return error;
}

Error hinted(Error error, Remedy remedy, std::string argument) {
  error.hints.push_back({remedy, std::move(argument)});
  return error;
}

Error too_large(std::size_t max_size) {
  return hinted(fail(ErrorCode::Limit, "larger than the limit of {} bytes", max_size),
                Remedy::RaiseMaxSize);
}

Finding to_finding(std::string code, Severity severity, std::string section, const Error& error) {
  return {.code = std::move(code),
          .severity = severity,
          .section = std::move(section),
          .message = error.message,
          .position = error.position,
          .hints = error.hints};
}

}  // namespace save
