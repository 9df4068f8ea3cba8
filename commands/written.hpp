// What a command writes for a changed save, and how it tells the user.
#pragma once

#include <optional>

#include "commands.hpp"
#include "render/console.hpp"

namespace savetool {

/// What a command did to its destination.
struct Written : save::Written {
  bool kept_backup = false;  ///< restore brings back an older save, and not the one replaced.
};

/// A save as it goes to another place than its source: without the source's log and .bak.
save::Bundle copy_for(const save::Slot& place, save::Bundle bundle);
/// What goes to `place` for `after`, which was made from `before` in `source`.
save::Result<save::Bundle> to_write(const save::Slot& source, const save::Slot& place,
                                    const Destination& destination, const save::Bundle& before,
                                    const save::Document& after);
/// The closing line that says what became of a result.
void print_written(const Console& out, const std::optional<Written>& written, bool in_place);

}  // namespace savetool
