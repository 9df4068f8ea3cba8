#include "base/error.hpp"

#include <algorithm>

#include "base/utf8.hpp"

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

Error too_large(std::size_t max_size) {
  return fail(ErrorCode::Limit, "larger than the limit of {} bytes; --max-size raises it",
              max_size);
}

Error conflict() {
  return fail(ErrorCode::Conflict,
              "another program changed it after it was read, so it was left alone; run again");
}

Error not_read_back(const Error* why) {
  Error error = fail(ErrorCode::Io, "it was written, but {}",
                     why == nullptr ? "reading it back gave other bytes"
                                    : "could not be read back: " + why->message);
  error.storage = StorageState::Unknown;
  return error;
}

Result<void> with_storage(const Result<void>& result, StorageState storage) {
  if (result) {
    return {};
  }
  Error error = result.error();
  error.storage = storage;
  return error;
}

Error damage_at(std::string_view text, std::size_t offset, std::string_view problem,
                ErrorCode code) {
  const Position position = position_in(text, offset);
  return {code, fmt::format("{}: {}", to_string(position), problem), {}, position};
}

Error stale_backup() {
  return fail(ErrorCode::Refused,
              "it has changed since savetool wrote it, and restoring would undo that change");
}

Finding to_finding(std::string code, Severity severity, std::string section, const Error& error) {
  return {.code = std::move(code),
          .severity = severity,
          .section = std::move(section),
          .message = error.message,
          .position = error.position};
}

Position Positions::at(std::size_t offset) {
  if (offset < last_.offset) {
    last_ = {};
  }
  std::string_view passed = text_.substr(last_.offset, offset - last_.offset);
  passed = last_.offset == 0 ? without_bom(passed) : passed;
  const auto lines = static_cast<std::size_t>(std::ranges::count(passed, '\n'));
  last_ = {
      offset, last_.line + lines,
      (lines > 0 ? 1 : last_.column) + count_characters(passed.substr(passed.rfind('\n') + 1))};
  return last_;
}

Position position_in(std::string_view text, std::size_t offset) {
  return Positions(text).at(offset);
}

std::string to_string(const Position& position) {
  if (position.line == 0) {
    return fmt::format("offset {}", position.offset);
  }
  return fmt::format("line {}, column {}", position.line, position.column);
}

}  // namespace save
