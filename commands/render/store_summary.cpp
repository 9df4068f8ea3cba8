#include "render/store_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "render/status_text.hpp"

namespace savetool {

void StoreSummary::add_version(const std::string& owner, const save::Version& version) {
  constexpr std::size_t kMostVersions = 200;
  const auto known = versions_.find(owner);
  if (known != versions_.end()) {
    if (const auto counted = known->second.find(version); counted != known->second.end()) {
      ++counted->second;
      return;
    }
  }
  if (distinct_versions_ == kMostVersions) {
    has_more_versions_ = true;
    return;
  }
  ++distinct_versions_;
  versions_[owner][version] = 1;
}

StoreSummary::Versions StoreSummary::versions_of(
    const save::Document& document, const std::optional<save::PackageSectionRestoreResult>& root) {
  Versions versions;
  if (const auto& version = root ? root->saved_version : document.version()) {
    versions.emplace_back("", *version);
  }
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const save::Section& section : document.sections()) {
    if (section.version && seen.emplace(section.owner, section.version->text()).second) {
      versions.emplace_back(section.owner, *section.version);
    }
  }
  return versions;
}

void StoreSummary::add_versions(const Versions& versions) {
  for (const auto& [owner, version] : versions) {
    add_version(owner, version);
  }
}

void StoreSummary::add_cause(const save::Slot& slot, const std::string& cause) {
  constexpr std::size_t kMostCauses = 50;
  Cause& entry =
      causes_[causes_.size() < kMostCauses || causes_.contains(cause) ? cause : "other causes"];
  if (entry.count++ == 0) {
    entry.first_slot = slot.id().name;
  }
}

void StoreSummary::add_failure(const save::Slot& slot, const save::Finding& finding) {
  add_cause(slot, finding.code + (finding.section.empty() ? "" : " in " + finding.section) +
                      (finding.saved_version ? " at " + version_text(finding.saved_version) : ""));
}

void StoreSummary::add_failure(const save::Slot& slot, const save::Error& error) {
  add_failure(slot, error.code == save::ErrorCode::Damaged
                        ? save::report_of_damage(error).findings.front()
                        : save::Finding{.code = std::string(to_string(error.code)),
                                        .section = error.section});
}

void StoreSummary::print(const Console& out) const {
  std::vector<Line> rows;
  for (const auto& [owner, counts] : versions_) {
    std::string text;
    for (const auto& [version, count] : counts) {
      text += fmt::format("{}{} at {}", text.empty() ? "" : ", ", count, version_text(version));
    }
    rows.push_back({{owner.empty() ? "root" : owner}, {text}});
  }
  if (!rows.empty()) {
    out.print(has_more_versions_ ? "The first versions found:" : "Versions found:", Style::Bold);
    out.print_table(std::exchange(rows, {}));
  }
  std::vector<std::pair<std::string, Cause>> causes(causes_.begin(), causes_.end());
  std::ranges::stable_sort(causes, std::greater(),
                           [](const auto& entry) { return entry.second.count; });
  for (const auto& [text, cause] : causes) {
    rows.push_back({{std::to_string(cause.count), Style::Bad},
                    {text},
                    {(cause.count == 1 ? "in " : "first in ") + cause.first_slot, Style::Dim}});
  }
  if (!rows.empty()) {
    out.print("Failures by cause:", Style::Bold);
    out.print_table(std::move(rows));
  }
}

}  // namespace savetool
