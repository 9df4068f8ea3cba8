// Running one step on one payload or plain save.
#pragma once

#include <string>

#include "support/saves.hpp"
#include "support/scratch.hpp"

/// A project in which the package "p" has one step, with these members beside `from` and `to`.
std::string one_step(const std::string& members);
/// The payload of the first section after the migration, or "CODE: message" for the first error.
std::string payload_after(const std::string& payload, const save::Project& steps);
/// Likewise for a whole save.
std::string save_after(const std::string& text, const save::Project& steps);

/// `body` is that of the function migrate(p). `members` each start with a comma.
std::string after_lua(const std::string& payload, const std::string& body,
                      const std::string& members = "");
/// Likewise as a step of the root from 1 to 2, which has its version at `version_path`.
std::string after_root_lua(const std::string& text, const std::string& version_path,
                           const std::string& body, const std::string& members = "");
