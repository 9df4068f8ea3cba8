// A backup is there when the save is damaged or gone, and every write to a store can be undone.
#include <algorithm>

#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

constexpr const char* kFortyHours = R"({"hours":40})";
constexpr const char* kCutHours = R"({"hours":41,"bag":[1,)";

// The slot "a" gets a backup of 40 hours. Then another program cuts the save short, or deletes it.
void back_up_and_break(const TestStore& store, const Stores& stores, bool deletes) {
  must(store("a").put(saved(kFortyHours)));
  must(store("a").put(saved(R"({"hours":41})"), {.overwrite = true}));
  const Scratch& scratch = stores.scratch;
  if (!deletes) {
    must(store("a").put(saved(kCutHours), {.overwrite = true, .backup = save::Backup::Skip}));
  } else if (store.backend == "local-file") {
    REQUIRE(scratch.shell("rm saves/a.json").exit == 0);
  } else if (store.backend == "player-prefs") {
    REQUIRE(scratch.shell("sed -i '/save.a/d' saves.prefs").exit == 0);
  } else if (store.backend == "sqlite") {
    scratch.sql("saves.db", "DELETE FROM saves");
  } else if (store.backend == "mysql") {
    stores.mariadb.sql("DELETE FROM saves");
  } else {
    stores.redis.cli("DEL saves:a");
  }
}

// Every byte that the backend has stored.
std::string all_stored_bytes(const TestStore& store, const Stores& stores) {
  if (store.backend == "sqlite") {
    return stores.scratch.sql("saves.db", "SELECT data FROM savetool_parts");
  }
  if (store.backend == "mysql") {
    return stores.mariadb.sql("SELECT data FROM savetool_parts");
  }
  if (store.backend == "redis") {
    return stores.redis.cli(
        "EVAL \"local all = '' for _, key in ipairs(redis.call('KEYS', '*')) do "
        "if redis.call('TYPE', key).ok == 'hash' then "
        "all = all .. table.concat(redis.call('HVALS', key)) end end return all\" 0");
  }
  std::string all;
  for (const auto& [name, bytes] : stores.scratch.files()) {
    all += name.find(".savetool/") == std::string::npos ? "" : bytes;
  }
  return all;
}

}  // namespace

TEST_CASE("restore works over a save that is cut short or gone, and errors name the backup") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    for (const bool deletes : {false, true}) {
      CAPTURE(deletes);
      back_up_and_break(store, stores, deletes);
      CHECK(std::ranges::count(remedies_of(store("a").load()), save::Remedy::RestoreBackup) == 1);
      const Run run = stores.scratch.savetool("restore '" + store.location("a") + "'");
      CHECK(run.exit == 0);
      CHECK_CONTAINS(run.out, "from its backup");
      CHECK(bytes_of(store("a")) == kFortyHours);
      CHECK((all_stored_bytes(store, stores).find(kCutHours) == std::string::npos) == deletes);
      must(store("a").wipe(must(store("a").read())));
      CHECK(all_stored_bytes(store, stores).find("hours") == std::string::npos);
    }
  });
}

TEST_CASE("restore_backup says whether it replaced a sound, a damaged or a missing save") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    for (const bool deletes : {false, true}) {
      back_up_and_break(store, stores, deletes);
      const save::Slot slot = store("a");
      CHECK(must(slot.restore_backup()) == (deletes ? save::RestoreOutcome::ReplacedMissing
                                                    : save::RestoreOutcome::ReplacedDamaged));
      must(slot.replace(must(slot.read()), saved("{}"), true));
      CHECK(must(slot.restore_backup()) == save::RestoreOutcome::Swapped);
      CHECK(bytes_of(slot) == kFortyHours);
      must(slot.wipe(must(slot.read())));
    }
  });
}

TEST_CASE("later saves never erase the sound backup of a save that was cut short or gone") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    for (const bool deletes : {false, true}) {
      CAPTURE(deletes);
      back_up_and_break(store, stores, deletes);
      const save::Slot slot = store("a");
      must(slot.put(saved("[1]"), {.overwrite = true}));
      must(slot.restore());
      CHECK(bytes_of(slot) == kFortyHours);
      must(slot.put(saved("[2]"), {.overwrite = true}));
      must(slot.put(saved("[3]"), {.overwrite = true}));
      CHECK_CONTAINS(all_stored_bytes(store, stores), kFortyHours);
      CHECK(static_cast<bool>(slot.check_movable()) == deletes);
      must(slot.wipe(must(slot.read())));
      CHECK(all_stored_bytes(store, stores).find("hours") == std::string::npos);
    }
  });
}

TEST_CASE("a salvage in place keeps both the sound backup and the damaged bytes") {
  const Scratch scratch;
  scratch.write("a.json", kFortyHours);
  REQUIRE(scratch.savetool("set a.json hours 41 --in-place").exit == 0);
  scratch.write("a.json", kCutHours);
  CHECK_CONTAINS(scratch.savetool("validate a.json").out, "which is in .savetool/a.json~");
  const Run run = scratch.savetool("repair a.json --salvage --in-place");
  CHECK_CONTAINS(run.err, "restore will bring back the older, intact backup instead");
  CHECK_CONTAINS(run.out, "Replaced a.json.\n");
  CHECK_CONTAINS(scratch.savetool("convert-backend a.json b.json --move").err,
                 "a move would delete the intact copy that was set aside in .savetool/a.json~");
  CHECK(scratch.shell("cat .savetool/a.json~/damaged-*.kept").out == kCutHours);
  CHECK(scratch.shell("savetool restore -q a.json && cat a.json").out == kFortyHours);
}

TEST_CASE("restore leaves a later save that is sound, or that it cannot judge") {
  const Scratch scratch(".released/0.1.0");
  scratch.write("folder/ann.json", "[1]");
  CHECK(scratch.savetool("restore folder/ann.json").exit == 1);
  CHECK(scratch.read("folder/ann.json") == "[1]");
  scratch.write("folder/vault.es3", scratch.read("folder/vault.es3").substr(0, 48));
  CHECK(scratch.savetool("restore folder/vault.es3").exit == 1);
  CHECK(scratch.savetool("restore folder/vault.es3 --password-file originals/password.cfg").exit ==
        0);
  CHECK(scratch.read("folder/vault.es3") == scratch.read("originals/vault.es3"));
}

TEST_CASE("set, repair, retire and compact take shards and jobs, and restore undoes their run") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    const Scratch& scratch = stores.scratch;
    const std::string whole = " '" + store.whole + "' ";
    save::Bundle world = saved(fixture("wyrd/binary/wal/save.bin"));
    world.parts[".wal.2"] = fixture("wyrd/binary/wal/save.bin.wal.2");
    std::map<std::string, save::Bundle> before{{"gold1", saved(R"({"gold":1})")},
                                               {"gold2", saved(R"({"gold":2})")},
                                               {"tail", saved(R"({"gold":3}33})")}};
    if (store.backend != "player-prefs") {
      before.emplace("world", world);
    }
    for (const auto& [name, bundle] : before) {
      must(store(name).put(bundle));
    }
    for (const auto& [slot, command] : std::vector<std::pair<std::string, std::string>>{
             {"gold2", "set" + whole + "gold 0 --match 'gold*' --in-place"},
             {"gold1", "retire" + whole + "crate --match 'gold*'"},
             {"tail", "repair" + whole + "--match tail --in-place"},
             {"world", "compact" + whole + "--match world --in-place --run merge"}}) {
      INFO(command);
      if (!before.contains(slot)) {
        continue;
      }
      REQUIRE(scratch.savetool(command + " --jobs 2 --shard 0/2").exit == 0);
      REQUIRE(scratch.savetool(command + " --jobs 2 --shard 1/2").exit == 0);
      CHECK(must(store(slot).read()) != before.at(slot));
      CHECK(scratch.savetool("restore" + whole).exit == 0);
      for (const auto& [name, bundle] : before) {
        CHECK(must(store(name).read()) == bundle);
      }
    }
  });
}

TEST_CASE("undoing a run also restores a slot that has been damaged since") {
  const Scratch scratch;
  scratch.write("saves/a.json", kFortyHours);
  scratch.write("saves/b.json", kFortyHours);
  CHECK_CONTAINS(scratch.savetool("set saves hours 0 --match '*' --in-place").out,
                 "2 written, 0 unchanged, 0 failed.\nsavetool restore --run set-");
  scratch.write("saves/b.json", "");
  CHECK_CONTAINS(scratch.savetool("restore saves").out, "2 restored, 0 saved since.");
  CHECK(scratch.read("saves/b.json") == kFortyHours);
}
