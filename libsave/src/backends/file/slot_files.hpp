// Reads the files of one slot, and changes them atomically.
//
// A single file is replaced by a rename. To change several, an intent file first records each
// change: the digest of what the part held, and the bytes it is to hold. While that file exists, a
// read returns the intended state, marked as interrupted, and the next write completes the change.
// If a part holds neither its old nor its new bytes, the game has saved since, and both fail with
// Conflict.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "save/bundle.hpp"
#include "save/result.hpp"

namespace save {

/// Where savetool keeps its own files for this save.
std::string own_folder(const std::string& file);

class SlotFiles {
 public:
  SlotFiles(std::string file, std::size_t max_size);

  std::string path_of(std::string_view part) const;
  /// Adds those of `parts` that exist. For `likely`, see os::read_file().
  Result<void> read_into(Bundle& bundle, const std::vector<std::string>& parts,
                         const Bundle& likely = {}) const;
  /// If a write was interrupted, this changes `bundle` to the state that the write was to leave.
  Result<void> add_intended(Bundle& bundle) const;

  /// The caller must hold the folder's lock for finish_interrupted() and change().
  Result<void> finish_interrupted() const;
  /// `last_check` runs after the temporary file is written, just before the slot starts to change.
  Result<void> change(const Bundle& previous, const Bundle& next,
                      const std::function<Result<void>()>& last_check) const;

 private:
  struct Change {
    std::string part;
    std::string old_digest;  // "-" if the part did not exist.
    std::optional<Bytes> bytes;
  };

  Result<std::vector<Change>> changes_between(const Bundle& previous, const Bundle& next) const;
  Result<std::vector<Change>> read_intent() const;
  Result<void> carry_out(const std::vector<Change>& changes) const;

  std::string file_;
  std::string intent_;
  std::size_t max_size_;
};

}  // namespace save
