#include "operations/diff/files.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "operations/diff/storage.hpp"
#include "tree/compare/summary.hpp"

namespace save {
namespace {

// Returns nullopt if the file cannot be read, and also adds a finding if the file is damaged.
Result<std::optional<Document>> readable_file(const FileOf& file, std::vector<Finding>& findings) {
  const Result<Document> document = file.save.file(file.index);
  if (document) {
    return std::optional(*document);
  }
  if (document.error().code == ErrorCode::Limit) {
    return file.save.locate(file.index, document.error());
  }
  if (document.error().code != ErrorCode::Unavailable) {
    findings.push_back(to_finding(std::string(kDamagedPayload), Severity::Warning,
                                  file.save.sections[file.index].id,
                                  within(file.save.name(), document.error())));
  }
  return std::optional<Document>();
}

Change change_of_bytes(std::string_view before, std::string_view after) {
  const auto offset = std::ranges::mismatch(before, after).in1 - before.begin();
  return {.summary = fmt::format("the bytes differ, first at offset {} ({} -> {})", offset,
                                 counted(before.size(), "byte"), counted(after.size(), "byte"))};
}

}  // namespace

Result<void> compare_files(const FileOf& a, const FileOf& b, const ProjectData& project,
                           SaveDiffEntry& entry, std::vector<Finding>& findings,
                           const RootComparer& compare_roots) {
  SAVE_TRY(first, readable_file(a, findings));
  SAVE_TRY(second, readable_file(b, findings));
  if (!first || !second) {
    entry.changes.push_back(
        change_of_bytes(a.save.stored_payload(a.index), b.save.stored_payload(b.index)));
    return {};
  }
  const Model& before = first->model();
  const Model& after = second->model();
  SAVE_CHECK(compare_roots(before.root->root(), after.root->root(),
                           file_rules(project, entry.owner, after)));
  if (before.root_name != after.root_name && !before.root_name.empty() &&
      !after.root_name.empty()) {
    entry.changes.push_back({.summary = fmt::format("the root element was <{}>, and is <{}>",
                                                    before.root_name, after.root_name)});
  }
  for (std::string& sentence : differences_outside_trees(before, after)) {
    entry.changes.push_back({.summary = std::move(sentence)});
  }
  for (Finding& finding : storage_findings(before, after, {})) {
    finding.section = entry.owner;
    findings.push_back(std::move(finding));
  }
  return {};
}

void describe_file(SaveDiffEntry& entry, const FileOf& file) {
  if (entry.old_value.has_value() != entry.new_value.has_value()) {
    const Result<ViewPtr> view = file.save.payload(file.index);
    entry.summary =
        view ? summarize((*view)->root(), {}) : counted(file.save.payload_size(file.index), "byte");
  }
  for (std::optional<Bytes>* value : {&entry.old_value, &entry.new_value}) {
    if (*value && !is_text((*value)->view())) {
      value->reset();
    }
  }
}

}  // namespace save
