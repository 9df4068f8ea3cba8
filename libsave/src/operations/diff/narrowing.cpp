#include "operations/diff/narrowing.hpp"

#include <algorithm>

#include "tree/compare/change_collector.hpp"

namespace save {
namespace {

bool takes_everything(std::span<const Path> only) {
  return only.empty() ||
         std::ranges::any_of(only, [](const Path& path) { return DiffPosition().is_within(path); });
}

}  // namespace

bool section_holds_any(const Model& model, std::size_t section, std::span<const Path> only) {
  if (takes_everything(only)) {
    return true;
  }
  const Result<ViewPtr> payload = model.payload(section);
  if (!payload) {
    // No path can match in a file of unknown format, such as a picture. Any path might match in a
    // damaged payload.
    return payload.error().code != ErrorCode::Unavailable;
  }
  NestedJson nested;
  return std::ranges::any_of(
      only, [&](const Path& path) { return holds_path(nested, (*payload)->root(), path); });
}

void add_narrowed(SaveDiffReport& report, SaveDiffEntry entry, std::size_t outside,
                  std::span<const Path> only) {
  if (!takes_everything(only)) {
    const std::size_t pathless = std::erase_if(entry.changes, [](const Change& change) {
      return change.path.empty() && !change.old_value && !change.new_value;
    });
    const bool differs = outside > 0 || entry.operation != SaveDiffOperation::Unchanged;
    report.outside_count += pathless;
    if (differs && entry.changes.empty()) {
      // If no change was counted, only the version differed, and that counts as one.
      report.outside_count += outside + pathless == 0 ? 1U : 0U;
      return;
    }
  }
  report.entries.push_back(std::move(entry));
}

}  // namespace save
