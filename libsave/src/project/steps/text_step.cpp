#include "project/steps/text_step.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/guarded.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/edit/editor.hpp"
#include "tree/edit/reshape.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

class FunctionStep final : public Step {
 public:
  explicit FunctionStep(std::function<Result<std::string>(std::string_view)> function)
      : function_(std::move(function)) {}

  Result<ViewPtr> apply(const ViewPtr& input, StepCall& /*call*/) const override {
    SAVE_TRY(text, guarded([&] { return function_(step_input(*input)); }));
    Result<ViewPtr> output = take_output(input, std::move(text));
    return output ? std::move(output)
                  : within("what it returned is not a valid payload", output.error());
  }

 private:
  std::function<Result<std::string>(std::string_view)> function_;
};

}  // namespace

std::string_view step_input(const View& input) {
  return input.tree().rules->steps_get_stored_bytes ? input.stored().view()
                                                    : without_bom(input.text().view());
}

Result<ViewPtr> take_output(const ViewPtr& input, std::string output) {
  if (input->tree().rules->steps_get_stored_bytes) {
    return input->reread(std::move(output));
  }
  if (input->tree().rules->steps_get_stored_text) {
    const std::string_view old = input->stored().view();
    const std::string_view inner = trimmed(without_bom(old));
    return input->reread(std::string(old.begin(), inner.begin())
                             .append(trimmed(without_bom(output)))
                             .append(inner.end(), old.end()));
  }
  SAVE_TRY(tree, read_json(std::move(output)));
  if (input->root().is_container() && !tree.root().is_container()) {
    return fail(ErrorCode::Damaged, "it is {}", describe(tree.root().kind()));
  }
  if (!input->tree().rules->is_stored_text) {
    return reshape(input, tree.root());
  }
  Editor editor(input);
  editor.add({Edit::Type::Replace, input->root(), {}, std::string(tree.root().json())});
  return editor.finish();
}

std::shared_ptr<const Step> make_code_step(
    std::function<Result<std::string>(std::string_view)> function) {
  return std::make_shared<FunctionStep>(std::move(function));
}

}  // namespace save
