// Numbered backups, autosaves, and the fall-back to the newest sound save.
#include "runtime/game.hpp"

namespace {

// One run of a game whose state is a number.
struct Counter {
  explicit Counter(const Scratch& scratch, const std::string& password = "")
      : system(system_with(scratch, {.password = password, .backups = 2, .autosaves = 3})) {
    owner.join(*system);
  }
  void save_at(int number) {
    owner.state = std::to_string(number);
    must(system->save());
  }
  void autosave_at(int number) {
    owner.state = std::to_string(number);
    must(system->autosave().get());
  }

  std::unique_ptr<save::SaveSystem> system;
  Keeps owner{"n"};
};

std::string numbers_in(const Scratch& scratch, const std::string& kind) {
  return scratch
      .shell("for f in saves/*." + kind + "-?.json; do savetool get $f '' --section n; done")
      .out;
}

}  // namespace

TEST_CASE("backups and autosaves replace their oldest, also after a restart") {
  const Scratch scratch;
  for (int run = 0; run < 2; ++run) {
    Counter game(scratch);
    CHECK(must(game.system->start()) == (run == 1));
    for (const int step : {1, 2}) {
      game.autosave_at(100 + 10 * run + step);
      game.save_at(10 * run + step);
      game.save_at(10 * run + step);  // It changes nothing, and so pushes out no backup.
    }
  }
  CHECK(numbers_in(scratch, "autosave") == "112\n102\n111\n");
  CHECK(numbers_in(scratch, "backup") == "11\n2\n");
  CHECK(scratch.savetool("validate saves").exit == 0);
  CHECK_CONTAINS(error_of(Counter(scratch).system->autosave().get()), "has not loaded");
  CHECK_CONTAINS(error_of(system_in(scratch)->autosave().get()), "must be above 0");
}

TEST_CASE("a fall-back takes the newest sound save and names each that it passed over") {
  const Scratch scratch;
  CHECK(error_of(Counter(scratch).system->load_newest_sound()).starts_with("not-found"));
  {
    Counter game(scratch);
    game.save_at(1);
    game.autosave_at(2);
    game.save_at(3);
    game.autosave_at(4);
  }
  const auto newest = [&] {
    Counter game(scratch);
    const save::RestoreReport report = must(game.system->load_newest_sound());
    return game.owner.state + ' ' + report.slot.substr(15) + ' ' + codes_in(report.findings);
  };
  const auto cut = [&](const std::string& name) {
    const std::string file = "saves/savegame_slot_0" + name + ".json";
    scratch.write(file, scratch.read(file).substr(0, scratch.read(file).size() - 9));
  };
  CHECK(newest() == "4 .autosave-2 ");
  cut(".autosave-2");
  CHECK(newest() == "3  fell-back;");
  cut("");
  CHECK(newest() == "2 .autosave-1 fell-back;fell-back;");
  cut(".autosave-1");
  CHECK(newest() == "1 .backup-1 fell-back;fell-back;fell-back;");

  Counter game(scratch);
  CHECK(error_of(game.system->load()).starts_with("damaged"));
  must(game.system->load_newest_sound());
  game.save_at(5);
  CHECK(newest() == "5  ");
  CHECK(numbers_in(scratch, "backup") == "1\n");
}

TEST_CASE("neither a wrong password nor a later build's save is a reason to fall back") {
  const Scratch scratch;
  Counter first(scratch, "right");
  first.autosave_at(1);
  const auto before = scratch.files();
  Counter second(scratch, "wrong");
  CHECK_CONTAINS(error_of(second.system->load_newest_sound()), "password");
  CHECK_FALSE(second.system->autosave().get());
  CHECK((scratch.files() == before));

  scratch.write(kSlotFile, replaced(zoa({}, 3), "{", R"({"slotMetadata":{"serial":9},)"));
  CHECK_CONTAINS(error_of(first.system->load_newest_sound()), "newer than 2");
}

TEST_CASE("savetool reads a save that is compressed and encrypted") {
  const Scratch scratch;
  const auto system = system_with(scratch, {.password = "secret", .compress = true});
  Keeps owner("a", '"' + std::string(9000, 'x') + '"');
  owner.join(*system);
  CHECK(must(system->save()).root.wrappers().size() == 2);
  CHECK(scratch.read(kSlotFile).size() < 900);
  CHECK(scratch.shell("SAVETOOL_PASSWORD=secret savetool get saves/*.json '' --section a").out ==
        owner.state + '\n');
}

TEST_CASE("a wrong or missing password never falls back to a plain save") {
  for (const bool in_autosave : {false, true}) {
    const Scratch scratch;
    Counter plain(scratch);
    plain.save_at(1);
    plain.save_at(2);
    Counter locked(scratch, "right");
    must(locked.system->load());
    in_autosave ? locked.autosave_at(3) : locked.save_at(3);
    for (const char* password : {"typo", ""}) {
      CHECK(error_of(Counter(scratch, password).system->load_newest_sound()).starts_with("usage"));
    }
  }
}

TEST_CASE("the newest save is found after the number of autosaves has changed") {
  const Scratch scratch;
  Counter first(scratch);
  first.save_at(1);
  for (const int number : {2, 3, 4}) {
    first.autosave_at(number);
  }
  must(first.system->delete_slot("savegame_slot_0.autosave-2"));
  const auto without = system_in(scratch);
  Keeps owner("n");
  owner.join(*without);
  must(without->load_newest_sound());
  CHECK(owner.state == "4");
  must(without->new_game());
  must(without->select_slot(0));
  owner.state = "5";
  must(without->save(save::Replace::AnySave));
  Counter later(scratch);
  must(later.system->load_newest_sound());
  CHECK(later.owner.state == "5");
  must(system_with(scratch, {.autosaves = 1})->delete_save());
  CHECK(must(later.system->slots()).empty());
}

TEST_CASE("a fall-back never reaches the playthrough that a new game has replaced") {
  const Scratch scratch;
  Counter game(scratch);
  game.save_at(1);
  game.autosave_at(2);
  must(game.system->new_game());
  must(game.system->save(save::Replace::AnySave));
  const std::vector<save::SlotInfo> menu = must(game.system->slots());
  CHECK(menu.at(0).playthrough != menu.at(1).playthrough);
  scratch.write(kSlotFile, scratch.read(kSlotFile).substr(0, scratch.read(kSlotFile).size() - 9));
  CHECK_CONTAINS(error_of(game.system->load_newest_sound()), "cut short");
  scratch.write(kSlotFile, fixture("lantern/v3.json"));
  CHECK(must(game.system->load_newest_sound()).slot == "savegame_slot_0");
}

TEST_CASE("a slot that has only autosaves is not taken for empty") {
  const Scratch scratch;
  Counter(scratch).autosave_at(1);
  Counter game(scratch);
  CHECK_CONTAINS(error_of(game.system->start()), "load_newest_sound() loads it");
  CHECK_CONTAINS(error_of(game.system->autosave().get()), "Replace::AnySave");
  CHECK_FALSE(game.system->stop());
  must(game.system->load_newest_sound());
  CHECK((game.owner.state == "1" && game.system->stop()));
}

TEST_CASE("an id that is retired after an autosave was loaded reaches the slot too") {
  const Scratch scratch;
  Counter first(scratch);
  first.save_at(1);
  first.autosave_at(2);
  Counter second(scratch);
  must(second.system->load_newest_sound());
  must(second.system->retire("boss"));
  Counter third(scratch);
  must(third.system->load());
  CHECK(third.system->is_retired("boss"));
  second.save_at(3);
}
