// The frames that checkpoints and log segments are made of: a length, a body, and the body's
// CRC-32.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "save/wyrd.hpp"

namespace save::wyrd {

/// The kind of record that an event is about.
RecordKind subject_of(EventKind kind);

bool is_checkpoint(std::string_view bytes);
bool is_segment(std::string_view bytes);

enum class Checksums : bool { Verify, Trust };

/// Calls `visit` with each record and its whole frame, and returns the checkpoint's tick.
Result<std::int32_t> walk_checkpoint(
    std::string_view bytes, const std::function<void(const Record&, std::string_view frame)>& visit,
    Checksums checksums = Checksums::Verify);

std::string checkpoint_header(std::int32_t tick);
void append_record(std::string& out, const Record& record);

/// The intact part of a segment. `damage` is set if what follows it is worse than a half-written
/// last frame (a torn tail).
struct SegmentScan {
  Segment segment;
  std::optional<Error> damage;
};

SegmentScan scan_segment(std::string_view bytes);

}  // namespace save::wyrd
