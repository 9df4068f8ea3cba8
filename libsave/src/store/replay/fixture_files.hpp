// Opens fixtures and expectations as slots. A backend lists its folder once, to find the logs of
// saves, so all the files of one folder share a backend.
#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "save/store.hpp"

namespace save {

/// For one thread at a time.
class FixtureFiles {
 public:
  explicit FixtureFiles(std::size_t max_size) : max_size_(max_size) {}

  Result<Slot> slot_of(const std::string& fixture);

 private:
  std::size_t max_size_;
  std::string folder_;
  std::shared_ptr<SaveBackend> backend_;
};

}  // namespace save
