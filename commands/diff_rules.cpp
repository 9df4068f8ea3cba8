#include "diff_rules.hpp"

#include <algorithm>
#include <charconv>

namespace savetool {
namespace {

save::Error wrong_option(std::string message) {
  return {save::ErrorCode::Usage, std::move(message)};
}

save::Result<save::DiffOptions::Key> key_of(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  save::DiffOptions::Key key{text.substr(0, equals), {}};
  for (std::size_t at = equals; at < text.size();) {
    const std::size_t end = std::min(text.find(',', ++at), text.size());
    key.members.push_back(text.substr(at, end - at));
    at = end;
  }
  // In items[id=axe], the equals sign belongs to the path.
  const bool is_in_selector = text.find(']', equals) < text.find('[', equals);
  if (key.members.empty() || std::ranges::count(key.members, "") > 0 || is_in_selector) {
    return wrong_option("--key takes PATH=MEMBER, as in items=instanceId or tiles=x,y, and not " +
                        text);
  }
  return key;
}

save::Result<save::DiffOptions::Tolerance> tolerance_of(const std::string& text) {
  const std::size_t equals = text.rfind('=');
  save::DiffOptions::Tolerance tolerance{equals == std::string::npos ? "" : text.substr(0, equals),
                                         0};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (equals + 1), end, tolerance.amount);
  if (error != std::errc{} || stop != end) {
    return wrong_option("--tolerance takes X or PATH=X, as in **.position=0.01, and not " + text);
  }
  return tolerance;
}

}  // namespace

save::Result<save::DiffOptions> rules_of(const DiffOptions& options) {
  save::DiffOptions rules = options.rules;
  for (const std::string& text : options.keys) {
    SAVE_TRY(key, key_of(text));
    rules.keys.push_back(key);
  }
  for (const std::string& text : options.tolerances) {
    SAVE_TRY(tolerance, tolerance_of(text));
    rules.tolerances.push_back(tolerance);
  }
  // A tolerance for a path takes precedence over one for all paths.
  std::ranges::stable_partition(rules.tolerances,
                                [](const auto& each) { return !each.path.empty(); });
  if (options.stat && options.output->print == nullptr) {
    return wrong_option("--stat works only with text output");
  }
  if (options.output->needs_patch) {
    if (rules.ignore_noise || !rules.ignore.empty() || !rules.sections.empty() ||
        !rules.tolerances.empty() || !rules.unordered.empty() || !rules.only.empty()) {
      return wrong_option(
          "a patch must reproduce the second save exactly, so --format patch cannot be used with "
          "options that ignore differences");
    }
    rules.project_filters = false;
  }
  return rules;
}

}  // namespace savetool
