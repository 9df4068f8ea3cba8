// The mark that a sweep leaves on a slot that it replaced: "BEFORE AFTER RUN", with two digests.
#pragma once

#include <string>

#include "save/bundle.hpp"

namespace save {

std::string run_mark(const std::string& run, const Bundle& before, const Bundle& after);

}  // namespace save
