#include "runtime/world/journal.hpp"

#include <algorithm>
#include <utility>

#include "base/guarded.hpp"
#include "formats/games/wyrd/merge.hpp"

namespace save::wyrd {
namespace {

constexpr std::size_t kEagerBytes = std::size_t{4} << 20U;
constexpr std::size_t kMostQueuedBytes = std::size_t{64} << 20U;
constexpr std::size_t kEagerSegments = 256;  // A game may flush on every tick.

// A longer wait would overflow the clock.
std::chrono::milliseconds bounded(std::chrono::milliseconds period) {
  return std::clamp<std::chrono::milliseconds>(period, std::chrono::milliseconds(1),
                                               std::chrono::years(1));
}

}  // namespace

std::vector<Event> with_reuse_marked(std::span<const Event> events, Destroyed& destroyed) {
  std::vector<Event> marked;
  marked.reserve(events.size());
  for (const Event& event : events) {
    const auto use = [&](EntityId entity) {
      if (destroyed.erase(entity) > 0) {
        append_reuse(marked, entity, event.tick);
      }
    };
    switch (event.kind) {
      case EventKind::EntityDestroyed: destroyed[event.record.entity] = event.tick; break;
      case EventKind::RelationLinked: use(event.record.target); [[fallthrough]];
      case EventKind::EntityCreated:
      case EventKind::ComponentChanged:
      case EventKind::TagAdded: use(event.record.entity); break;
      default: break;
    }
    marked.push_back(event);
  }
  return marked;
}

Journal::Journal(WorldLog& log, std::int32_t tick, const LogOptions& options)
    : log_(log),
      options_{bounded(options.flush_every), bounded(options.merge_every)},
      committed_(tick),
      wanted_(tick),
      durable_(tick),
      writer_([this] { write_loop(); }),
      merger_([this] { merge_loop(); }) {}

Journal::~Journal() {
  static_cast<void>(finish());
}

Result<void> Journal::append(std::span<const Event> events) {
  std::unique_lock lock(mutex_);
  const std::vector<Event> marked = with_reuse_marked(events, destroyed_);
  lock.unlock();
  const std::string segment = write_segment(marked);
  lock.lock();
  changed_.wait(lock, [&] { return error_ || queued_.size() < kMostQueuedBytes; });
  if (!error_ && !events.empty()) {
    queued_.append(segment, write_segment({}).size());
    ++committed_;
    if (queued_.size() >= kEagerBytes) {
      changed_.notify_all();
    }
  }
  return outcome();
}

Result<void> Journal::flush() {
  std::unique_lock lock(mutex_);
  wanted_ = committed_;
  changed_.notify_all();
  changed_.wait(lock, [&] { return error_ || durable_ >= wanted_; });
  return outcome();
}

Result<void> Journal::give_up(const Error& why) {
  SAVE_CHECK(flush());
  const std::scoped_lock lock(mutex_);
  error_ = error_.value_or(why);
  changed_.notify_all();
  return outcome();
}

Result<void> Journal::finish() {
  for (const auto& [ends, thread] :
       {std::pair(&writer_ends_, &writer_), {&merger_ends_, &merger_}}) {
    {
      const std::scoped_lock lock(mutex_);
      *ends = true;
    }
    changed_.notify_all();
    if (thread->joinable()) {
      thread->join();
    }
  }
  return outcome();
}

void Journal::write_loop() {
  std::unique_lock lock(mutex_);
  while (!error_ && !(writer_ends_ && queued_.empty())) {
    changed_.wait_for(lock, options_.flush_every, [&] {
      return error_ || writer_ends_ || wanted_ > durable_ || queued_.size() >= kEagerBytes;
    });
    if (error_ || queued_.empty()) {
      continue;
    }
    const std::string frames = std::exchange(queued_, {});
    const std::int32_t first = durable_ + 1;
    const std::int32_t last = committed_;
    lock.unlock();
    const Result<void> written =
        guarded([&] { return log_.add_segment(first, write_segment({}) + frames); });
    lock.lock();
    if (written) {
      durable_ = last;
      unmerged_.push_back(first);
    } else {
      error_ = error_.value_or(written.error());
    }
    changed_.notify_all();
  }
}

void Journal::merge_loop() {
  std::unique_lock lock(mutex_);
  while (!error_ && !(merger_ends_ && unmerged_.empty())) {
    changed_.wait_for(lock, options_.merge_every,
                      [&] { return error_ || merger_ends_ || unmerged_.size() >= kEagerSegments; });
    if (error_ || unmerged_.empty()) {
      continue;
    }
    const std::vector<std::int32_t> starts = std::exchange(unmerged_, {});
    const std::int32_t last = durable_;
    lock.unlock();
    const Result<void> merged = guarded([&] { return log_.merge_segments(starts); });
    lock.lock();
    if (merged) {
      std::erase_if(destroyed_, [&](const auto& entry) { return entry.second <= last; });
    } else {
      error_ = error_.value_or(merged.error());
      changed_.notify_all();
    }
  }
}

}  // namespace save::wyrd
