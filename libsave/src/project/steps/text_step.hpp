// Steps that take a payload as text and return another.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "project/steps/step.hpp"

namespace save {

/// The payload as such a step gets it.
std::string_view step_input(const View& input);

/// Makes a view from a step's `output`. The BOM and the white space around `input` are kept.
Result<ViewPtr> take_output(const ViewPtr& input, std::string output);

std::shared_ptr<const Step> make_code_step(
    std::function<Result<std::string>(std::string_view)> function);

}  // namespace save
