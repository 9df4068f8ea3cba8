// A save system and its storage.
#include <filesystem>
#include <map>

#include "runtime/game.hpp"
#include "runtime/shelf.hpp"
#include "support/stores.hpp"

TEST_CASE("a game saves and loads and retires and deletes on each backend") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    const save::SaveBackendSettings settings{store.backend, {{store.backend, store.whole}}};
    const auto first = taken(save::SaveSystem::open(settings));
    Keeps before("a", "[9007199254740993]");
    before.join(*first);
    CHECK_FALSE(must(first->start()));
    must(first->retire("early"));
    must(first->stop());
    must(first->retire("crate"));
    CHECK(stores.scratch.savetool("get '" + must(first->location()) + "' [0] --section a").out ==
          "9007199254740993\n");

    const auto second = taken(save::SaveSystem::open(settings));
    Keeps after("a");
    after.join(*second);
    CHECK(must(second->start()));
    CHECK(after.state == before.state);
    CHECK((second->is_retired("early") && second->is_retired("crate")));
    must(second->delete_save());
    CHECK(error_of(second->load()).starts_with("not-found"));
  });
}

TEST_CASE("a save that the game did not load is never replaced by accident") {
  const Scratch scratch;
  for (const std::string& unloadable :
       {std::string("{\"version\":2,"), zoa({}, 3), std::string("[1]")}) {
    scratch.write(kSlotFile, unloadable);
    const auto system = system_in(scratch);
    CHECK_FALSE(system->start());
    CHECK_CONTAINS(error_of(system->stop()), "has not loaded; Replace::AnySave replaces it");
    CHECK(scratch.read(kSlotFile) == unloadable);
    must(system->save(save::Replace::AnySave));
    CHECK(scratch.savetool(std::string("restore ") + kSlotFile).exit == 0);
    CHECK(scratch.read(kSlotFile) == unloadable);
    CHECK_CONTAINS(error_of(system->save()), "has been changed since");
  }
}

TEST_CASE("numbered slots have a maximum and each playthrough keeps to its own") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"mod", 1, "[1]"}}));
  const auto system = system_in(scratch);
  Keeps a("a");
  a.join(*system);
  CHECK_CONTAINS(error_of(system->select_slot(3)), "max_slots is 3");
  CHECK_FALSE(system->select_slot(-1));
  must(system->load());
  must(system->retire("crate"));
  must(system->select_slot(2));
  must(system->save());
  CHECK(scratch.read("saves/savegame_slot_2.json.retired") == "crate\n");
  must(system->load());
  must(system->select_slot(0));
  must(system->save());
  must(system->select_slot(2));
  a.state = "[5]";
  must(system->new_game());
  CHECK(a.state == "{}");
  CHECK_CONTAINS(error_of(system->save()), "has not loaded");
  CHECK(must(system->save(save::Replace::AnySave)).root.sections().size() == 1);
  CHECK_FALSE(scratch.exists("saves/savegame_slot_2.json.retired"));
  must(system->select_slot("../out"));
  CHECK_CONTAINS(error_of(system->save()), "cannot be the name of a save");
}

TEST_CASE("saves stay where they were when the game changes its working directory") {
  const Scratch scratch;
  const std::filesystem::path before = std::filesystem::current_path();
  scratch.write("assets/font", "");
  std::filesystem::current_path(scratch.path(""));
  const auto system = taken(save::SaveSystem::open({}));
  save::wyrd::WorldFile world("world.bin", {});
  std::filesystem::current_path("assets");
  CHECK((system->save() && world.save(world.changes())));
  std::filesystem::current_path(before);
  CHECK((scratch.exists(kSlotFile) && scratch.exists("world.bin")));
}

TEST_CASE("start and stop do nothing where the settings say so") {
  const Scratch scratch;
  scratch.write(kSlotFile, "damaged");
  const auto system =
      taken(save::SaveSystem::open({.stores = {{"local-file", scratch.path("saves")}},
                                    .load_on_start = false,
                                    .save_on_exit = false,
                                    .pretty_print = false}));
  Keeps a("a");
  a.join(*system);
  CHECK_FALSE(must(system->start()));
  must(system->stop());
  CHECK(text_of(must(system->capture_root()).root).find_first_of(" \n") == std::string::npos);
  CHECK(scratch.files().size() == 1);
}

TEST_CASE("a game may bring its own backend and falls back only on request") {
  const Scratch scratch;
  std::map<std::string, save::Bundle> slots;
  std::string trouble;
  save::SaveBackendRegistry backends;
  must(backends.add({"shelf",
                     "shelf",
                     {},
                     [&](const auto&, const auto&) {
                       return std::unique_ptr<save::SaveBackend>(std::make_unique<Shelf>(slots));
                     },
                     [&] { return trouble; }}));
  save::SaveBackendSettings settings{
      "shelf", {{"shelf", "shelf:top"}, {"local-file", scratch.path("saves")}}};
  must(taken(save::SaveSystem::open(settings, {}, backends))->save());
  CHECK(slots.contains("savegame_slot_0"));
  trouble = "it fell down";
  CHECK(error_of(save::SaveSystem::open(settings, {}, backends)) ==
        "unavailable: the backend shelf is unavailable: it fell down");
  settings.fall_back = true;
  const auto system = taken(save::SaveSystem::open(settings, {}, backends));
  CHECK_CONTAINS(system->fall_back_reason(), "it fell down");
  CHECK(system->settings().active_backend == "local-file");
  must(system->save());
  CHECK(scratch.exists(kSlotFile));
  CHECK_CONTAINS(error_of(save::SaveSystem::open({"sqlite", {{"sqlite", "saves.db"}}})),
                 "starts with \"sqlite:\"");
}

TEST_CASE("a retired list is written at once and a failure to write it is told") {
  const Scratch scratch;
  const std::string list = std::string(kSlotFile) + ".retired";
  scratch.write(kSlotFile, zoa({}));
  scratch.write(list, "a\n\x01\nb\n");
  const auto system = system_in(scratch);
  CHECK_CONTAINS(error_of(system->retire("early")), "early is retired for this run, but");
  CHECK(codes_in(must(system->load()).findings) == "damaged-retired-list;");
  CHECK((system->is_retired("early") && system->is_retired("b")));
  CHECK(scratch.savetool(std::string("retire ") + kSlotFile + " by-hand").exit == 0);
  must(system->unretire("a"));
  CHECK(scratch.read(list) == "\x01\nb\nby-hand\nearly\n");
  CHECK_CONTAINS(error_of(system->retire("two\nlines")), "cannot be retired");
  must(system->forget_retired());
  CHECK_FALSE((scratch.exists(list) || system->is_retired("by-hand")));
  CHECK(scratch.read(kSlotFile) == zoa({}));

  REQUIRE(scratch.shell("mkdir " + list).exit == 0);
  CHECK_CONTAINS(error_of(system->retire("c")), "a later one could bring it back");
  CHECK(system->is_retired("c"));
  REQUIRE(scratch.shell("rmdir " + list).exit == 0);
  must(system->save());
  CHECK(scratch.read(list) == "c\n");
}

TEST_CASE("each built-in backend has a name to show") {
  const save::SaveBackendRegistry backends;
  std::string names;
  for (const save::SaveBackendProvider& provider : backends.providers()) {
    names += provider.display_name + ';';
  }
  CHECK(names == "Local files;Unity PlayerPrefs;SQLite;MySQL or MariaDB;Redis;Folder as one save;");
}

TEST_CASE("an id that is retired before the first save is on disk") {
  const Scratch scratch;
  const auto system = system_in(scratch);
  must(system->retire("early"));
  CHECK(system->retired_list_is_stored());
  const auto later = system_in(scratch);
  CHECK_FALSE(must(later->start()));
  CHECK((later->is_retired("early") && must(later->slots()).empty()));
  must(later->stop());
  CHECK(scratch.read(std::string(kSlotFile) + ".retired") == "early\n");
}
