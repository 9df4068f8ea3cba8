// The check that ends every write.
#pragma once

#include "core/error.hpp"
#include "save/backend.hpp"

namespace save {

inline Result<void> read_back(SaveBackend& backend, const SlotId& slot, const Bundle& written) {
  const Result<std::optional<Bundle>> stored = backend.read(slot);
  if (stored && *stored == written) {
    return {};
  }
  Error error = fail(ErrorCode::Io, "{}: it was written, but {}", backend.describe(slot),
                     stored ? "reading it back gave other bytes"
                            : "could not be read back: " + stored.error().message);
  error.storage = StorageState::Unknown;
  return error;
}

}  // namespace save
