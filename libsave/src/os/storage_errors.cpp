#include "os/storage_errors.hpp"

#include "base/error.hpp"

namespace save {

Error conflict() {
  return fail(ErrorCode::Conflict,
              "another program changed it after it was read, so it was left alone; run again");
}

Error stale_backup() {
  return fail(ErrorCode::Refused,
              "it has changed since its backup was made, and restoring would undo that change");
}

Error not_read_back(const Error* why) {
  Error error = fail(ErrorCode::Io, "it was written, but {}",
                     why == nullptr ? "reading it back gave other bytes"
                                    : "could not be read back: " + why->message);
  error.storage = StorageState::Unknown;
  if (why != nullptr) {
    error.hints = why->hints;
  }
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

}  // namespace save
