// Compares what cannot be read as a save: a slot's companions, and other files.
#pragma once

#include <string>

#include "save/tools.hpp"

namespace savetool {

/// Adds an entry if this part of the two slots differs. A retired list is compared by its ids, and
/// any other part by its bytes.
void add_companion_change(save::SaveDiffReport& report, const std::string& part,
                          const save::Bundle& before, const save::Bundle& after);

/// Where two files first differ, in words, or nothing if they are the same. A file of any size is
/// read in pieces. A folder, a pipe or a link that leads nowhere is never opened.
save::Result<std::string> file_difference(const std::string& before, const std::string& after);

/// Makes a report with `difference` as its only change. A finding explains, with `why`, that only
/// the bytes were compared.
save::SaveDiffReport report_on_bytes(const std::string& difference, const std::string& why);
/// Where two runs of bytes first differ, in words, or nothing if they are the same.
std::string byte_difference(std::string_view before, std::string_view after);

}  // namespace savetool
