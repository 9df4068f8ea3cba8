#include "formats/games/wyrd/log.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/games/wyrd/frames.hpp"

namespace save::wyrd {
namespace {

struct Source {
  std::int64_t start;
  std::string part;
  std::size_t size;
  SegmentScan scan;
};

class LogReader {
 public:
  LogReader(const Bundle& bundle, std::int32_t checkpoint_tick, std::optional<std::int32_t> tick)
      : wanted_(tick) {
    log_.world = {checkpoint_tick, checkpoint_tick};
    for (const auto& [part, bytes] : bundle.parts) {
      if (const auto start = Bundle::log_start(part)) {
        sources_.push_back({*start, part, bytes.size(), scan_segment(bytes.view())});
        for (const Event& event : sources_.back().scan.segment.events) {
          log_.world.tick = std::max(log_.world.tick, event.tick);
        }
      }
    }
    std::ranges::stable_sort(sources_, {}, &Source::start);
  }

  Result<Log> read() {
    World& world = log_.world;
    if (wanted_ && *wanted_ < world.checkpoint_tick) {
      return fail(ErrorCode::Usage, "its checkpoint is at tick {}, so the state at tick {} is gone",
                  world.checkpoint_tick, *wanted_);
    }
    if (sources_.empty()) {
      return std::move(log_);
    }
    world.tick = wanted_.value_or(world.tick);
    if (const std::int64_t first = sources_.front().start; first - 1 > world.checkpoint_tick) {
      warn("log-gap", fmt::format("the log starts at tick {}, but the checkpoint is at tick {}, so "
                                  "the ticks in between are missing",
                                  first, world.checkpoint_tick));
    }
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      SAVE_CHECK(add(i));
    }
    if (unknown_ > 0) {
      warn("unknown-record",
           fmt::format("the log has {} of an unknown kind, which the game ignores",
                       counted(unknown_, "record")));
    }
    return std::move(log_);
  }

 private:
  void warn(const char* code, std::string message, std::optional<Position> position = {}) {
    log_.findings.push_back({.code = code,
                             .severity = Severity::Warning,
                             .message = std::move(message),
                             .position = position});
  }

  Result<void> add(std::size_t index) {
    const Source& source = sources_[index];
    const Segment& segment = source.scan.segment;
    const World& world = log_.world;
    LogSegment summary{source.part, source.size, segment.events.size(), 0,
                       source.size - segment.sound_size};
    const bool in_range = source.start <= world.tick;
    for (const Event& event : segment.events) {
      if (in_range && event.tick > world.checkpoint_tick && event.tick <= world.tick) {
        log_.events.push_back(event);
        ++summary.applied;
        unknown_ += event.kind > EventKind::TagRemoved ? 1U : 0U;
      }
    }
    const bool has_later = std::ranges::any_of(
        segment.events, [&](const Event& event) { return !in_range || event.tick > world.tick; });
    const bool beyond = has_later || (wanted_ && !in_range);
    summary.merged = !beyond;
    log_.world.segments.push_back(summary);
    return summary.torn_bytes > 0 || segment.sound_size == 0 ? judge_fault(index, beyond)
                                                             : Result<void>();
  }

  // `beyond` is set if the fault comes after all the ticks that are wanted.
  Result<void> judge_fault(std::size_t index, bool beyond) {
    const Source& source = sources_[index];
    const Segment& segment = source.scan.segment;
    const std::span<const Source> later = std::span(sources_).subspan(index + 1);
    const Position position{segment.sound_size, 0, 0};
    const auto next = std::ranges::find_if(later, [](const Source& other) {
      return !other.scan.segment.events.empty() || other.scan.damage;
    });
    if (source.size == 0 && next == later.end()) {
      warn("torn-tail", fmt::format("log segment {} is empty, as after a crash", source.part),
           position);
      return {};
    }
    if (!source.scan.damage && next == later.end()) {
      warn("torn-tail",
           fmt::format("log segment {} has a torn tail of {} at offset {}, as after a crash; the "
                       "{} before it count",
                       source.part, counted(source.size - segment.sound_size, "byte"),
                       segment.sound_size, counted(segment.events.size(), "record")),
           position);
      return {};
    }
    Error error =
        within("log segment " + source.part,
               source.scan.damage.value_or(
                   Error{ErrorCode::Damaged,
                         fmt::format("{}: it is cut short, and the log goes on in {}",
                                     to_string(position), next == later.end() ? "" : next->part),
                         {},
                         position}));
    if (beyond || (!later.empty() && later.front().start - 1 <= log_.world.checkpoint_tick)) {
      warn("log-damage", error.message + "; that is outside the ticks that are read", position);
      return {};
    }
    const std::int64_t whole =
        (segment.events.empty() ? source.start : segment.events.back().tick) - 1;
    if (whole >= log_.world.checkpoint_tick) {
      error.hints.push_back({Remedy::ReadEarlierTick, std::to_string(whole)});
    }
    return error;
  }

  std::optional<std::int32_t> wanted_;
  std::vector<Source> sources_;
  std::size_t unknown_ = 0;
  Log log_;
};

}  // namespace

Result<Log> read_log(const Bundle& bundle, std::int32_t checkpoint_tick,
                     std::optional<std::int32_t> tick) {
  return LogReader(bundle, checkpoint_tick, tick).read();
}

}  // namespace save::wyrd
