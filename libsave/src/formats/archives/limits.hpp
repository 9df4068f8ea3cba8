// How many entries an archive or a tree may have.
#pragma once

#include <cstddef>

#include "base/error.hpp"

namespace save {

class EntryCounter {
 public:
  Result<void> add(bool is_folder) {
    constexpr std::size_t kMostFiles = 100'000;
    constexpr std::size_t kMostFolders = 500'000;
    if (is_folder ? ++folders_ > kMostFolders : ++files_ > kMostFiles) {
      return fail(ErrorCode::Limit, "it has more than the limit of {}",
                  is_folder ? "500,000 folders" : "100,000 files");
    }
    return {};
  }

 private:
  std::size_t files_ = 0;
  std::size_t folders_ = 0;
};

}  // namespace save
