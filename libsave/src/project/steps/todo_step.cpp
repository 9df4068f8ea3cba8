#include "project/steps/todo_step.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"

namespace save {
namespace {

class TodoStep final : public Step {
 public:
  explicit TodoStep(std::vector<std::string> questions) : questions_(std::move(questions)) {}

  Result<ViewPtr> apply(const ViewPtr& /*input*/, StepCall& /*call*/) const override {
    return fail(ErrorCode::Refused, "it is marked \"todo\" in the project file{}{}",
                questions_.empty() ? "" : ", which says: " + quote(questions_.front()),
                questions_.size() > 1 ? fmt::format(" (and {} more)", questions_.size() - 1) : "");
  }

 private:
  std::vector<std::string> questions_;
};

}  // namespace

std::shared_ptr<const Step> make_todo_step(std::vector<std::string> questions) {
  return std::make_shared<TodoStep>(std::move(questions));
}

}  // namespace save
