// A replay for people.
#pragma once

#include <string>
#include <vector>

#include "render/console.hpp"
#include "save/replay.hpp"

namespace savetool {

/// `rerun` is the command that a failure offers.
void print_fixture(const Console& out, const save::FixtureReport& report, const std::string& rerun);
std::string unexercised_text(const save::Unexercised& unexercised);

/// A line that a shell reads back as exactly these words, and that is safe to show.
std::string shell_command(const std::vector<std::string>& words);

}  // namespace savetool
