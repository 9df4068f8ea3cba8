// What redact and diff --redact share.
#pragma once

#include <string>
#include <vector>

#include "commands.hpp"
#include "render/comparison.hpp"

namespace savetool {

inline constexpr std::string_view kCannotKnow =
    "Names, chat and other services' ids are not detected. Read the result, and add --private PATH "
    "for anything else "
    "that is private";

/// Loads the project. After this call, messages hide every private value that has been found so
/// far.
save::Result<void> start_redacting(Context& context, const save::RedactOptions& options);
/// Collects a save's private values. If it cannot be read, the error is reported later, when it is
/// redacted.
void learn_loaded(Context& context, const save::Result<save::Document>& document,
                  bool also_migrated);
/// Collects the private values of every save in the store, and of its other files. What cannot be
/// read is skipped.
void learn_store(Context& context, const save::Store& store, bool also_migrated = false);

/// Redacts the names of the two sides, and what the command has added to their report. The
/// report on two single saves also gets redaction_note() as a finding.
void redact_comparison(const Printer& printer, Comparison& comparison);

/// "Steam id", "named value".
std::string_view noun_of(save::PrivateKind kind);
/// One sentence that lists the stand-ins by kind, and one that warns of what is not known.
std::string redaction_note(const std::vector<save::Replacement>& replaced);

}  // namespace savetool
