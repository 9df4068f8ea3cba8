// The counts, filters and names of a diff report.
#include <algorithm>

#include "save/diff.hpp"

namespace save {
namespace {

template <class Predicate>
std::vector<const SaveDiffEntry*> filtered(const std::vector<SaveDiffEntry>& entries,
                                           Predicate wanted) {
  std::vector<const SaveDiffEntry*> found;
  for (const SaveDiffEntry& entry : entries) {
    if (wanted(entry)) {
      found.push_back(&entry);
    }
  }
  return found;
}

}  // namespace

std::string_view to_string(SaveDiffOperation operation) {
  switch (operation) {
    case SaveDiffOperation::Added: return "Added";
    case SaveDiffOperation::Removed: return "Removed";
    case SaveDiffOperation::Modified: return "Modified";
    case SaveDiffOperation::Unchanged: return "Unchanged";
  }
  return {};
}

std::string_view to_string(Noise noise) {
  switch (noise) {
    case Noise::Reorder: return "reorder";
    case Noise::Float: return "float";
    case Noise::Timestamp: return "timestamp";
    case Noise::Spelling: return "spelling";
  }
  return {};
}

bool SaveDiffReport::has_changes() const {
  return outside_count > 0 ||
         entries_by_operation(SaveDiffOperation::Unchanged).size() != entries.size();
}

std::size_t SaveDiffReport::count(SaveDiffOperation operation) const {
  return (operation == SaveDiffOperation::Unchanged ? unlisted_count : 0) +
         static_cast<std::size_t>(std::ranges::count_if(entries, [&](const auto& entry) {
           return entry.section && entry.operation == operation;
         }));
}

std::vector<const SaveDiffEntry*> SaveDiffReport::entries_for_package(
    std::string_view owner) const {
  return filtered(entries,
                  [&](const auto& entry) { return entry.section && entry.owner == owner; });
}

std::vector<const SaveDiffEntry*> SaveDiffReport::entries_by_operation(
    SaveDiffOperation operation) const {
  return filtered(entries, [&](const auto& entry) { return entry.operation == operation; });
}

}  // namespace save
