#include "backends/file/slot_leftovers.hpp"

#include <algorithm>
#include <iterator>

namespace save {
namespace {

// The files that a killed write to this slot may have been about to make.
std::vector<std::string> files_to_write(const SlotFiles& files, Bundle bundle) {
  bundle.parts.insert({{Bundle::kMain, Bytes()}, {Bundle::kRetired, Bytes()}});
  std::vector<std::string> paths;
  paths.reserve(bundle.parts.size());
  for (const auto& part : bundle.parts) {
    paths.push_back(files.path_of(part.first));
  }
  return paths;
}

}  // namespace

Result<os::Leftovers*> SlotLeftovers::listing() {
  if (!listing_) {
    SAVE_TRY(found, os::Leftovers::in(folder_));
    listing_ = std::move(found);
  }
  return &*listing_;
}

Result<std::vector<std::string>> SlotLeftovers::of(const SlotFiles& files, const Bundle& bundle) {
  SAVE_TRY(all, listing());
  std::vector<std::string> paths;
  for (const std::string& file : files_to_write(files, bundle)) {
    std::ranges::move(all->of(file), std::back_inserter(paths));
  }
  return paths;
}

void SlotLeftovers::remove_abandoned(const SlotFiles& files, const Bundle& bundle) {
  for (const std::string& file : files_to_write(files, bundle)) {
    if (const Result<std::string> target = os::follow_links(file); target && *target != file) {
      os::Leftovers::remove_abandoned_beside(*target);
    } else if (const Result<os::Leftovers*> all = listing()) {
      (*all)->remove_abandoned(file);
    }
  }
}

}  // namespace save
