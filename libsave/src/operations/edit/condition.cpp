#include "base/error.hpp"
#include "operations/access.hpp"
#include "project/lua/query.hpp"
#include "save/edit.hpp"

namespace save {

struct Condition::State {
  std::shared_ptr<const lua::Predicate> predicate;
  Address start;
};

Result<Condition> Condition::parse(std::string_view lua, std::optional<std::string> section) {
  SAVE_TRY(predicate, lua::Predicate::parse(lua));
  return Condition(std::make_shared<State>(State{predicate, {"", std::move(section)}}));
}

Result<bool> Condition::test(const Document& document) const {
  const Model& model = document.model();
  // What the condition asks for may lie in the part that could not be read.
  if (const Finding* damage = first_error(model.findings)) {
    return model.locate({}, {ErrorCode::Damaged, damage->message, damage->section});
  }
  SAVE_TRY(scope, resolve(model, state_->start));
  const Result<bool> answer = state_->predicate->test(scope.section ? lua::Subject{scope.view}
                                                                    : lua::Subject::root_of(model));
  if (answer) {
    return *answer;
  }
  Error error = answer.error();
  error.code = error.code == ErrorCode::Refused ? ErrorCode::Usage : error.code;
  return model.locate(scope.section, std::move(error));
}

}  // namespace save
