#include "operations/diff/options.hpp"

#include <string>

#include "base/error.hpp"

namespace save {

Result<DiffRules> rules_from(const DiffOptions& options) {
  DiffRules rules;
  for (const DiffOptions::Key& key : options.keys) {
    SAVE_TRY(path, parse_path(key.path));
    if (key.members.empty()) {
      return fail(ErrorCode::Usage, "the key of {} has no member", describe(path));
    }
    rules.keys.push_back({path, key.members});
  }
  for (const std::string& text : options.unordered) {
    SAVE_TRY(path, parse_path(text));
    rules.unordered.push_back(path);
  }
  for (const std::string& text : options.ignore) {
    if (text.empty()) {
      return fail(ErrorCode::Usage, "the path to ignore is empty; ** ignores everything");
    }
    SAVE_TRY(path, parse_path(text));
    rules.ignore.push_back(path);
  }
  for (const std::string& text : options.only) {
    SAVE_TRY(path, parse_path(text));
    rules.only.push_back(path);
  }
  for (const DiffOptions::Tolerance& tolerance : options.tolerances) {
    SAVE_TRY(path, parse_path(tolerance.path));
    const auto amount = Decimal::parse(fmt::format("{}", tolerance.amount));
    if (!amount || amount->negative) {
      return fail(ErrorCode::Usage, "a tolerance must be a number that is not negative");
    }
    rules.tolerances.push_back({path, *amount});
  }
  return rules;
}

}  // namespace save
