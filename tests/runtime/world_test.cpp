// Worlds in Wyrd.Ecs's files. "threads" in a name puts a test under ThreadSanitizer.
#include <map>
#include <random>

#include "runtime/game.hpp"
#include "support/stores.hpp"

namespace {

using namespace std::chrono_literals;
using save::wyrd::EntityId;
using save::wyrd::WorldFile;

struct Name {
  std::string text;
};
struct Hidden {};

constexpr EntityId kAnn{1, 1};
constexpr EntityId kBob{2, 2};
constexpr save::wyrd::LogOptions kOnlyOnRequest{1h, 1h};

// Restoring appends to `seen`.
save::wyrd::CodecRegistry name_codec(std::string& seen, const std::string& name = "Name",
                                     std::uint32_t hash = 1) {
  save::wyrd::CodecRegistry codecs;
  must(codecs.add_component<Name>(
      {name, [](const Name& value) { return value.text; },
       [](std::string_view bytes) { return Name{std::string(bytes)}; }, hash},
      [&seen](EntityId, const Name& value) { seen += value.text + ';'; }));
  return codecs;
}

std::string names_in(const Scratch& scratch) {
  std::string seen;
  must(WorldFile(scratch.path("w.bin"), name_codec(seen)).load());
  return seen;
}

}  // namespace

TEST_CASE("threads: a load replays the log and a stop merges it") {
  const Scratch scratch;
  std::string seen;
  WorldFile world(scratch.path("w.bin"), name_codec(seen));
  CHECK(error_of(world.load()).starts_with("not-found"));
  must(world.start(world.changes().set(kAnn, Name{"Ann"}), kOnlyOnRequest));
  must(world.commit(world.changes().set(kBob, Name{"Bob"})));
  must(world.commit(world.changes()));
  must(world.commit(world.changes().destroy(kAnn)));
  CHECK(names_in(scratch) == "Ann;");
  must(world.flush());
  CHECK((world.tick() == 3 && scratch.exists("w.bin.wal.2")));
  CHECK(names_in(scratch) == "Bob;");
  CHECK(scratch.savetool("compact w.bin -o merged.bin").exit == 0);
  CHECK_CONTAINS(error_of(world.load()), "stop() it first");
  must(world.stop());
  CHECK(scratch.files().size() == 2);
  CHECK(scratch.read("w.bin") == scratch.read("merged.bin"));
  WorldFile other(scratch.path("w.bin"), name_codec(seen));
  CHECK_CONTAINS(error_of(other.start(other.changes())), "has not loaded");
}

TEST_CASE("threads: a reader sees only whole ticks while the log is written and merged") {
  const Scratch scratch;
  std::string unused;
  WorldFile world(scratch.path("w.bin"), name_codec(unused));
  const auto both = [&](int number) {
    const Name name{std::to_string(number)};
    return world.changes().set(kAnn, name).set(kBob, name);
  };
  must(world.start(both(1), {1ms, 1ms}));
  for (int tick = 2, flushed = 1; tick <= 1000; ++tick) {
    must(world.commit(both(tick)));
    std::string seen;
    const auto loaded = must(WorldFile(scratch.path("w.bin"), name_codec(seen)).load());
    REQUIRE(codes_in(loaded.findings) == std::string());
    REQUIRE(seen == std::to_string(loaded.tick) + ';' + std::to_string(loaded.tick) + ';');
    REQUIRE(loaded.tick >= flushed);
    if (tick % 100 == 0) {
      must(world.flush());
      flushed = tick;
    }
  }
}

TEST_CASE("threads: the log stops for good at a tick that it cannot write") {
  const Scratch scratch;
  std::string seen;
  WorldFile world(scratch.path("w.bin"), name_codec(seen));
  const auto named = [&](const char* text) { return world.changes().set(kAnn, Name{text}); };
  must(world.start(named("first"), kOnlyOnRequest));
  must(world.commit(named("second")));
  CHECK_CONTAINS(error_of(world.commit(named("half").tag<Hidden>(kAnn))),
                 "not registered as a tag");
  CHECK_FALSE(world.commit(named("third")));
  CHECK_FALSE(world.stop());
  CHECK(names_in(scratch) == "second;");

  must(world.start(named("again"), kOnlyOnRequest));
  WorldFile rival(scratch.path("w.bin"), name_codec(seen));
  must(rival.load());
  must(rival.save(rival.changes().set(kBob, Name{"rival"})));
  must(world.commit(named("lost")));
  CHECK_CONTAINS(error_of(world.flush()), "another program has changed");
  CHECK_FALSE(world.stop());
  CHECK_CONTAINS(error_of(world.save(named("lost"))), "Replace::AnySave");
  CHECK(names_in(scratch) == "rival;");
}

TEST_CASE("a world's old names and hashes are migrated and its unknown types are kept") {
  const Scratch scratch;
  using Kind = save::wyrd::RecordKind;
  scratch.write("w.bin",
                save::wyrd::write_checkpoint({7,
                                              {{Kind::Component, kAnn, {}, "Label", 1, "ann"},
                                               {Kind::Component, kAnn, {}, "Mod.Hat", {}, "fez"},
                                               {Kind::Tag, kBob, {}, "Mod.Tall"}}}));
  std::string seen;
  save::wyrd::CodecRegistry codecs = name_codec(seen, "Name", 3);
  must(codecs.add_alias("Label", "Name"));
  must(codecs.add_step("Name", 1, 2, [](std::string_view old) { return std::string(old) + '2'; }));
  CHECK_CONTAINS(error_of(WorldFile(scratch.path("w.bin"), codecs).load()),
                 "/Label: no step from version 0x00000002");
  must(codecs.add_step("Name", 2, 3, [](std::string_view old) { return std::string(old) + '3'; }));
  CHECK_FALSE(codecs.add_tag<Hidden>("Label", [](EntityId) {}));
  WorldFile world(scratch.path("w.bin"), codecs);
  CHECK(codes_in(must(world.load()).findings) == "unregistered-type;unregistered-type;");
  CHECK(seen == "ann23;");
  must(world.start(world.changes().set(kAnn, Name{"ann23"})));
  must(world.commit(world.changes().destroy(kBob)));
  must(world.stop());
  must(world.save(world.changes()));
  CHECK(scratch.read("w.bin") ==
        save::wyrd::write_checkpoint({10, {{Kind::Component, kAnn, {}, "Mod.Hat", {}, "fez"}}}));
  must(world.new_world());
  must(world.save(world.changes(), save::Replace::AnySave));
  CHECK(scratch.read("w.bin") == save::wyrd::write_checkpoint({11}));
}

TEST_CASE("threads: an entity that reuses an id is kept wherever the merges fall") {
  struct Likes {};
  using Things = std::map<std::pair<EntityId, EntityId>, std::string>;  // A name has no target.
  Things loaded;
  save::wyrd::CodecRegistry codecs;
  must(codecs.add_component<Name>(
      {"Name", [](const Name& value) { return value.text; },
       [](std::string_view bytes) { return Name{std::string(bytes)}; }},
      [&](EntityId entity, const Name& value) { loaded[{entity, {}}] = value.text; }));
  must(codecs.add_relation<Likes>(
      {"Likes", [](const Likes&) { return std::string(); },
       [](std::string_view) { return Likes{}; }},
      [&](EntityId from, EntityId to, Likes) { loaded[{from, to}] = ""; }));
  for (const auto merge_every : {1ms, 3'600'000ms}) {
    const Scratch scratch;
    std::mt19937 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): seeded on purpose
    Things expected;
    const auto check_files = [&] {
      loaded.clear();
      must(WorldFile(scratch.path("w.bin"), codecs).load());
      REQUIRE((loaded == expected));
    };
    WorldFile world(scratch.path("w.bin"), codecs);
    must(world.start(world.changes(), {1h, merge_every}));
    for (int tick = 1; tick <= 120; ++tick) {
      save::wyrd::Changes changes = world.changes();
      for (int change = 0; change < 3; ++change) {
        const EntityId one{1, random() % 4};
        const EntityId other{1, random() % 4};
        switch (random() % 5) {
          case 0:
            changes.destroy(one);
            std::erase_if(expected, [&](const auto& each) {
              return each.first.first == one || each.first.second == one;
            });
            break;
          case 1: changes.create(one); break;
          case 2:
            changes.link(one, other, Likes{});
            expected[{one, other}] = "";
            break;
          default: changes.set(one, Name{expected[{one, {}}] = std::to_string(tick)});
        }
      }
      must(world.commit(changes));
      if (tick % 6 == 0) {
        must(world.flush());
        check_files();
      }
    }
    must(world.stop());
    check_files();
  }
}

TEST_CASE("threads: a reused id is saved without the unknown records of the old entity") {
  const Scratch scratch;
  using Kind = save::wyrd::RecordKind;
  scratch.write("w.bin", save::wyrd::write_checkpoint({1, {{Kind::Tag, kBob, {}, "Mod.Tall"}}}));
  std::string seen;
  WorldFile world(scratch.path("w.bin"), name_codec(seen));
  must(world.load());
  must(world.start(world.changes()));
  must(world.commit(world.changes().destroy(kBob)));
  must(world.stop());
  must(world.save(world.changes().set(kBob, Name{"Rob"})));
  CHECK(scratch.read("w.bin") ==
        save::wyrd::write_checkpoint({4, {{Kind::Component, kBob, {}, "Name", 1, "Rob"}}}));
}

TEST_CASE("threads: a world is logged and merged in each backend that can hold it") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    save::Vector3 at;
    std::int32_t gold = 0;
    save::wyrd::CodecRegistry codecs;
    must(codecs.add_component<save::Vector3>(save::wyrd::json_codec<save::Vector3>("At"),
                                             [&](EntityId, save::Vector3 value) { at = value; }));
    must(codecs.add_component<std::int32_t>(save::wyrd::binary_codec<std::int32_t>("Gold"),
                                            [&](EntityId, std::int32_t value) { gold = value; }));
    WorldFile world(store.location("w"), codecs);
    const auto started =
        world.start(world.changes().set(kAnn, save::Vector3{0.1F, 2, 3}), {1ms, 5ms});
    if (store.backend == "player-prefs") {
      CHECK_CONTAINS(error_of(started), "text");
      return;
    }
    must(started);
    for (std::int32_t tick = 1; tick <= 20; ++tick) {
      must(world.commit(world.changes().set(kAnn, tick)));
      must(world.flush());
      must(WorldFile(store.location("w"), codecs).load());
      REQUIRE((gold == tick && at == save::Vector3{0.1F, 2, 3}));
    }
    must(world.stop());
    CHECK_FALSE(must(store("w").read()).has_log());
    CHECK(stores.scratch.savetool("validate '" + store.location("w") + "'").exit == 0);
  });
}

TEST_CASE("the example game falls back to an autosave, and has a menu and a practice night") {
  const Scratch scratch;
  REQUIRE(
      scratch.shell("export LANTERN_PASSWORD=x; lantern play saves && lantern play saves").exit ==
      0);
  CHECK(scratch.shell("LANTERN_PASSWORD=x lantern menu saves | tr -d '\\r'").out ==
        "savegame_slot_0: night 2\nsavegame_slot_0.autosave-1: night "
        "1\nsavegame_slot_0.autosave-2: night 2\n");
  const Run run = scratch.shell(std::string("truncate -s -40 ") + kSlotFile +
                                "; LANTERN_PASSWORD=x lantern play saves");
  CHECK_CONTAINS(run.err, "autosave-2.json was loaded instead of");
  CHECK_CONTAINS(run.out, "Night 3");
  CHECK_CONTAINS(scratch.shell("lantern play practice:ann").out, "Night 1");
}

TEST_CASE("the example game killed 200 times recovers a state that it was in") {
  const Scratch scratch;
  std::mt19937 random(8);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same moments each time
  std::uniform_real_distribution<double> moment(0.001, 0.04);
  REQUIRE(scratch.shell("lantern sail sea.bin 60").exit == 0);
  std::string recovered = scratch.shell("lantern look sea.bin").out;
  int with_log = 0;
  for (int kills = 0; kills < (SANITIZED ? 20 : 200); ++kills) {
    // The moment counts from its first line, which it prints just before its first checkpoint.
    const Run run = scratch.shell(
        "rm -f lived; lantern sail sea.bin 1000000 >lived & until [ -s lived ] || ! kill -0 $!; do "
        ":; done; sleep " +
        std::to_string(moment(random)) + "; kill -KILL $!; wait $!");
    REQUIRE(run.exit == 137);
    const std::string lived = recovered + scratch.read("lived");
    with_log += scratch.shell("ls sea.bin.wal.*").exit == 0 ? 1 : 0;
    const Run look = scratch.shell("lantern look sea.bin");
    REQUIRE(look.exit == 0);
    REQUIRE(look.err == std::string());
    REQUIRE(look.out.starts_with("state "));
    const std::size_t at = lived.find(look.out);
    REQUIRE(at != std::string::npos);
    const std::size_t flushed = lived.rfind("flushed ");
    REQUIRE((flushed == std::string::npos ||
             std::stoi(look.out.substr(6)) >= std::stoi(lived.substr(flushed + 8))));
    recovered = look.out;
  }
  CHECK(with_log > 0);
  CHECK(std::stoi(recovered.substr(6)) > 100);
  CHECK(scratch.savetool("validate sea.bin").exit == 0);
  CHECK(scratch.shell("lantern sail sea.bin 1 >/dev/null; ls -A | grep -c pending").out == "0\n");
}

TEST_CASE("the example game's own traces hold the project file's steps") {
  const Scratch scratch;
  scratch.write("savetool.json", fixture("lantern/savetool.json"));
  REQUIRE(scratch
              .shell("for r in 1 2 3; do lantern play saves $r && cp saves/*0.json v$r.json && "
                     "lantern trace v$r.json >v$r.trace.json || exit; done")
              .exit == 0);
  CHECK(scratch.savetool("replay v?.json --strict").exit == 0);
  CHECK(scratch.savetool("validate saves/*0.json").exit == 0);
  CHECK(scratch.read(std::string(kSlotFile) + ".retired") == "crate-1\n");
  CHECK_CONTAINS(scratch.shell("lantern play saves 2").err, "never downgraded");
  scratch.write("savetool.json", replaced(scratch.read("savetool.json"), "brass", "glass"));
  CHECK_CONTAINS(scratch.savetool("replay v1.json --bless").out,
                 "from version 2 to 3 gives another result");
}

TEST_CASE("the example game plays on from the stored saves of each release") {
  for (const int release : {1, 2, 3}) {
    const Scratch scratch;
    scratch.write(kSlotFile, fixture("lantern/v" + std::to_string(release) + ".json"));
    const Run run = scratch.shell("lantern play saves");
    CHECK(run.err == std::string());
    CHECK_CONTAINS(run.out, "Night " + std::to_string(release + 1) + ": the lamp is lit. Oil " +
                                std::to_string(11 - release));
  }
}
