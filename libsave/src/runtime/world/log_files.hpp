// The files of a world that is being logged. One thread may add segments while another merges.
//
// A segment gets its name only once it is whole and synced. A merge replaces the checkpoint before
// it deletes anything, and a merged segment that a crash leaves behind has no effect.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"
#include "os/durable.hpp"

namespace save::wyrd {

class LogFiles {
 public:
  /// `checkpoint` is the digest of what has just been written to `path`.
  LogFiles(std::string path, std::string checkpoint);

  /// Takes charge of the checkpoint, and deletes the files that a killed run left.
  Result<void> claim();
  Result<void> add_segment(std::int32_t start, std::string_view bytes);
  Result<void> merge_segments(std::span<const std::int32_t> starts);
  /// Do not call it while a merge runs.
  const std::string& checkpoint_digest() const { return digest_; }

 private:
  std::string segment_path(std::int32_t start) const;
  Error replaced() const;
  Result<void> hold();
  Result<void> publish(const std::string& path, std::string_view bytes);

  std::string path_;
  std::string digest_;
  std::mutex naming_;  // It guards the next two members, and the renames that depend on them.
  // The checkpoint is kept open, so that no other file can reuse its inode and be mistaken for it.
  std::unique_ptr<os::Descriptor> held_;
  std::string identity_;
};

}  // namespace save::wyrd
