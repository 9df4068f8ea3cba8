// Wyrd.Ecs files and their merging, against the game's own output and a simple model.
#include <map>
#include <random>
#include <set>

#include "support/saves.hpp"

namespace {

using namespace save::wyrd;

// By kind and key, the hash and payload.
using Table = std::map<std::tuple<RecordKind, EntityId, EntityId, std::string>, std::string>;

std::string binary(const std::string& name) {
  return fixture("wyrd/binary/" + name);
}

save::Bundle slot(const std::string& checkpoint, const std::map<int, std::string>& segments) {
  save::Bundle bundle(checkpoint);
  for (const auto& [start, bytes] : segments) {
    bundle.parts[".wal." + std::to_string(start)] = bytes;
  }
  return bundle;
}

void put(Table& table, const Record& record) {
  table[{record.kind, record.entity, record.target, std::string(record.type)}] =
      (record.hash ? std::to_string(*record.hash) : "none") + ':' + std::string(record.payload);
}

Table table_of(std::string_view checkpoint) {
  Table table;
  for (const Record& record : must(read_checkpoint(checkpoint)).records) {
    put(table, record);
  }
  return table;
}

Table merged(const save::Bundle& bundle, std::optional<std::int32_t> tick = {}) {
  return table_of(must(compact(bundle, {.tick = tick})).bundle.data().view());
}

// The rules of the game's merger, as plainly as they can be written.
Table modelled(Table table, std::span<const Event> events, std::int32_t after, std::int32_t until) {
  std::set<EntityId> destroyed;
  for (const auto& [kind, tick, record] : events) {
    if (tick <= after || tick > until || kind == EventKind::EntityCreated) {
      continue;
    }
    if (kind == EventKind::EntityDestroyed) {
      destroyed.insert(record.entity);
    } else if (kind == EventKind::ComponentRemoved || kind == EventKind::RelationUnlinked ||
               kind == EventKind::TagRemoved) {
      table.erase({record.kind, record.entity, record.target, std::string(record.type)});
    } else {
      put(table, record);
    }
  }
  std::erase_if(table, [&](const auto& entry) {
    return destroyed.contains(std::get<1>(entry.first)) ||
           destroyed.contains(std::get<2>(entry.first));
  });
  return table;
}

std::vector<Event> random_events(std::size_t count) {
  std::mt19937 random(20260314);  // NOLINT(cert-msc32-c,cert-msc51-cpp): seeded on purpose
  constexpr std::string_view kText = "abcdefghijklmnopqrstuvwxyz";
  std::vector<Event> events;
  for (std::int32_t tick = 2; events.size() < count; tick += random() % 8 == 0 ? 1 : 0) {
    Event event{static_cast<EventKind>(random() % 9), tick, {.entity = {1, 1 + random() % 150}}};
    if (event.kind == EventKind::EntityDestroyed && random() % 20 != 0) {
      continue;
    }
    Record& record = event.record;
    record.type = kText.substr(random() % 3, 2);
    if (event.kind >= EventKind::TagAdded) {
      record.kind = RecordKind::Tag;
    } else {
      record.payload = kText.substr(random() % 20, random() % 6);
      record.hash = random() % 2 == 0 ? std::nullopt : std::optional<std::uint32_t>(random() % 2);
    }
    if (event.kind == EventKind::RelationLinked || event.kind == EventKind::RelationUnlinked) {
      record.kind = RecordKind::Relation;
      record.target = {1, 1 + random() % 8};
    }
    events.push_back(event);
  }
  return events;
}

}  // namespace

TEST_CASE("the files of the game are written back byte for byte in both flavours") {
  for (const std::string name :
       {"binary/auto-save.bin", "binary/before-save.bin", "binary/after-save.bin",
        "json/auto-save.json", "json/before-save.json"}) {
    const std::string bytes = fixture("wyrd/" + name);
    CHECK(write_checkpoint(must(read_checkpoint(bytes))) == bytes);
  }
  const std::string log = binary("wal/save.bin.wal.2");
  const Segment segment = must(read_segment(log));
  CHECK(segment.events.size() == 15);
  CHECK(write_segment(segment.events) == log);
}

TEST_CASE("compacting gives the records that the merger of the game gives") {
  const save::Bundle whole = slot(binary("wal/save.bin"), {{2, binary("wal/save.bin.wal.2")}});
  CHECK(merged(whole) == table_of(binary("wal-merged/save.bin")));
  CHECK(merged(whole, 3) == table_of(binary("wal-merged/to-tick-3-save.bin")));
  const save::Bundle torn =
      slot(binary("wal-torn/save.bin"), {{2, binary("wal-torn/save.bin.wal.2")}});
  CHECK(merged(torn) == table_of(binary("wal-merged/from-torn-save.bin")));
  CHECK_CONTAINS(must(compact(torn)).findings.at(0).message, "torn tail of 50 bytes at offset 832");
}

TEST_CASE("ten thousand random log records agree with the model") {
  const std::vector<Event> events = random_events(10'000);
  std::map<int, std::vector<Event>> by_start;
  for (const Event& event : events) {
    by_start[2 + (event.tick - 2) / 97 * 97].push_back(event);  // 2, 99, 196: not in text order.
  }
  std::map<int, std::string> segments;
  for (const auto& [start, part] : by_start) {
    segments[start] = write_segment(part);
  }
  const save::Bundle fresh = slot(write_checkpoint({}), segments);
  save::Bundle stepwise = fresh;
  for (std::int32_t tick = 1; tick < events.back().tick; tick += 131) {
    const std::int32_t before = must(compact(stepwise)).world.checkpoint_tick;
    const Table expected = modelled(table_of(stepwise.data().view()), events, before, tick);
    stepwise = must(compact(stepwise, {.tick = tick})).bundle;
    CHECK(table_of(stepwise.data().view()) == expected);
    CHECK(merged(fresh, tick) == modelled({}, events, 1, tick));
  }
  const Table last = merged(fresh);
  CHECK(last.size() > 500);
  CHECK(last == modelled({}, events, 1, events.back().tick));
}

TEST_CASE("a log cut anywhere or with any byte flipped is a verified prefix or an error") {
  const std::string checkpoint = binary("wal/save.bin");
  const std::string log = binary("wal/save.bin.wal.2");
  const std::vector<Event> events = must(read_segment(log)).events;
  const auto prefix = [&](std::size_t count) { return std::span(events).first(count); };
  std::size_t whole = 0;  // How many records end before `at`.
  for (std::size_t at = 0; at < log.size(); ++at) {
    CAPTURE(at);
    whole += write_segment(prefix(whole + 1)).size() <= at ? 1U : 0U;
    const Table expected = modelled(table_of(checkpoint), prefix(whole), 1, 99);
    const Compaction cut = must(compact(slot(checkpoint, {{2, log.substr(0, at)}})));
    CHECK(table_of(cut.bundle.data().view()) == expected);
    CHECK(cut.findings.empty() == (write_segment(prefix(whole)).size() == at));
    for (const int mask : {0x01, 0x80, 0xFF}) {
      std::string flipped = log;
      flipped[at] = static_cast<char>(flipped[at] ^ mask);
      const auto result = compact(slot(checkpoint, {{2, flipped}}));
      CHECK(static_cast<bool>(result) == (whole + 1 == events.size()));
      if (result) {
        CHECK(table_of(result->bundle.data().view()) == expected);
        CHECK(result->findings.at(0).code == "torn-tail");
      }
    }
  }
}

TEST_CASE("a checkpoint that is cut inside a record or damaged is an error") {
  const std::string bytes = binary("before-save.bin");
  std::size_t accepted = 0;
  for (std::size_t at = 4; at < bytes.size(); ++at) {
    accepted += save::Document::parse(bytes.substr(0, at)) ? 1U : 0U;
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ 1);
    CHECK(static_cast<bool>(save::Document::parse(flipped)) ==
          (at >= 6 && at < 10));  // The tick has no checksum.
  }
  CHECK(accepted == 16);  // The cuts between its 16 records, which cannot be detected.
  CHECK_CONTAINS(error_of(save::Document::parse(replaced(bytes, "\3", "\2"))), "version 2");
  CHECK_CONTAINS(error_of(save::Document::parse(binary("wal/save.bin.wal.2"))),
                 "name its checkpoint");
}

TEST_CASE("a torn segment before another is an error unless those ticks are not wanted") {
  const std::vector<Event> events = random_events(200);
  const std::string first = write_segment(std::span(events).first(100));
  const int start = events[100].tick;
  const std::map<int, std::string> segments{{2, first.substr(0, first.size() - 3)},
                                            {start, write_segment(std::span(events).subspan(100))}};
  const std::int32_t safe = events[98].tick - 1;
  CHECK(compact(slot(write_checkpoint({}), segments)).error().hints ==
        std::vector<save::Hint>{{save::Remedy::ReadEarlierTick, std::to_string(safe)}});
  CHECK_FALSE(compact(slot(write_checkpoint({}), segments), {.tick = safe + 1}));
  CHECK(merged(slot(write_checkpoint({}), segments), safe) == modelled({}, events, 1, safe));
  CHECK(must(compact(slot(write_checkpoint({start}), segments))).findings.at(0).code ==
        "log-damage");
}

TEST_CASE("odd logs are read with a warning") {
  const std::string log = binary("wal/save.bin.wal.2");
  const auto first_code = [](const save::Bundle& bundle) {
    return must(compact(bundle)).findings.at(0).code;
  };
  CHECK(first_code(slot(binary("wal/save.bin"), {{2, log + std::string(64, '\0')}})) ==
        "torn-tail");
  CHECK(first_code(slot(binary("wal/save.bin"), {{4, log}})) == "log-gap");
  const Event unknown{static_cast<EventKind>(9), 2};
  CHECK(first_code(slot(write_checkpoint({}), {{2, write_segment({&unknown, 1})}})) ==
        "unknown-record");
  save::Bundle no_checkpoint = slot("", {{2, log}});
  no_checkpoint.parts.erase("");
  CHECK(first_code(no_checkpoint) == "no-checkpoint");
  CHECK_CONTAINS(error_of(compact(binary("after-save.bin"), {.tick = 3})), "is gone");
}
