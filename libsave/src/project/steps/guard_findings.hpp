// Turns losses and schema violations into messages. Only the first few are listed, and the rest are
// counted.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "project/steps/losses.hpp"
#include "save/finding.hpp"
#include "tree/compare/rules.hpp"
#include "tree/schema/schema.hpp"

namespace save {

inline constexpr std::string_view kDataLoss = "data-loss";
inline constexpr std::string_view kSchemaViolation = "schema-violation";

std::vector<Finding> loss_findings(std::span<const Loss> losses);
/// The `drops` that would allow them, in any save.
std::vector<std::string> drops_for(std::span<const Loss> losses,
                                   std::span<const DiffRules::Key> section_keys);
/// Such as "would lose gold = 5, and 2 more".
std::string first_loss_text(std::span<const Loss> losses);
/// Names the first, and the `drops` that would allow them.
std::string loss_summary(std::span<const Loss> losses,
                         std::span<const DiffRules::Key> section_keys);

std::vector<Finding> schema_findings(std::span<const Violation> violations, Severity severity);
std::string schema_summary(std::span<const Violation> violations, const Version& version);

}  // namespace save
