#include <fmt/format.h>
#include <fmt/ranges.h>

#include <utility>

#include "base/error.hpp"
#include "base/utf16.hpp"
#include "formats/edit_faults.hpp"
#include "operations/access.hpp"
#include "operations/edit/verify.hpp"
#include "project/lua/step.hpp"
#include "project/read_ops.hpp"
#include "project/steps/guard_findings.hpp"
#include "project/steps/runner.hpp"
#include "save/edit.hpp"

namespace save {
namespace {

Result<Rung> rung_of(std::shared_ptr<const Step> step, const FixOptions& options) {
  Rung rung{.from = 0, .to = 0, .step = std::move(step)};
  for (const std::string& text : options.drops) {
    SAVE_TRY(path, parse_path(text));
    if (path.empty()) {
      return fail(ErrorCode::Usage, "a path to drop is empty; ** allows any loss");
    }
    rung.drops.push_back(std::move(path));
  }
  return rung;
}

// A fix does not come from the project file, so a mistake in it is a usage error.
Error as_usage(Error error) {
  error.code = ErrorCode::Usage;
  return error;
}

// One run of a fix on one save.
class FixRun {
 public:
  FixRun(const Document& document, const Scope& scope)
      : document_(document),
        model_(document.model()),
        scope_(scope),
        section_(scope.section ? &model_.sections[*scope.section] : nullptr) {}

  Result<EditReport> run(const Rung& rung, const Project& project, bool allow_exec) {
    StepCall call{rung, model_, section_};
    const Result<ViewPtr> output = rung.step->apply(scope_.view, call);
    for (const std::string& line : call.printed) {
      add("step-output", Severity::Info, "the edit printed: " + line);
    }
    if (!output) {
      return refused(within("the edit failed", output.error()));
    }
    for (const std::string& skip : call.skips) {
      add("step-skipped", Severity::Warning, skip);
    }
    if ((*output)->stored() == scope_.view->stored()) {
      report_.document = document_;
      return std::move(report_);
    }
    const Result<Document> edited = with_view(model_, scope_, *output);
    if (!edited) {
      return refused(within("the save cannot take this edit", edited.error()));
    }
    SAVE_TRY(changes, diff(document_, *edited, project, {.project_filters = false}));
    report_.changes = std::move(changes);
    if (const auto fault = edited->model().new_fault(model_)) {
      return refused({ErrorCode::Refused, "the edit would break the save: " + *fault});
    }
    add_stale_checksum(*edited, report_.findings);
    SAVE_CHECK(complete_losses(scope_.view, *output, call));
    if (!call.losses.empty()) {
      const auto drops = drops_for(call.losses, model_.builtin_rules().root_keys);
      add(kDataLoss, Severity::Error, "the edit " + first_loss_text(call.losses),
          {{Remedy::AllowLoss, fmt::format("{}", fmt::join(drops, "\n"))}});
      return std::move(report_);
    }
    SAVE_TRY(findings, verify_edit(document_, *edited, report_.changes, project, allow_exec));
    report_.findings.insert(report_.findings.end(), findings.begin(), findings.end());
    if (first_error(findings) == nullptr) {
      report_.document = *edited;
    }
    return std::move(report_);
  }

 private:
  void add(std::string_view code, Severity severity, std::string message,
           std::vector<Hint> hints = {}) {
    report_.findings.push_back({.code = std::string(code),
                                .severity = severity,
                                .section = section_ != nullptr ? section_->id : "",
                                .message = std::move(message),
                                .hints = std::move(hints)});
  }

  EditReport refused(const Error& why) {
    add("step-failed", Severity::Error, why.message, why.hints);
    return std::move(report_);
  }

  const Document& document_;
  const Model& model_;
  const Scope& scope_;
  const Section* section_;
  EditReport report_;
};

}  // namespace

struct Fix::State {
  Rung rung;
  FixOptions options;
  std::vector<std::string> warnings{};
};

Result<Fix> Fix::from_ops(std::string_view text, const std::string& file,
                          const FixOptions& options) {
  Result<Config> config = Config::parse(text, file);
  if (!config) {
    return as_usage(config.error());
  }
  const Value list = config->tree()->root();
  if (!list.is(Kind::Array) || list.empty()) {
    return as_usage(config->error(
        list,
        R"(it must be a list of ops, such as [{"op": "replace", "path": "gold", "value": 5}])"));
  }
  Result<std::vector<Op>> ops = read_ops(*config, list, options.section.value_or("root") == "root");
  if (!ops) {
    return as_usage(ops.error());
  }
  auto op = ops->begin();
  for (const Value item : list) {
    // A path with a wildcard or a selector matches nothing in many valid saves, so such an op is
    // optional by default.
    const Path& searched = op->from.empty() ? op->path : op->from;
    if (op->type != Op::Type::Test && !item.member("optional")) {
      op->optional = fixed_size(searched) < searched.size();
    }
    ++op;
  }
  SAVE_TRY(rung, rung_of(make_ops_step(std::move(*ops)), options));
  return Fix(std::make_shared<const State>(State{std::move(rung), options, config->warnings()}));
}

Result<Fix> Fix::from_lua(std::string_view text, const std::string& file,
                          const FixOptions& options) {
  const auto step = lua::make_step(file, as_utf8(text), {});
  if (!step) {
    return as_usage(step.error());
  }
  SAVE_TRY(rung, rung_of(*step, options));
  return Fix(std::make_shared<const State>(State{std::move(rung), options}));
}

Result<EditReport> Fix::apply(const Document& document, const Project& project) const {
  SAVE_TRY(scope, resolve(document.model(), {"", state_->options.section}));
  if (const Result<void> editable = check_editable(document.model(), scope); !editable) {
    return document.model().locate({}, editable.error());
  }
  return FixRun(document, scope).run(state_->rung, project, state_->options.allow_exec);
}

const std::vector<std::string>& Fix::warnings() const {
  return state_->warnings;
}

}  // namespace save
