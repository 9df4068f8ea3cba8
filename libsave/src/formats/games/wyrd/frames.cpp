#include "formats/games/wyrd/frames.hpp"

#include <zlib.h>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/damage/offset.hpp"

namespace save::wyrd {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kCheckpointStart = "CEYW\3\0"sv;  // The magic number, and the version.
constexpr std::string_view kSegmentHeader = "WAL1\1\0"sv;
constexpr std::size_t kCheckpointHeaderSize = 10;
constexpr std::size_t kFrameOverhead = 8;

std::uint32_t checksum(std::string_view body) {
  return static_cast<std::uint32_t>(
      crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size()));
}

// Returns the body of the frame at the start of `rest`, if the whole frame is there. An empty body
// is rejected, because a run of zeros would look like an empty frame with a valid checksum.
std::optional<std::string_view> body_of(std::string_view rest) {
  ByteReader in(rest);
  const std::size_t size = in.u32();
  if (size == 0 || rest.size() < kFrameOverhead || size > rest.size() - kFrameOverhead) {
    return std::nullopt;
  }
  return in.take(size);
}

bool checksum_matches(std::string_view body) {
  return ByteReader({body.end(), 4}).u32() == checksum(body);
}

void append_frame(std::string& out, const std::string& body) {
  append_number(out, body.size(), 4);
  out += body;
  append_number(out, checksum(body), 4);
}

EntityId read_id(ByteReader& in) {
  const std::uint64_t high = in.number(8);
  return {high, in.number(8)};
}

// Reads the fields after the kind and the tick. Bytes left over are ignored, as the game does.
bool read_record(ByteReader& in, bool has_value, Record& record) {
  record.entity = read_id(in);
  if (record.kind == RecordKind::Relation) {
    record.target = read_id(in);
  }
  std::size_t size = 0;
  for (unsigned shift = 0, more = 1; more != 0; shift += 7) {
    if (shift > 28) {
      return false;
    }
    const std::uint64_t byte = in.number(1);
    size |= (byte & 0x7FU) << shift;
    more = byte & 0x80U;
  }
  record.type = in.take(size);
  if (has_value) {
    const bool has_hash = in.number(1) != 0;
    const std::uint32_t hash = in.u32();
    record.hash = has_hash ? std::optional(hash) : std::nullopt;
    record.payload = in.take(in.u32());
  }
  return !in.overran();
}

void write_record(std::string& body, RecordKind kind, bool has_value, const Record& record) {
  append_number(body, record.entity.high, 8);
  append_number(body, record.entity.low, 8);
  if (kind == RecordKind::Relation) {
    append_number(body, record.target.high, 8);
    append_number(body, record.target.low, 8);
  }
  std::size_t size = record.type.size();
  for (; size >= 0x80; size >>= 7U) {
    append_number(body, size | 0x80U, 1);
  }
  append_number(body, size, 1);
  body += record.type;
  if (has_value) {
    append_number(body, record.hash ? 1 : 0, 1);
    append_number(body, record.hash.value_or(0), 4);
    append_number(body, record.payload.size(), 4);
    body += record.payload;
  }
}

// If the event's kind is unknown, only its tick is read.
std::optional<Event> read_event(std::string_view body) {
  ByteReader in(body);
  Event event;
  event.kind = static_cast<EventKind>(in.number(1));
  event.tick = in.i32();
  event.record.kind = subject_of(event.kind);
  const bool is_complete =
      event.kind > EventKind::TagRemoved ? !in.overran() : read_record(in, true, event.record);
  return is_complete ? std::optional(event) : std::nullopt;
}

// Finds an intact record after the bad frame at `from`. A crash can only tear the last frame, so
// such a record shows that the damage has another cause.
std::optional<std::size_t> later_record(std::string_view bytes, std::size_t from) {
  // Crafted bytes could look like many long frames and take quadratic time, so the search has a
  // budget. Running out of it counts as damage.
  std::size_t budget = 16 * (bytes.size() - from);
  for (std::size_t at = from + 1; at < bytes.size(); ++at) {
    const auto body = body_of(bytes.substr(at));
    const auto event = body ? read_event(*body) : std::nullopt;
    if (!event || (event->kind > EventKind::TagRemoved && body->end() + 4 != bytes.end())) {
      continue;
    }
    if (body->size() > budget || checksum_matches(*body)) {
      return at;
    }
    budget -= body->size();
  }
  return std::nullopt;
}

Result<void> check_checkpoint_header(std::string_view bytes) {
  if (is_segment(bytes)) {
    return damage_at_offset(
        0, "it is a log segment; name its checkpoint, which is its name without .wal.N");
  }
  if (bytes.size() < kCheckpointHeaderSize && kCheckpointStart.starts_with(bytes.substr(0, 6))) {
    return damage_at_offset(bytes.size(), "cut short: the checkpoint ends inside its header");
  }
  if (!is_checkpoint(bytes)) {
    return damage_at_offset(0, "it does not start like a Wyrd.Ecs checkpoint");
  }
  if (!bytes.starts_with(kCheckpointStart)) {
    return damage_at_offset(
        4, fmt::format("it is a checkpoint of version {}, and only 3 is read, as in the game",
                       ByteReader(bytes.substr(4)).number(2)));
  }
  return {};
}

}  // namespace

std::string EntityId::text() const {
  return fmt::format("{:016x}{:016x}", high, low);
}

RecordKind subject_of(EventKind kind) {
  if (kind == EventKind::RelationLinked || kind == EventKind::RelationUnlinked) {
    return RecordKind::Relation;
  }
  return kind == EventKind::TagAdded || kind == EventKind::TagRemoved ? RecordKind::Tag
                                                                      : RecordKind::Component;
}

bool is_checkpoint(std::string_view bytes) {
  return bytes.starts_with(kCheckpointStart.substr(0, 4));
}

bool is_segment(std::string_view bytes) {
  return bytes.starts_with(kSegmentHeader.substr(0, 4));
}

Result<std::int32_t> walk_checkpoint(
    std::string_view bytes, const std::function<void(const Record&, std::string_view frame)>& visit,
    Checksums checksums) {
  SAVE_CHECK(check_checkpoint_header(bytes));
  for (std::size_t at = kCheckpointHeaderSize; at < bytes.size();) {
    const auto body = body_of(bytes.substr(at));
    if (!body || (checksums == Checksums::Verify && !checksum_matches(*body))) {
      return damage_at_offset(
          at, fmt::format("{}; the game would drop the {} from here on without any warning",
                          body ? "a record fails its checksum"
                               : "cut short or damaged: no complete record starts here",
                          counted(bytes.size() - at, "byte")));
    }
    ByteReader in(*body);
    Record record{static_cast<RecordKind>(in.number(1))};
    if (record.kind > RecordKind::Tag) {
      return damage_at_offset(
          at, fmt::format("a record has the unknown kind {}", static_cast<int>(record.kind)));
    }
    if (!read_record(in, record.kind != RecordKind::Tag, record)) {
      return damage_at_offset(at, "a record is shorter than its own fields");
    }
    visit(record, bytes.substr(at, body->size() + kFrameOverhead));
    at += body->size() + kFrameOverhead;
  }
  return ByteReader(bytes.substr(kCheckpointStart.size())).i32();
}

std::string checkpoint_header(std::int32_t tick) {
  std::string header(kCheckpointStart);
  append_number(header, static_cast<std::uint32_t>(tick), 4);
  return header;
}

void append_record(std::string& out, const Record& record) {
  std::string body(1, static_cast<char>(record.kind));
  write_record(body, record.kind, record.kind != RecordKind::Tag, record);
  append_frame(out, body);
}

SegmentScan scan_segment(std::string_view bytes) {
  SegmentScan scan;
  if (!bytes.starts_with(kSegmentHeader)) {
    // A crash just after the file was made leaves the start of a header, or zeros.
    if (!kSegmentHeader.starts_with(bytes) &&
        bytes.find_first_not_of('\0') != std::string_view::npos) {
      scan.damage = damage_at_offset(0, "it does not start like a log segment of version 1");
    }
    return scan;
  }
  std::size_t& at = scan.segment.sound_size = kSegmentHeader.size();
  while (at < bytes.size()) {
    const auto body = body_of(bytes.substr(at));
    if (!body || !checksum_matches(*body)) {
      if (const auto later = later_record(bytes, at)) {
        scan.damage = damage_at_offset(
            at, fmt::format("a record is damaged, and more follow at offset {}", *later));
      }
      break;
    }
    const auto event = read_event(*body);
    if (!event) {
      scan.damage = damage_at_offset(at, "a record is shorter than its own fields");
      break;
    }
    scan.segment.events.push_back(*event);
    at += body->size() + kFrameOverhead;
  }
  return scan;
}

Result<Checkpoint> read_checkpoint(std::string_view bytes) {
  std::vector<Record> records;
  SAVE_TRY(tick, walk_checkpoint(bytes, [&](const Record& record, std::string_view) {
             records.push_back(record);
           }));
  return Checkpoint{tick, std::move(records)};
}

std::string write_checkpoint(const Checkpoint& checkpoint) {
  std::string bytes = checkpoint_header(checkpoint.tick);
  for (const Record& record : checkpoint.records) {
    append_record(bytes, record);
  }
  return bytes;
}

Result<Segment> read_segment(std::string_view bytes) {
  SegmentScan scan = scan_segment(bytes);
  return scan.damage ? Result<Segment>(*scan.damage) : std::move(scan.segment);
}

std::string write_segment(std::span<const Event> events) {
  std::string bytes(kSegmentHeader);
  for (const Event& event : events) {
    std::string body(1, static_cast<char>(event.kind));
    append_number(body, static_cast<std::uint32_t>(event.tick), 4);
    write_record(body, subject_of(event.kind), true, event.record);
    append_frame(bytes, body);
  }
  return bytes;
}

}  // namespace save::wyrd
