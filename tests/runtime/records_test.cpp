// The player's record, panels and containers.
#include <limits>

#include "runtime/game.hpp"

namespace {

namespace command = save::command;

save::ContainerCatalog catalog() {
  using Type = save::ContainerType;
  return {.items = {{"arrow", {10}}, {"medal", {1}}},
          .quests = {{"hunt", {{"track", 2}, {"shoot", 1}}}},
          .rewards = {{"prize", {{{"medal"}, {"arrow", 5}}}}},
          .templates = {{"bag", {.capacity = 3, .items = {{"arrow", 12}}}},
                        {"chest", {}},
                        {"book", {Type::QuestBook}},
                        {"log", {.type = Type::EventLog, .events = {{"storm", "due"}}}},
                        {"facts", {Type::FactSet}}},
          .initial = {{"bag", "bag"}, {"book", "book"}, {"log", "log"}, {"facts", "facts"}}};
}

std::string stacks_in(const save::ContainerStore& store, const std::string& id) {
  std::string text;
  for (const save::ItemStack& stack : store.containers().at(id).stacks) {
    text += std::to_string(stack.count) + ' ' + stack.item_id + ';';
  }
  return text;
}

}  // namespace

TEST_CASE("the player's record and the panels come back whole once the player exists") {
  const Scratch scratch;
  const save::PlayerStateSnapshot whole{
      "snap",
      "session",
      "Zoë",
      "level",
      "scene",
      "mode",
      "spawn",
      "quit",
      1773480413589,
      {{0.1F, std::numeric_limits<float>::denorm_min(), -std::numeric_limits<float>::infinity()},
       {0, 0.70710677F, 0, 0.70710677F},
       {2, 2, 2}},
      {{"health", {87.5F, 100}}},
      {{"ammo", std::numeric_limits<std::int64_t>::max(), "s1"}},
      {{"head", {"cap"}}},
      {{"fishing", 4, R"({"kg":2.50})"}}};
  save::PlayerStateSnapshot player = whole;
  bool spawned = true;
  save::PlayerStateOwner owner({[&] { return player; },
                                [&](const auto& saved) {
                                  player = saved;
                                  return save::Result<void>();
                                },
                                [&] { return spawned; }});
  save::PanelLayout layout;
  layout.panels["map"] = {1.5F, 2, 300, 200};
  const auto system = system_in(scratch);
  const auto first = taken(system->owners().add(owner));
  const auto second = taken(system->owners().add(layout));
  must(system->save());
  must(system->new_game());
  CHECK((player == save::PlayerStateSnapshot() && layout.panels.empty()));
  CHECK(must(owner.capture()).find(R"("capturedAtUnixMs":0)") == std::string::npos);
  spawned = false;
  must(system->load());
  CHECK(player.profile_id.empty());
  spawned = true;
  system->deliver_pending();
  CHECK((player == whole));
  CHECK((layout.panels.at("map") == save::PanelPlacement{1.5F, 2, 300, 200}));

  for (const auto& [payload, problem] : std::map<std::string, std::string>{
           {R"({"inventory":[{"wear":1}]})", "inventory[0].wear: this build has no such member"},
           {R"({"capturedAtUnixMs":9223372036854775808})", "must be an integer in its range"},
           {R"({"vitals":{"a.b":{"current":1e39}}})", R"(vitals["a.b"].current must be a number)"},
           {R"({"sceneId":"a","sceneId":"b"})", "sceneId appears twice"},
           {R"({"sceneId":5})", "must be text"},
           {"[]", "the payload must be an object"}}) {
    CHECK_CONTAINS(error_of(owner.restore(payload)), problem);
  }
  CHECK((player == whole));
}

TEST_CASE("items stack and move and a command that fails changes nothing") {
  const auto store = taken(save::ContainerStore::create(catalog()));
  CHECK(stacks_in(*store, "bag") == "10 arrow;2 arrow;");
  must(store->apply({command::Materialize{"chest", "chest", "ann"},
                     command::AddItems{"chest", "arrow", 35},
                     command::TransferItems{"chest", "bag", "arrow", 9}}));
  CHECK(stacks_in(*store, "bag") + stacks_in(*store, "chest") ==
        "10 arrow;10 arrow;1 arrow;10 arrow;10 arrow;6 arrow;");
  CHECK(store->containers().at("chest").revision == 2);
  const auto before = store->containers();
  for (const auto& [order, problem] : std::vector<std::pair<save::ContainerCommand, std::string>>{
           {command::TransferItems{"chest", "bag", "arrow", 10}, "bag has room for 3 stacks"},
           {command::GrantReward{"bag", "prize"}, "do not fit"},
           {command::RemoveItems{"bag", "arrow", 22}, "bag has 21 of arrow"},
           {command::AddItems{"chest", "arrow", -1}, "above 0"},
           {command::AddItems{"chest", "medal", std::numeric_limits<std::int64_t>::max()},
            "do not fit"},
           {command::AddItems{"chest", "cake"}, "no item \"cake\""},
           {command::AddItems{"book", "arrow"}, "book holds quests, and not items"},
           {command::Materialize{"bag", "chest"}, "taken"}}) {
    CHECK_CONTAINS(error_of(store->apply({command::SetFact{"facts", "tried", true}, order})),
                   problem);
    CHECK((store->containers() == before));
  }
  must(store->apply({command::GrantReward{"chest", "prize"}}));
  CHECK(store->count("chest", "arrow") == 31);
  CHECK_CONTAINS(error_of(store->apply({command::GrantReward{"chest", "prize"}})), "already");
}

TEST_CASE("quests and events and facts are saved with their containers") {
  const auto store = taken(save::ContainerStore::create(catalog()));
  const command::AdvanceQuest track{"book", "hunt", "track"};
  CHECK_CONTAINS(error_of(store->apply({track})), "not active");
  must(store->apply({command::StartQuest{"book", "hunt"}, track, command::FailQuest{"book", "hunt"},
                     command::StartQuest{"book", "hunt"}, track,
                     command::SetEventState{"log", "storm", "over"},
                     command::SetFact{"facts", "depth", 2.0}}));
  CHECK_CONTAINS(error_of(store->apply({command::AdvanceQuest{"book", "hunt", "shoot"}})),
                 "not the current objective");

  save::ContainerCatalog changed = catalog();
  changed.initial["cellar"] = "chest";
  changed.quests["hunt"].insert(changed.quests["hunt"].begin(), {"new-first"});
  const auto later = taken(save::ContainerStore::create(changed));
  must(later->restore(must(store->capture())));
  auto restored = later->containers();
  CHECK(restored.erase("cellar") == 1);
  CHECK((restored == store->containers()));
  CHECK(restored.at("log").events.at("storm") == "over");
  must(later->apply({track, command::AdvanceQuest{"book", "hunt", "shoot", 9}}));
  CHECK(later->containers().at("book").quests.at("hunt").status == save::QuestStatus::Completed);
  CHECK_CONTAINS(error_of(later->restore(R"({"bag":{"stacks":[{"count":0}]}})")), "empty stack");
  CHECK_CONTAINS(error_of(later->restore(R"({"bag":{"type":"Sack"}})")), "one of ItemStorage");
  changed.templates["bag"].capacity = 1;
  CHECK_CONTAINS(error_of(save::ContainerStore::create(changed)), "the template bag");
}
