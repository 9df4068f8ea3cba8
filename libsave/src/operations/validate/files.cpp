#include "operations/validate/files.hpp"

#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/parallel.hpp"
#include "save/validate.hpp"

namespace save {
namespace {

Result<std::vector<Finding>> findings_of_file(const Model& model, std::size_t index) {
  const Result<Document> file = model.file(index);
  if (file) {
    SAVE_TRY(report, validate(*file, {}));
    return std::move(report.findings);
  }
  switch (file.error().code) {
    case ErrorCode::Limit: return model.locate(index, file.error());
    case ErrorCode::Unavailable: return std::vector<Finding>();
    default:
      return std::vector{
          to_finding(std::string(kDamagedPayload), Severity::Error, {}, file.error())};
  }
}

}  // namespace

Result<void> check_files(const Model& model, std::size_t jobs, std::vector<Finding>& findings) {
  constexpr std::size_t kMostWarnings = 10;
  std::vector<Result<std::vector<Finding>>> all(model.sections.size(), std::vector<Finding>());
  in_parallel(all.size(), model.bytes.size() < kWorthThreads ? 1 : jobs,
              [&](std::size_t i) { all[i] = findings_of_file(model, i); });
  std::set<std::string> known_damaged;
  for (const Finding& finding : findings) {
    if (finding.code == kDamagedPayload) {
      known_damaged.insert(finding.section);
    }
  }
  std::map<std::string, std::size_t> warnings;
  for (std::size_t i = 0; i < all.size(); ++i) {
    SAVE_CHECK(all[i]);
    const std::string& id = model.sections[i].id;
    for (Finding& finding : *all[i]) {
      if (finding.severity == Severity::Info || known_damaged.contains(id) ||
          (finding.severity == Severity::Warning && ++warnings[finding.code] > kMostWarnings)) {
        continue;
      }
      if (!finding.section.empty()) {
        finding.message = fmt::format("in its section {}: {}", finding.section, finding.message);
      }
      finding.section = id;
      findings.push_back(std::move(finding));
    }
  }
  for (const auto& [code, count] : warnings) {
    if (count > kMostWarnings) {
      findings.push_back(
          {code, Severity::Warning, {}, {}, fmt::format("and {} more", count - kMostWarnings)});
    }
  }
  return {};
}

}  // namespace save
