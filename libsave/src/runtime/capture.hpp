// One capture, in two halves. OwnerSession gathers it on the game's thread. The rest touches no
// owner, and so may run on another.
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

  /// Returns `base`, out of its wrappers, with the parts that can be encoded. Makes a base if there
  /// is none.
  Result<Document> encode(const RootFormat& format, const Project& project, bool pretty);
  /// Takes what encode() gave, perhaps with metadata added, for the capture's root.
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
