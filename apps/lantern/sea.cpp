// The part of the game that never stops to save: boats, in a world that is logged as it changes.
#include <chrono>
#include <iostream>
#include <map>
#include <set>
#include <utility>

#include "lantern.hpp"

namespace lantern {
namespace {

using save::wyrd::binary_codec;
using save::wyrd::Changes;
using save::wyrd::EntityId;
using save::wyrd::WorldFile;

struct Position {
  std::int32_t east;
  std::int32_t north;
};
struct Tow {
  std::int32_t rope;
};
struct Anchored {};

class Sea {
 public:
  save::Result<save::wyrd::CodecRegistry> codecs() {
    save::wyrd::CodecRegistry all;
    SAVE_CHECK(
        all.add_component<Position>(binary_codec<Position>("Lantern.Position"),
                                    [this](EntityId boat, Position at) { boats_[boat] = at; }));
    SAVE_CHECK(all.add_relation<Tow>(
        binary_codec<Tow>("Lantern.Tow"),
        [this](EntityId tug, EntityId boat, Tow tow) { tows_[{tug, boat}] = tow; }));
    SAVE_CHECK(all.add_tag<Anchored>("Lantern.Anchored",
                                     [this](EntityId boat) { anchored_.insert(boat); }));
    return all;
  }

  Changes whole(Changes world) const {
    for (const auto& [boat, at] : boats_) {
      world.set(boat, at).tag<Anchored>(boat, anchored_.contains(boat));
    }
    for (const auto& [ends, tow] : tows_) {
      world.link(ends.first, ends.second, tow);
    }
    return world;
  }

  // One boat leaves a full harbour, one arrives in tow, and all that are not at anchor drift.
  Changes step(Changes changes, std::int32_t tick) {
    constexpr std::size_t kHarbourSize = 40;
    if (boats_.size() >= kHarbourSize) {
      const EntityId gone = std::next(boats_.begin(), tick % 7)->first;
      boats_.erase(gone);
      anchored_.erase(gone);
      std::erase_if(tows_, [&](const auto& tow) {
        return tow.first.first == gone || tow.first.second == gone;
      });
      changes.destroy(gone);
    }
    const EntityId arrival = save::wyrd::new_entity_id();
    changes.create(arrival);
    if (!boats_.empty()) {
      const EntityId tug = boats_.begin()->first;
      changes.link(tug, arrival, tows_[{tug, arrival}] = {tick % 30});
      const bool drops_anchor = anchored_.erase(tug) == 0 && anchored_.insert(tug).second;
      changes.tag<Anchored>(tug, drops_anchor);
    }
    boats_[arrival] = {};
    for (auto& [boat, at] : boats_) {
      if (!anchored_.contains(boat)) {
        changes.set(boat, at = {at.east + tick % 5 - 2, at.north + 1});
      }
    }
    return changes;
  }

  void print(std::int32_t tick) const {
    std::uint64_t sum = 0;
    const auto mix = [&](auto... values) {
      ((sum = (sum ^ static_cast<std::uint64_t>(values)) * 0x100000001B3U + 1), ...);
    };
    for (const auto& [boat, at] : boats_) {
      mix(boat.high, boat.low, at.east, at.north);
    }
    for (const auto& [ends, tow] : tows_) {
      mix(ends.first.low, ends.second.low, tow.rope);
    }
    for (const EntityId boat : anchored_) {
      mix(boat.low);
    }
    std::cout << "state " << tick << ' ' << sum << '\n' << std::flush;
  }

 private:
  std::map<EntityId, Position> boats_;
  std::map<std::pair<EntityId, EntityId>, Tow> tows_;
  std::set<EntityId> anchored_;
};

}  // namespace

save::Result<void> sail(const std::string& file, int ticks) {
  using namespace std::chrono_literals;
  Sea sea;
  SAVE_TRY(codecs, sea.codecs());
  WorldFile world(file, codecs);
  if (const auto loaded = world.load();
      !loaded && loaded.error().code != save::ErrorCode::NotFound) {
    return loaded.error();
  }
  sea.print(world.tick() + 1);
  // This flushes and merges far more often than a real game would, because the demo runs its ticks
  // without pausing.
  SAVE_CHECK(world.start(sea.whole(world.changes()), {.flush_every = 2ms, .merge_every = 10ms}));
  for (int done = 1; done <= ticks; ++done) {
    const Changes changes = sea.step(world.changes(), world.tick() + 1);
    sea.print(world.tick() + 1);
    SAVE_CHECK(world.commit(changes));
    if (done % 50 == 0) {
      SAVE_CHECK(world.flush());
      std::cout << "flushed " << world.tick() << '\n' << std::flush;
    }
  }
  return world.stop();
}

save::Result<void> look(const std::string& file) {
  Sea sea;
  SAVE_TRY(codecs, sea.codecs());
  SAVE_TRY(loaded, WorldFile(file, codecs).load());
  for (const save::Finding& finding : loaded.findings) {
    std::cerr << "warning: " << save::printable(finding.message) << '\n';
  }
  sea.print(loaded.tick);
  return {};
}

}  // namespace lantern
