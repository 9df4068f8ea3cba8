// What passes from one playthrough, slot or release of a game to the next.
#include "runtime/prop.hpp"
#include "runtime/shelf.hpp"

TEST_CASE("an id that is retired in one slot stays alive in the others") {
  const Scratch scratch;
  Stage game(system_in(scratch));
  save::SaveSystem& system = *game.system;
  must(game.scene.spawn("loot", "crate", "c7"));
  for (const char* slot : {"manual", "auto"}) {
    must(system.select_slot(slot));
    must(system.save());
  }
  must(system.retire("c7"));
  must(system.select_slot("manual"));
  must(system.retire("c8"));
  CHECK(scratch.read("saves/manual.json.retired") == "c8\n");
  must(system.load());
  must(system.select_slot("auto"));
  CHECK(must(system.save()).findings.empty());
  CHECK(scratch.read("saves/auto.json.retired") == "c8\n");

  must(system.new_game());
  CHECK_FALSE(system.retire("c7"));
  must(system.load());
  CHECK((game.scene.find("c7") != nullptr && !system.is_retired("c7")));
}

TEST_CASE("an object keeps no part that the loaded save lacks") {
  const Scratch scratch;
  scratch.write(
      kSlotFile,
      zoa({{"libsave.scene", 1, R"({"objects":[{"id":"door"},{"id":"c","prefabKey":"crate"}]})"}}));
  Stage game(system_in(scratch));
  Prop door;
  const auto registration = taken(game.scene.add("door", door));
  for (int round = 0; round < 2; ++round) {
    door.set(7);
    CHECK(must(game.system->load()).findings.empty());
    CHECK((door.get() == 0 && game.prop("c").get() == 0));
    game.prop("c").set(9);
  }
}

TEST_CASE("a place that failed to restore stays as it was saved") {
  const Scratch scratch;
  Stage game(system_in(scratch));
  Prop cart;
  const auto registration = taken(game.scene.add("cart", cart));
  cart.where = {{.position = {10, 20, 30}}, "ship"};
  must(game.system->save());
  const std::string before = scratch.read(kSlotFile);
  cart.where = {};
  cart.place_throws = true;
  CHECK_CONTAINS(must(game.system->load()).failures(), "cart: its place: it threw");
  CHECK_CONTAINS(must(game.system->save()).failures(), "cart: its place stays as it was saved");
  CHECK(scratch.read(kSlotFile) == before);
}

TEST_CASE("an owner whose section fails shows nothing of the playthrough before") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"purse", 2, "[1]"}}));
  const auto system = system_in(scratch);
  Keeps purse("purse", "[9999]");
  purse.join(*system);
  CHECK(codes_in(must(system->load()).findings) == "newer-than-owner;");
  CHECK(purse.state == "{}");
  must(system->save());
  CHECK(payload_in(scratch, "purse") == "[1]");
}

TEST_CASE("stop fails on a first run for an owner that was ready and no longer is") {
  for (const bool was_ready : {false, true}) {
    const Scratch scratch;
    const auto system = system_in(scratch);
    Keeps player("player");
    player.is_ready = false;
    player.join(*system);
    CHECK_FALSE(must(system->start()));
    player.is_ready = was_ready;
    system->deliver_pending();
    player.is_ready = false;
    CHECK_CONTAINS(error_of(system->stop()), was_ready ? "player: not saved" : "no error");
  }
}

TEST_CASE("an autosave does not hide that an owner or object left without a capture") {
  const Scratch scratch;
  Stage game(system_in(scratch));
  must(game.system->new_game());
  for (const bool hands_over : {false, true}) {
    {
      Keeps level("level");
      Prop door;
      level.join(*game.system);
      const auto registration = taken(game.scene.add("door", door));
      must(game.system->save());
      level.state = "[99]";
      must(hands_over ? game.system->capture_root() : game.system->save());
    }
    must(game.system->capture_root());
    CHECK(codes_in(must(game.system->save()).findings) ==
          (hands_over ? "" : "left-uncaptured;left-uncaptured;"));
    must(game.system->stop());
  }
  Prop enemy;
  auto registration = taken(game.scene.add("enemy", enemy));
  game.scene.remove("enemy");
  registration.end();
  must(game.system->stop());
}

TEST_CASE("an added object never takes the id of a saved instance") {
  const Scratch scratch;
  Stage game(system_in(scratch));
  must(game.scene.spawn("cave", "crate", "chest"));
  game.prop("chest").set(8);
  must(game.system->save());
  must(game.scene.unload_instances("cave"));
  Prop town;
  CHECK_CONTAINS(error_of(game.scene.add("chest", town)), "PK-REF-003: a saved instance");
  CHECK(game.scene.load_instances("cave").empty());
  CHECK(game.prop("chest").get() == 8);

  Stage later(system_in(scratch));
  const auto registration = taken(later.scene.add("chest", town));
  const std::string before = scratch.read(kSlotFile);
  CHECK(codes_in(must(later.system->load()).findings) == "PK-REF-003;");
  CHECK(codes_in(must(later.system->save()).findings) == "PK-REF-003;");
  CHECK((town.get() == 0 && scratch.read(kSlotFile) == before));
  later.scene.remove("chest");
  must(later.system->stop());
  CHECK(scratch.read(kSlotFile).find("cave") == std::string::npos);
}

TEST_CASE("an unloaded set keeps what is spawned into it, and a load makes all of it") {
  const Scratch scratch;
  const std::vector<std::string> both{"old", "sent"};
  Stage game(system_in(scratch));
  must(game.scene.spawn("cave", "crate", "old"));
  must(game.scene.unload_instances("cave"));
  must(game.scene.spawn("cave", "crate", "sent"));
  CHECK(game.scene.load_instances("cave").empty());
  CHECK(game.scene.instances("cave") == both);

  must(game.scene.unload_instances("cave"));
  must(game.system->save());
  must(game.system->load());
  CHECK(game.scene.instances("cave") == both);
}

TEST_CASE("an owner whose parent has left the game is restored and saved") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"dlc", 1, "[1]"}, {"bag", 1, "[5]"}, {"hat", 1, "[6]"}}));
  const auto system = system_in(scratch);
  Keeps bag("bag");
  Keeps hat("hat");
  Keeps dlc("dlc");
  bag.above = hat.above = "dlc";
  bag.join(*system);
  CHECK(codes_in(must(system->load()).findings) == "missing-parent;");
  CHECK(bag.state == "[5]");
  bag.state = "[7]";
  must(system->stop());
  CHECK(payload_in(scratch, "dlc") + payload_in(scratch, "bag") == "[1][7]");

  hat.on_call = [&] {
    if (dlc.restores == 0) {
      throw std::runtime_error("no dlc");
    }
  };
  hat.join(*system);
  CHECK(system->last_load().failures().empty());
  system->deliver_pending();
  CHECK(system->last_load().failures() == "hat: it threw: no dlc");
  dlc.join(*system);
  CHECK((hat.state == "[6]" && bag.restores == 1 && system->last_load().failures().empty()));
}

TEST_CASE("a damaged or repeated section costs no other owner its state") {
  const std::string sound = R"({"packageId":"b","schemaVersion":1,"payload":"[2]"})";
  const std::string twin = R"({"packageId":"a","schemaVersion":1,"payload":"[1]"})";
  for (const std::string& bad : {replaced(twin, ":1,", ":null,"), twin + ',' + twin}) {
    for (const std::string& rest : {std::string(), ',' + sound}) {
      for (const char* version : {"1", "2"}) {
        const Scratch scratch;
        scratch.write(kSlotFile, std::string(R"({"version":)") + version +
                                     R"(,"packageSections":[)" + (bad + rest) + "]}");
        const auto system = system_in(scratch);
        Keeps a("a", "[9]");
        Keeps b("b");
        a.join(*system);
        b.join(*system);
        CHECK_CONTAINS(must(system->load()).failures(), "a: its record in the save is damaged");
        CHECK(a.state + b.state == (rest.empty() ? "{}{}" : "{}[2]"));
        b.state = "[3]";
        const save::CaptureReport report = must(system->save());
        CHECK((codes_in(report.findings) == "capture-failed;" && report.root.version() == 2));
        CHECK_CONTAINS(scratch.read(kSlotFile), bad);
        CHECK(payload_in(scratch, "b") == "[3]");
        must(system->discard_section("a"));
        must(system->stop());
        CHECK(must(system->load()).findings.empty());
      }
    }
  }
}

TEST_CASE("a step that the loss guard doubts lets the player go on and the old section is kept") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"t", 1, R"({"seconds":90})"}}));
  const save::Project steps = must(save::Project().with(
      {"t", 1, 2, [](std::string_view) { return std::string(R"({"ms":90000})"); }}));
  const auto system = system_in(scratch, steps);
  Keeps clock("t", "{}", 2);
  clock.join(*system);
  const save::RestoreReport report = must(system->load());
  CHECK((codes_in(report.findings) == "data-loss;" && report.failures().empty()));
  CHECK_CONTAINS(report.findings.at(0).message, "keep the old section as t@v1");
  CHECK(clock.state == R"({"ms":90000})");
  clock.state = R"({"ms":777777})";
  must(system->save());
  must(system->load());
  CHECK(must(system->save()).root.sections().size() == 2);
  CHECK(payload_in(scratch, "t") + payload_in(scratch, "t@v1") == R"({"ms":777777}{"seconds":90})");
}

TEST_CASE("a loss in a Lua step or an op keeps the old section too") {
  for (const char* step :
       {R"("lua":"step.lua")", R"("ops":[{"op":"rename","path":"a","to":"b"}])"}) {
    const Scratch scratch;
    scratch.write(kSlotFile, zoa({{"t", 1, R"({"a":1,"b":2})"}}));
    scratch.write("step.lua", "function migrate(p) p.b = p.a; p.a = nil; return p end");
    scratch.write("savetool.json",
                  std::string(R"({"packages":{"t":{"version":2,"steps":[{"from":1,"to":2,)") +
                      step + "}]}}}");
    const auto system =
        system_in(scratch, must(save::Project::load(scratch.path("savetool.json"))));
    Keeps owner("t", "{}", 2);
    owner.join(*system);
    CHECK(codes_in(must(system->load()).findings) == "data-loss;");
    must(system->stop());
    CHECK(payload_in(scratch, "t") + payload_in(scratch, "t@v1") == R"({"b":1}{"a":1,"b":2})");
  }
}

TEST_CASE("steps for the ready-made owners run once") {
  const Scratch scratch;
  const std::vector<std::string> ids{"libsave.scene", "libsave.containers", "libsave.panels",
                                     "com.zoa.player-state"};
  int ran = 0;
  save::Project steps;
  for (const std::string& id : ids) {
    steps = must(steps.with({id, 1, 2, [&ran, id](std::string_view old) {
                               ++ran;
                               return id == "libsave.scene"
                                          ? replaced(std::string(old), "crate", "box")
                                          : std::string(old);
                             }}));
  }
  for (const int run : {0, 1, 2}) {
    Stage game(system_in(scratch, run == 0 ? save::Project() : steps), run == 0 ? "crate" : "box");
    const auto stores = taken(save::ContainerStore::create({}));
    save::PanelLayout panels;
    save::PlayerStateOwner player({[] { return save::PlayerStateSnapshot{}; },
                                   [](const auto&) { return save::Result<void>(); }});
    save::SaveOwnershipRegistry& owners = game.system->owners();
    const std::array registrations{taken(owners.add(*stores)), taken(owners.add(panels)),
                                   taken(owners.add(player))};
    if (!must(game.system->start())) {
      must(game.scene.spawn("loot", "crate", "c"));
    }
    CHECK((game.scene.find("c") != nullptr && game.system->last_load().findings.empty()));
    CHECK(ran == (run == 0 ? 0 : 4));
    must(game.system->stop());
  }
}

TEST_CASE("a failed load leaves the playthrough in its slot") {
  const Scratch scratch;
  scratch.write("saves/savegame_slot_1.json", "{\"version\":");
  const auto system = system_in(scratch);
  Keeps a("a", "[1]");
  a.join(*system);
  must(system->save());
  for (const int slot : {1, 2}) {
    must(system->select_slot(slot));
    CHECK_FALSE(system->load());
  }
  const std::string before = scratch.read(kSlotFile);
  a.state = "[0]";
  CHECK(codes_in(must(system->save()).findings) == "saved-to-earlier-slot;");
  a.state = "[2]";
  must(system->stop());
  CHECK((payload_in(scratch, "a") == "[2]" && !scratch.exists("saves/savegame_slot_2.json")));
  CHECK(scratch.shell("cat saves/.savetool/*/*.kept").out == before);

  // What the player then chooses to do with that slot happens there, also after an autosave.
  must(system->select_slot(1));
  CHECK_FALSE(system->load());
  must(system->save());
  must(system->delete_save());
  CHECK_FALSE(scratch.exists("saves/savegame_slot_1.json"));
  must(system->new_game());
  must(system->save());
  CHECK((payload_in(scratch, "a") == "[2]" && scratch.exists("saves/savegame_slot_1.json")));
}

TEST_CASE("a password encrypts new saves and those that were plain or compressed") {
  for (const std::string before : {"true", "cp plain saves/s.json", "gzip <plain >saves/s.json"}) {
    const Scratch scratch;
    scratch.write("plain", zoa({{"a", 1, "[1]"}}));
    REQUIRE(scratch.shell("mkdir saves; " + before).exit == 0);
    for (const bool first : {true, false}) {
      const auto system = taken(save::SaveSystem::open(
          {.stores = {{"local-file", scratch.path("saves")}}, .slot = "s", .password = "secret"}));
      Keeps a("a");
      a.join(*system);
      must(system->start());
      CHECK((a.state == R"({"gold":5})") != first);
      a.state = R"({"gold":5})";
      must(system->stop());
    }
    CHECK_CONTAINS(scratch.savetool("get saves/s.json gold --section a").err, "password");
    CHECK(
        scratch.shell("SAVETOOL_PASSWORD=secret savetool get saves/s.json gold --section a").out ==
        "5\n");
  }
}

TEST_CASE("a password works on a backend that holds only text") {
  const Scratch scratch;
  const auto system = taken(save::SaveSystem::open(
      {.active_backend = "player-prefs",
       .stores = {{"player-prefs", "prefs:" + scratch.path("prefs") + "?prefix=s."}},
       .password = "secret"}));
  Keeps a("a", R"({"gold":5})");
  a.join(*system);
  must(system->save());
  CHECK(scratch.read("prefs").find("gold") == std::string::npos);
  a.state = "{}";
  must(system->load());
  CHECK(a.state == R"({"gold":5})");
}

TEST_CASE("the other files of a game are never taken for its save") {
  const Scratch scratch;
  const std::map<std::string, std::string> others{{"saves/savegame_slot_0.meta", R"({"time":12})"},
                                                  {"saves/savegame_slot_0.bin", "\x89PNG"},
                                                  {"saves/settings.json", "{}"},
                                                  {"saves/settings.xml", "<a/>"}};
  const auto system = system_in(scratch);
  Keeps a("a", "[1]");
  a.join(*system);
  for (const auto& [name, bytes] : others) {
    scratch.write(name, bytes);
    CHECK_FALSE(must(system->start()));
    must(system->save());
    must(system->load());
    CHECK(payload_in(scratch, "a") == "[1]");
    must(system->delete_save());
  }
  CHECK(scratch.files() == others);

  scratch.write("saves/savegame_slot_0.dat", zoa({{"a", 1, "[2]"}}));
  CHECK((must(system->start()) && a.state == "[2]"));
  scratch.write(kSlotFile, zoa({}));
  CHECK_CONTAINS(error_of(system->load()), "could each be the save");
}

TEST_CASE("an exception from a game's backend is an error") {
  std::map<std::string, save::Bundle> slots;
  std::string throws;
  const auto system = system_on(slots, [&](const std::string& call) {
    if (call == throws) {
      throw std::runtime_error("sdk");
    }
  });
  Keeps a("a");
  a.join(*system);
  must(system->save());
  const std::string message = "io: the backend failed: it threw: sdk";
  throws = "read";
  CHECK(error_of(system->load()) == message);
  CHECK(error_of(system->start()) == message);
  throws = "remove";
  CHECK(error_of(system->delete_save()) == message);
  throws = "write";
  a.state = "[1]";
  const auto saved = system->save();
  CHECK(error_of(saved) == message);
  CHECK(saved.error().storage == save::StorageState::Unknown);
  CHECK_CONTAINS(error_of(system->retire("c")), "it threw: sdk");
  throws.clear();
  must(system->stop());
  CHECK(save::read_retired(slots.at("savegame_slot_0")).ids.size() == 1);
}
