#include "commands.hpp"
#include "render/diff_text.hpp"
#include "render/json.hpp"

namespace savetool {
namespace {

save::Result<save::DiffOptions> rules_of(const DiffOptions& options) {
  save::DiffOptions rules = options.rules;
  for (const std::string& key : options.keys) {
    const std::size_t equals = key.rfind('=');
    if (equals == std::string::npos || key.ends_with('=') || key.ends_with(']')) {
      return save::Error{save::ErrorCode::Usage,
                         "--key takes PATH=MEMBER, as in items=instanceId, and not " + key};
    }
    rules.keys.push_back({key.substr(0, equals), key.substr(equals + 1)});
  }
  return rules;
}

}  // namespace

Outcome run_diff(Context& context, const DiffOptions& options) {
  SAVE_TRY(rules, rules_of(options));
  if (options.before == "-" && options.after == "-") {
    return save::Error{save::ErrorCode::Usage, "only one side can come from standard input"};
  }
  SAVE_TRY(before, context.load(options.before));
  const save::Result<save::Document> after = context.load(options.after);
  if (!after) {
    return context.fail(options.after, after.error());
  }
  SAVE_TRY(report, save::diff(before, *after, context.project(), rules));
  context.report([&] { return diff_json(before.name(), after->name(), report); });
  context.announce("", report.findings);
  if (!context.options().json && !context.options().quiet) {
    const DiffStyle style{.list_noise = options.all, .full_values = options.all};
    print_changes(context.out(), report, style);
    print_diff_summary(context.out(), report, style);
  }
  return report.has_changes() ? Exit::No : Exit::Done;
}

}  // namespace savetool
