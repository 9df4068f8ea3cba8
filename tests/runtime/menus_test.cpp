// What a load menu shows, and what a save says about its slot.
#include <fstream>
#include <random>

#include "runtime/game.hpp"
#include "support/stores.hpp"

namespace {

std::size_t bytes_read_so_far() {
  std::string label;
  std::size_t count = 0;
  std::ifstream("/proc/self/io") >> label >> count;
  return count;
}

// Letters that compress to no less than half their size.
std::string random_letters(std::size_t size) {
  std::mt19937 random(3);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same text each time
  std::string text(size, ' ');
  for (char& letter : text) {
    letter = static_cast<char>('a' + random() % 26);
  }
  return text;
}

std::string names_in_menu(const save::SaveSystem& system) {
  std::string names;
  for (const save::SlotInfo& slot : must(system.slots())) {
    names += slot.name + ';';
  }
  return names;
}

}  // namespace

TEST_CASE("a menu of ten 6 MB slots reads under 1 MB") {
  const std::string world = '"' + random_letters(SANITIZED ? 1'200'000 : 6'000'000) + '"';
  const std::string picture = "\x89PNG" + random_letters(20'000);
  for (const int kind : {0, 1, 2}) {
    CAPTURE(kind);
    const Scratch scratch;
    const auto system =
        system_with(scratch, {.active_backend = kind == 2 ? "sqlite" : "local-file",
                              .stores = {{"sqlite", "sqlite:" + scratch.path("s.db")}},
                              .max_slots = 10,
                              .password = kind == 1 ? "secret" : "",
                              .compress = kind == 1});
    Keeps owner("world", world);
    owner.join(*system);
    const auto summarizer = system->set_summarizer(
        [&] { return save::SlotSummary{"", system->settings().slot, picture}; });
    for (int slot = 0; slot < 10; ++slot) {
      must(system->select_slot(slot));
      must(system->save());
    }
    const std::size_t start = bytes_read_so_far();
    const std::vector<save::SlotInfo> menu = must(system->slots());
    const std::size_t after_menu = bytes_read_so_far();
    CHECK(after_menu - start < 1'000'000);
    REQUIRE(menu.size() == 10);
    CHECK((menu[7].summary == save::SlotSummary{"Slot 7", "savegame_slot_7", picture}));
    must(system->load());
    CHECK(bytes_read_so_far() - after_menu > world.size() / 2);  // So the count sees such reads.
  }
}

TEST_CASE("each backend lists slots with their summaries and renames them") {
  on_each_backend([](const TestStore& store, const Stores&) {
    const auto system = taken(save::SaveSystem::open({.active_backend = store.backend,
                                                      .stores = {{store.backend, store.whole}},
                                                      .compress = true,
                                                      .backups = 1,
                                                      .autosaves = 1}));
    CHECK(must(system->slots()).empty());
    save::SlotSummary summary{"Zoë's \"run\"", "{\"day\":3}\n", std::string("\0\xFF}", 3)};
    const auto summarizer = system->set_summarizer([&] { return summary; });
    Keeps owner("a", "[1]");
    owner.join(*system);
    const auto before = std::chrono::system_clock::now() - std::chrono::seconds(1);
    must(system->save());
    owner.state = "[2]";
    must(system->save());
    must(system->autosave().get());
    must(system->retire("boss"));
    must(system->rename_slot("savegame_slot_0", "ann"));
    CHECK(names_in_menu(*system) == "ann;ann.autosave-1;");
    const save::SlotInfo row = must(system->slots()).at(1);
    CHECK((row.summary == summary && row.autosave_of == "ann" && row.saved_at > before));
    must(system->new_game());
    must(system->load());
    CHECK((owner.state == "[2]" && system->is_retired("boss")));
    CHECK_CONTAINS(error_of(system->rename_slot("ann", "ann")), "is not free");
    must(system->delete_save());
    CHECK(must(system->slots()).empty());
  });
}

TEST_CASE("a menu shows damaged and older saves and passes over the game's other files") {
  const Scratch scratch;
  scratch.write("saves/cut.json", zoa({}).substr(0, 20));
  scratch.write("saves/old.json", fixture("lantern/v3.json"));
  scratch.write("saves/options.json", R"({"volume":3})");
  scratch.write("saves/notes.txt", "hello");
  const auto system = system_in(scratch);
  CHECK(names_in_menu(*system) == "cut;old;");
  const std::vector<save::SlotInfo> menu = must(system->slots());
  CHECK_CONTAINS(menu.at(0).problem, "cut.json");
  CHECK(std::chrono::system_clock::to_time_t(menu.at(1).saved_at) == 1798225122);
}

TEST_CASE("a new root has ZOA's members and its slot's metadata, and the .bak stands in for it") {
  const Scratch scratch;
  const auto system = system_in(scratch);
  Keeps owner("a", "[1]");
  owner.join(*system);
  must(system->select_slot(2));
  const save::Document root = must(system->save()).root;
  CHECK(must(system->location()).ends_with("saves/savegame_slot_2.json"));
  for (const auto& [path, json] :
       std::map<std::string, std::string>{{"version", "2"},
                                          {"weaponMods", "[]"},
                                          {"createdUtc", "Z\""},
                                          {"packageSections[0].lastModifiedUtc", "Z\""},
                                          {"slotMetadata.slotIndex", "2"},
                                          {"slotMetadata.displayName", "\"Slot 2\""},
                                          {"slotMetadata.updatedUtc", "Z\""}}) {
    CHECK_MESSAGE(must(root.get({path})).at(0).json.ends_with(json), path);
  }
  REQUIRE(scratch.shell("mv saves/savegame_slot_2.json{,.bak}").exit == 0);
  owner.state = "[2]";
  CHECK(must(system->load()).findings.size() == 1);
  CHECK(owner.state == "[1]");

  const auto failing =
      system->set_summarizer([]() -> save::SlotSummary { throw std::runtime_error("no camera"); });
  CHECK(codes_in(must(system->save()).findings) == "summary-failed;");
  CHECK(scratch.exists("saves/savegame_slot_2.json"));
}
