#include "diff_bytes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "render/console.hpp"
#include "save/detail/files.hpp"

namespace savetool {
namespace {

std::string difference_at(std::size_t offset, std::size_t size_before, std::size_t size_after) {
  return fmt::format("the bytes differ, first at offset {} ({} -> {})", offset,
                     plural(size_before, "byte"), plural(size_after, "byte"));
}

std::size_t common_size(std::string_view a, std::string_view b) {
  return static_cast<std::size_t>(std::ranges::mismatch(a, b).in1 - a.begin());
}

std::vector<save::Change> retired_changes(const save::RetiredList& before,
                                          const save::RetiredList& after) {
  const std::set<std::string> old_ids(before.ids.begin(), before.ids.end());
  const std::set<std::string> new_ids(after.ids.begin(), after.ids.end());
  std::vector<save::Change> changes;
  for (const std::string& id : old_ids) {
    if (!new_ids.contains(id)) {
      changes.push_back({.operation = save::SaveDiffOperation::Removed,
                         .path = id,
                         .summary = "no longer retired"});
    }
  }
  for (const std::string& id : new_ids) {
    if (!old_ids.contains(id)) {
      changes.push_back(
          {.operation = save::SaveDiffOperation::Added, .path = id, .summary = "retired"});
    }
  }
  return changes;
}

// Empty for a regular file, or a link to one.
std::string special_kind_of(const std::string& path) {
  if (save::os::has_type(path, save::os::FileType::Regular)) {
    return {};
  }
  const std::optional<std::string> target = save::os::link_target(path);
  return target                                                    ? "a link to " + *target
         : save::os::has_type(path, save::os::FileType::Directory) ? "a folder"
                                                                   : "a pipe or a device";
}

}  // namespace

std::string byte_difference(std::string_view before, std::string_view after) {
  return before == after ? ""
                         : difference_at(common_size(before, after), before.size(), after.size());
}

void add_companion_change(save::SaveDiffReport& report, const std::string& part,
                          const save::Bundle& before, const save::Bundle& after) {
  const save::Bytes* a = before.find(part);
  const save::Bytes* b = after.find(part);
  if (a == nullptr ? b == nullptr : b != nullptr && *a == *b) {
    return;
  }
  std::vector<save::Change> changes;
  bool by_bytes = true;
  if (part == save::Bundle::kRetired) {
    const save::RetiredList old_list = save::read_retired(before);
    const save::RetiredList new_list = save::read_retired(after);
    changes = retired_changes(old_list, new_list);
    by_bytes = !old_list.findings.empty() || !new_list.findings.empty();
  }
  if (by_bytes) {
    changes.push_back({.operation = a == nullptr   ? save::SaveDiffOperation::Added
                                    : b == nullptr ? save::SaveDiffOperation::Removed
                                                   : save::SaveDiffOperation::Modified,
                       .summary = a == nullptr   ? "only the second save has this file"
                                  : b == nullptr ? "only the first save has this file"
                                                 : byte_difference(a->view(), b->view())});
  }
  if (!changes.empty()) {
    report.entries.push_back({.operation = save::SaveDiffOperation::Modified,
                              .path = "companion:" + part,
                              .section = part,
                              .changes = std::move(changes)});
  }
}

save::Result<std::string> file_difference(const std::string& before, const std::string& after) {
  const std::string old_kind = special_kind_of(before);
  const std::string new_kind = special_kind_of(after);
  if (!old_kind.empty() || !new_kind.empty()) {
    return old_kind == new_kind ? std::string()
                                : (old_kind.empty() ? "a file" : old_kind) + " -> " +
                                      (new_kind.empty() ? "a file" : new_kind);
  }
  constexpr std::size_t kPiece = 65'536;
  for (std::size_t offset = 0;; offset += kPiece) {
    SAVE_TRY(old_piece, save::os::read_head(before, kPiece, offset));
    SAVE_TRY(new_piece, save::os::read_head(after, kPiece, offset));
    if (old_piece != new_piece) {
      return difference_at(offset + common_size(old_piece, new_piece), save::os::file_size(before),
                           save::os::file_size(after));
    }
    if (old_piece.size() < kPiece) {
      return std::string();
    }
  }
}

save::SaveDiffReport report_on_bytes(const std::string& difference, const std::string& why) {
  save::SaveDiffReport report;
  report.entries.push_back({.operation = save::SaveDiffOperation::Modified,
                            .path = "root",
                            .changes = {{.summary = difference}}});
  if (!why.empty()) {
    report.findings.push_back({.code = "compared-as-bytes",
                               .severity = save::Severity::Info,
                               .message = "only its bytes were compared: " + why});
  }
  return report;
}

}  // namespace savetool
