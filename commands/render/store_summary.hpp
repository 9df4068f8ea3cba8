// The closing summary of a store: how many slots are at each version, and why some failed.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "render/console.hpp"
#include "save/tools.hpp"

namespace savetool {

/// It keeps a bounded number of distinct versions and causes, whatever the saves hold.
class StoreSummary {
 public:
  /// The distinct versions in one save, each with its owner. The root's owner is "".
  using Versions = std::vector<std::pair<std::string, save::Version>>;

  /// `root` is from a report on the document, and knows where the project keeps the version.
  static Versions versions_of(const save::Document& document,
                              const std::optional<save::PackageSectionRestoreResult>& root = {});
  void add_versions(const Versions& versions);
  void add_failure(const save::Slot& slot, const save::Finding& finding);
  void add_failure(const save::Slot& slot, const save::Error& error);

  void print(const Console& out) const;

 private:
  struct Cause {
    std::size_t count = 0;
    std::string first_slot;
  };

  void add_version(const std::string& owner, const save::Version& version);
  void add_cause(const save::Slot& slot, const std::string& cause);

  std::map<std::string, std::map<save::Version, std::size_t>> versions_;  // The root's under "".
  std::size_t distinct_versions_ = 0;
  bool has_more_versions_ = false;
  std::map<std::string, Cause> causes_;
};

}  // namespace savetool
