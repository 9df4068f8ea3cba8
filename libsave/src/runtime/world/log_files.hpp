// The files of a world that is being logged.
//
// A segment gets its name only once it is complete and synced. A merge replaces the checkpoint
// before it deletes anything, and a merged segment that a crash leaves behind has no effect.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "os/descriptor.hpp"
#include "os/durable.hpp"
#include "runtime/world/world_log.hpp"

namespace save::wyrd {

class LogFiles final : public WorldLog {
 public:
  /// `checkpoint` is the digest of what has just been written to `path`.
  LogFiles(std::string path, std::string checkpoint);

  /// It also deletes the files that a killed run left.
  Result<void> claim() override;
  Result<void> add_segment(std::int32_t start, std::string_view bytes) override;
  Result<void> merge_segments(std::span<const std::int32_t> starts) override;
  std::string checkpoint_digest() const override { return digest_; }

 private:
  std::string segment_path(std::int32_t start) const;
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
