#include "project/steps/exec.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "os/child.hpp"
#include "project/steps/text_step.hpp"

namespace save {
namespace {

constexpr std::chrono::seconds kExecTimeout{30};

class ExecStep final : public Step {
 public:
  ExecStep(os::Program program, std::chrono::milliseconds timeout)
      : program_(std::move(program)), timeout_(timeout) {}

  Result<ViewPtr> apply(const ViewPtr& input, StepCall& call) const override {
    constexpr std::size_t kRoomToGrow = std::size_t{64} << 20U;
    const std::string& name = program_.arguments.front();
    if (!call.allow_exec) {
      return hinted(fail(ErrorCode::Refused, "it runs the program {}, which is not allowed", name),
                    Remedy::AllowExec);
    }
    os::Program program = program_;
    program.variables = {"SAVETOOL_SECTION=" + (call.section == nullptr ? "" : call.section->id),
                         "SAVETOOL_FROM=" + call.rung.from.text(),
                         "SAVETOOL_TO=" + call.rung.to.text()};
    const std::string_view payload = step_input(*input);
    const std::size_t most = kRoomToGrow + 8 * payload.size();
    SAVE_TRY(child, os::run_program(program, payload, {timeout_, most}));
    SAVE_CHECK(check_end(child, most));
    if (trimmed(child.output).empty()) {
      return fail(ErrorCode::Refused, "{} printed nothing; the result goes to standard output",
                  name);
    }
    Result<ViewPtr> output = take_output(input, std::move(child.output));
    return output ? std::move(output)
                  : fail(ErrorCode::Refused, "what {} printed is not a valid payload: {}", name,
                         output.error().message);
  }

 private:
  Result<void> check_end(const os::ChildResult& child, std::size_t most) const {
    using End = os::ChildResult::End;
    const std::string& name = program_.arguments.front();
    const std::string said = child.errors.empty() ? "" : ": " + std::string(trimmed(child.errors));
    switch (child.end) {
      case End::TimedOut:
        return fail(ErrorCode::Limit, "{} ran past the step's timeout of {:g} s, and was ended{}",
                    name, std::chrono::duration<double>(timeout_).count(), said);
      case End::TooMuchOutput:
        return fail(ErrorCode::Limit, "{} printed more than the limit of {} MiB", name,
                    most >> 20U);
      case End::Signalled:
        return fail(ErrorCode::Refused, "{} was ended by signal {}{}", name, child.code, said);
      case End::Exited: break;
    }
    return child.code == 0
               ? Result<void>()
               : fail(ErrorCode::Refused, "{} exited with {}{}", name, child.code, said);
  }

  os::Program program_;
  std::chrono::milliseconds timeout_;
};

}  // namespace

std::shared_ptr<const Step> make_exec_step(std::vector<std::string> arguments,
                                           std::string directory,
                                           std::optional<std::chrono::milliseconds> timeout) {
  return std::make_shared<ExecStep>(os::Program{std::move(arguments), std::move(directory), {}},
                                    timeout.value_or(kExecTimeout));
}

}  // namespace save
