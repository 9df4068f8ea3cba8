// The check that ends every write.
#pragma once

#include "base/error.hpp"
#include "os/storage_errors.hpp"
#include "save/backend.hpp"

namespace save {

inline Result<void> check_read_back(const std::string& location,
                                    const Result<std::optional<Bundle>>& stored,
                                    const Bundle& written) {
  if (stored && *stored == written) {
    return {};
  }
  return within(location, not_read_back(stored ? nullptr : &stored.error()));
}

}  // namespace save
