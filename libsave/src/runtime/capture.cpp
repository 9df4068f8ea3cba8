#include "runtime/capture.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/guarded.hpp"

namespace save {

Finding capture_failure(const std::string& id, const Error& why) {
  return to_finding("capture-failed", Severity::Error, id,
                    within("not saved, and any earlier section is kept", why));
}

Result<Document> Capture::encode(const RootFormat& format, const Project& project, bool pretty) {
  std::vector<CapturedSection> sections;
  RefusedSections refused;
  for (Part& part : parts) {
    if (!part.encode) {
      continue;
    }
    // The encoder is destroyed here, so that freeing its values does not hold up the game either.
    if (Result<std::string> payload = guarded(std::exchange(part.encode, nullptr))) {
      sections.push_back({part.id, part.version, std::move(*payload)});
      encoded.insert(part.id);
      if (part.original) {
        sections.push_back(std::move(*part.original));
      }
    } else {
      refused.emplace(part.id, payload.error());
    }
  }
  SAVE_TRY(start, base ? *base : new_root(format, project, pretty, sections));
  base = start;
  SAVE_TRY(plain, unwrapped_root(start));
  SAVE_TRY(filled, format.with_sections(plain, sections, refused));
  for (Part& part : parts) {
    if (const auto why = refused.find(part.id); why != refused.end()) {
      encoded.erase(part.id);
      part.findings.insert(part.findings.begin(), capture_failure(part.id, why->second));
    }
  }
  return filled;
}

Result<CaptureReport> Capture::finish(const Document& plain, const SaveBackendSettings& settings) {
  SAVE_TRY(wrapped, wrapped_root(plain, *base, settings));
  root = wrapped;
  CaptureReport report{wrapped, {}};
  const auto add = [&](const std::vector<Finding>& findings) {
    report.findings.insert(report.findings.end(), findings.begin(), findings.end());
  };
  for (const Part& part : parts) {
    add(part.findings);
  }
  add(losses);
  add(warnings);
  return report;
}

}  // namespace save
