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
  return within(backend.describe(slot), not_read_back(stored ? nullptr : &stored.error()));
}

}  // namespace save
