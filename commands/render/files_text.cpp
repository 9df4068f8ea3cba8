#include "render/files_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "render/status_text.hpp"
#include "render/values.hpp"

namespace savetool {
namespace {

using FileResults = std::span<const save::PackageSectionRestoreResult>;

Line file_row(const save::Section& file, std::size_t bytes, const FileResults& results) {
  Line row{{file.id},
           {results.empty() ? "" : version_text(results[0].saved_version)},
           {size_text(bytes)}};
  if (!results.empty() && (results[0].saved_version || is_failure(results[0].status))) {
    row.push_back(status_span(results[0].status));
    row.push_back({is_failure(results[0].status) ? "" : results[0].detail, Style::Dim});
  }
  return row;
}

Line folder_row(const std::string& folder, std::size_t files, std::size_t bytes,
                const FileResults& results) {
  Line row{{folder}, {plural(files, "file")}, {size_text(bytes)}};
  const auto failed =
      std::ranges::count_if(results, [](const auto& each) { return is_failure(each.status); });
  const auto older =
      std::ranges::count(results, save::PackageSectionRestoreStatus::RestoredAfterMigration,
                         &save::PackageSectionRestoreResult::status);
  if (failed > 0) {
    row.push_back({fmt::format("{} failed", failed), Style::Bad});
  } else if (older > 0) {
    row.push_back({fmt::format("{} to migrate", older), Style::Changed});
  }
  return row;
}

}  // namespace

void print_files(const Console& out, const save::Document& document,
                 const save::SaveCompatibilityReport& report, bool lists_all) {
  constexpr std::size_t kMostRows = 40;
  const std::span<const save::Section> files = document.sections();
  const bool folds = !lists_all && files.size() > kMostRows;
  std::vector<Line> rows;
  std::size_t next = 0;
  while (next < files.size() && (!folds || rows.size() < kMostRows)) {
    const std::size_t first = next;
    const std::string folder = files[first].id.substr(0, folds ? files[first].id.find('/') + 1 : 0);
    std::size_t bytes = document.payload_size(files[next++]);
    for (; !folder.empty() && next < files.size() && files[next].id.starts_with(folder); ++next) {
      bytes += document.payload_size(files[next]);
    }
    const FileResults results = report.sections.size() == files.size()
                                    ? FileResults(report.sections).subspan(first, next - first)
                                    : FileResults();
    rows.push_back(next - first == 1 ? file_row(files[first], bytes, results)
                                     : folder_row(folder, next - first, bytes, results));
  }
  const bool hides_some = rows.size() < files.size();
  out.print_table(std::move(rows));
  if (next < files.size()) {
    out.print("  and " + plural(files.size() - next, "more file"));
  }
  if (hides_some) {
    out.print("  --all lists every file.", Style::Dim);
  }
}

}  // namespace savetool
