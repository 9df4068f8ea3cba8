// Steps that the project file marks "todo". They are not written yet, so they always fail.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "project/steps/step.hpp"

namespace save {

std::shared_ptr<const Step> make_todo_step(std::vector<std::string> questions);

}  // namespace save
