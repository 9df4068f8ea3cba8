// Decides what a command writes for a changed save, and reports the write to the user.
#pragma once

#include <optional>

#include "commands.hpp"
#include "render/console.hpp"

namespace savetool {

/// What a command did to its destination.
struct Written : save::Written {
  bool kept_backup = false;  ///< restore brings back an older save, and not the one replaced.
};

/// The bundle to write to a place other than its source. It leaves out the source's log and .bak.
save::Bundle copy_for(const save::Slot& place, save::Bundle bundle);
/// The bundle to write to `place` for the document `after`, which was made from `before` in
/// `source`.
save::Result<save::Bundle> to_write(const save::Slot& source, const save::Slot& place,
                                    const Destination& destination, const save::Bundle& before,
                                    const save::Document& after);
/// Prints the closing line, which says where the result went.
void print_written(const Console& out, const std::optional<Written>& written, bool in_place);

}  // namespace savetool
