#include "project/steps/guard_findings.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/escape.hpp"
#include "base/utf8.hpp"

namespace save {
namespace {

constexpr std::size_t kMostFindings = 20;

template <class Item, class Describe>
std::vector<Finding> first_findings(std::span<const Item> items, std::string_view code,
                                    Severity severity, Describe describe_item) {
  std::vector<Finding> findings;
  for (const Item& item : items.first(std::min(items.size(), kMostFindings))) {
    findings.push_back({std::string(code), severity, {}, item.path, describe_item(item)});
  }
  if (items.size() > kMostFindings) {
    findings.push_back({std::string(code),
                        severity,
                        {},
                        {},
                        fmt::format("and {} more", items.size() - kMostFindings)});
  }
  return findings;
}

std::string and_more(std::size_t count) {
  return count > 1 ? fmt::format(", and {} more", count - 1) : "";
}

const char* verb_of(const Loss& loss) {
  return loss.cause == Loss::Cause::Dropped   ? "lose"
         : loss.cause == Loss::Cause::Rounded ? "round"
                                              : "overwrite";
}

std::string value_of(const Loss& loss, std::size_t most) {
  return shortened(loss.value, most) + (loss.is_name ? " (the member's name is the data)" : "");
}

std::string for_any_item(const std::string& concrete,
                         std::span<const DiffRules::Key> section_keys) {
  Result<Path> path = parse_path(concrete);
  if (!path) {
    return concrete;
  }
  for (PathSegment& segment : *path) {
    // A section has the same id in every save. A wildcard there would lift the guard from the
    // others.
    const bool names_section = std::ranges::any_of(section_keys, [&](const DiffRules::Key& key) {
      return key.members.front() == segment.name;
    });
    if (!segment.names_member() && !names_section) {
      segment = {PathSegment::Type::AnyItem};
    }
  }
  return format_path(*path);
}

std::string violation_text(const Violation& violation) {
  return (violation.value.empty() ? "it" : violation.value) + ' ' + violation.rule +
         violation.detail;
}

}  // namespace

std::vector<Finding> loss_findings(std::span<const Loss> losses) {
  return first_findings(losses, kDataLoss, Severity::Error, [](const Loss& loss) {
    return fmt::format("the step would {} {}", verb_of(loss), value_of(loss, 200));
  });
}

std::vector<std::string> drops_for(std::span<const Loss> losses,
                                   std::span<const DiffRules::Key> section_keys) {
  constexpr std::size_t kMostPatterns = 40;
  std::vector<std::string> patterns;
  for (std::size_t i = 0; i < losses.size() && patterns.size() < kMostPatterns; ++i) {
    if (const std::string pattern = for_any_item(losses[i].path, section_keys);
        std::ranges::count(patterns, pattern) == 0) {
      patterns.push_back(pattern);
    }
  }
  return patterns;
}

std::string first_loss_text(std::span<const Loss> losses) {
  const Loss& first = losses.front();
  return fmt::format("would {} {} = {}{}", verb_of(first),
                     first.path.empty() ? "the top level" : first.path, value_of(first, 60),
                     and_more(losses.size()));
}

std::string loss_summary(std::span<const Loss> losses,
                         std::span<const DiffRules::Key> section_keys) {
  std::string drops;
  for (const std::string& pattern : drops_for(losses, section_keys)) {
    drops += (drops.empty() ? "" : ", ") + quote(pattern);
  }
  return fmt::format("it {}; if that is intended, give the step \"drops\": [{}]",
                     first_loss_text(losses), drops);
}

std::vector<Finding> schema_findings(std::span<const Violation> violations, Severity severity) {
  std::vector<Finding> findings =
      first_findings(violations, kSchemaViolation, severity, violation_text);
  for (std::size_t i = 0; i < std::min(violations.size(), kMostFindings); ++i) {
    findings[i].section = violations[i].section;
  }
  return findings;
}

std::string schema_summary(std::span<const Violation> violations, const Version& version) {
  const Violation& first = violations.front();
  return fmt::format("its result does not match the schema of version {}: at {}{}, {}{}",
                     version.text(), first.path.empty() ? "the top level" : first.path,
                     first.section.empty() ? "" : " of " + first.section, violation_text(first),
                     and_more(violations.size()));
}

}  // namespace save
