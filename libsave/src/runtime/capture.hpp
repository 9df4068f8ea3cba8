// A capture is the owners' state on its way into a save. OwnerSession gathers it on the game's
// thread. encode() and finish() call no owner, so they may run on another thread.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/roots/root.hpp"
#include "save/save_system.hpp"

namespace save {

Finding capture_failure(const std::string& id, const Error& why);

struct Capture {
  struct Part {
    std::string id;
    std::int32_t version = 0;
    PackageOwner::Encoder encode{};  ///< Empty if the owner gave nothing.
    std::optional<CapturedSection> original{};
    std::vector<Finding> findings{};
  };

  /// Returns `base` without its wrappers, updated with each part that could be encoded. If `base`
  /// is empty, it is first set to a new root.
  Result<Document> encode(const RootFormat& format, const Project& project, bool pretty);
  /// Wraps `plain` and stores it in `root`. `plain` is the result of encode(), perhaps with
  /// metadata added.
  Result<CaptureReport> finish(const Document& plain, const SaveBackendSettings& settings);

  std::optional<Document> base;
  std::vector<Part> parts;
  std::vector<Finding> losses;  ///< The state that was lost since the last save that was written.
  std::optional<SlotSummary> summary;
  std::vector<Finding> warnings;

  std::set<std::string> encoded;  ///< The ids of the parts that are in the root.
  std::optional<Document> root;
};

}  // namespace save
