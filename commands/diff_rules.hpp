// The options of diff that say what counts as a difference.
#pragma once

#include "commands.hpp"

namespace savetool {

/// Also refuses options that do not go together.
save::Result<save::DiffOptions> rules_of(const DiffOptions& options);

}  // namespace savetool
