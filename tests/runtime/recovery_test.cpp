// A game's slot after damage, a crash or a write that cannot be done.
#include <algorithm>
#include <filesystem>

#include "runtime/game.hpp"

namespace {

std::size_t count_files(const Scratch& scratch, const std::string& name,
                        const std::string& content) {
  return static_cast<std::size_t>(std::ranges::count_if(scratch.files(), [&](const auto& file) {
    return file.first.ends_with(name) && file.second.find(content) != std::string::npos;
  }));
}

// Leaves 41 hours in the save and 40 in its backup, and then cuts the save short or deletes it.
void play_and_lose(const Scratch& scratch, const save::SaveBackendSettings& settings, bool cut) {
  const auto system = taken(save::SaveSystem::open(settings));
  Keeps clock("clock");
  clock.join(*system);
  for (const char* hours : {"[40]", "[41]"}) {
    clock.state = hours;
    must(system->save());
  }
  if (cut) {
    std::filesystem::resize_file(scratch.path(kSlotFile), 128);
  } else {
    std::filesystem::remove(scratch.path(kSlotFile));
  }
}

}  // namespace

TEST_CASE("a game brings back the backup of a save that is damaged or missing") {
  for (const bool cut : {true, false}) {
    for (const char* password : {"", "secret"}) {
      const Scratch scratch;
      const save::SaveBackendSettings settings{.stores = {{"local-file", scratch.path("saves")}},
                                               .password = password};
      const auto system = taken(save::SaveSystem::open(settings));
      CHECK(error_of(system->restore_backup()).starts_with("not-found"));
      play_and_lose(scratch, settings, cut);
      Keeps clock("clock");
      clock.join(*system);
      CHECK(std::ranges::count(remedies_of(system->load()), save::Remedy::RestoreBackup) == 1);
      must(system->restore_backup());
      must(system->load());
      CHECK(clock.state == "[40]");
      must(system->stop());
    }
  }
}

TEST_CASE("a new game in the slot of a lost save never erases its backup") {
  for (const bool cut : {true, false}) {
    const Scratch scratch;
    play_and_lose(scratch, {.stores = {{"local-file", scratch.path("saves")}}}, cut);
    const auto system = system_in(scratch);
    Keeps clock("clock");
    clock.join(*system);
    CHECK(static_cast<bool>(system->start()) != cut);
    must(system->new_game());
    for (const char* hours : {"[0]", "[1]", "[2]"}) {
      clock.state = hours;
      must(system->save(cut ? save::Replace::AnySave : save::Replace::OwnSave));
      CHECK(count_files(scratch, "", "[40]") > 0);
    }
  }
}

TEST_CASE("the next write removes the pending files of killed writes") {
  for (const std::string slot : {"a.json", "link.json", "'prefs:prefs?slot=a'"}) {
    const Scratch scratch;
    scratch.write("a.json", "[0]");
    REQUIRE(scratch
                .shell("mkdir far; cp a.json far; ln -s far/a.json link.json; "
                       "savetool convert-backend a.json 'prefs:prefs?slot=a'")
                .exit == 0);
    const auto set = [&](int number) {
      return "savetool set " + slot + " /0 " + std::to_string(number) + " --in-place";
    };
    std::size_t left = 0;
    for (int call = 1; call <= 16; ++call) {
      scratch.shell("FAULT=kill FAULT_AT=" + std::to_string(call) +
                    " LD_PRELOAD='" FAIL_CALLS "' " + set(call));
      left += count_files(scratch, ".pending", "");
      REQUIRE(scratch.shell(set(100 + call)).exit == 0);
      CHECK(count_files(scratch, ".pending", "") == 0);
    }
    CHECK(left > 0);
  }
}

TEST_CASE("a pending file stays while its writer holds it") {
  const Scratch scratch;
  scratch.write("a.json", "[0]");
  scratch.shell("FAULT=kill FAULT_AT=2 LD_PRELOAD='" FAIL_CALLS
                "' savetool set a.json /0 1 --in-place");
  REQUIRE(count_files(scratch, ".pending", "") == 1);
  CHECK(scratch.shell("flock .savetool-*.pending savetool set a.json /0 2 --in-place").exit == 0);
  CHECK(count_files(scratch, ".pending", "") == 1);
}

TEST_CASE("a part that a folder cannot hold is refused before anything is written") {
  const Scratch scratch;
  const auto system = system_in(scratch);
  must(system->save());
  const auto before = scratch.files();
  const save::Slot slot = must(must(save::Store::open(must(system->location()))).slot());
  for (const char* part : {"screenshot.png", ".meta"}) {
    save::Bundle next(zoa({}));
    next.parts[part] = std::string("\x89PNG");
    const auto written = slot.replace(must(slot.read()), next);
    CHECK_CONTAINS(error_of(written), "a folder cannot hold its part");
    CHECK(written.error().storage == save::StorageState::Unchanged);
    CHECK(scratch.files() == before);
  }
}

TEST_CASE("savetool passes over the sidecar of a save") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"a", 1, "[7]"}}));
  scratch.write("saves/savegame_slot_0.meta", R"({"time":12})");
  CHECK(scratch.savetool("get 'file:saves?slot=savegame_slot_0' [0] --section a").out == "7\n");
  CHECK(scratch.savetool("validate saves").exit == 0);
}
