// A game that saves as CoCoFlow or as bksavegame does.
#include <optional>

#include "runtime/game.hpp"

namespace roots {

struct Switch {
  bool active = true;
};
struct Object {
  Switch state{};
  save::UnknownMembers unknown{};
};
struct Player {
  std::string note{};
  std::optional<int> age = 30;
  std::vector<double> times{1};
  save::UnknownMembers unknown{};
};
struct Context {
  std::string type = "Game.Hero";
  std::map<std::string, float> floats{};
  save::UnknownMembers unknown{};
};

}  // namespace roots

template <>
inline constexpr auto save::kFields<roots::Switch> =
    std::make_tuple(field("@active", &roots::Switch::active));
template <>
inline constexpr auto save::kFields<roots::Object> =
    std::make_tuple(field("state", &roots::Object::state));
template <>
inline constexpr auto save::kFields<roots::Player> =
    std::tuple{field("note", &roots::Player::note), field("age", &roots::Player::age),
               field("time", &roots::Player::times)};
template <>
inline constexpr auto save::kFields<roots::Context> = std::tuple{
    field("contextType", &roots::Context::type), field("FloatFacts", &roots::Context::floats)};

namespace {

constexpr const char* kXmlSlot = "saves/savegame_slot_0.xml";

std::string changes_to(const std::string& before, const std::string& after,
                       const std::string& metadata) {
  return changes_in(must(diff(document(before), document(after), {}, {.ignore = {metadata}})));
}

}  // namespace

TEST_CASE("a game writes a CoCoFlow save of schema 2 and reads it") {
  const Scratch scratch;
  const auto system = system_with(scratch, {.format = "cocoflow"});
  save::StructOwner<roots::Context> hero("context/hero");
  Keeps bag("container/game.bag/ann", R"({"data":{"revision":3}})");
  const auto registration = taken(system->owners().add(hero));
  bag.join(*system);
  hero.state.floats["health"] = 62.5F;
  CHECK(must(system->save()).failures() == std::string());
  CHECK(scratch.savetool("validate saves").exit == 0);
  CHECK(scratch.savetool("get saves/*.json schemaVersion").out == "2\n");
  CHECK(scratch.savetool("get saves/*.json metadata.displayName").out == "\"Slot 0\"\n");
  must(system->new_game());
  CHECK(must(system->load()).failures() == std::string());
  CHECK(hero.state.floats.at("health") == 62.5F);
  CHECK_CONTAINS(bag.state, "\"revision\":3");

  Keeps stray("inventory");
  stray.join(*system);
  CHECK_CONTAINS(must(system->save()).failures(), "inventory");
  CHECK_CONTAINS(error_of(system_in(scratch)->load()), "its format is cocoflow");
}

TEST_CASE("a game plays on from CoCoFlow's saves and changes only what it owns") {
  const Scratch scratch;
  const std::string before = fixture("cocoflow/v1-after/savegame_slot_0.json");
  scratch.write(kSlotFile, before);
  const auto system = system_with(scratch, {.format = "cocoflow"});
  save::StructOwner<roots::Context> hero("context/3f2a9c1e5b7d4e0f8a6b2c4d1e9f7a35");
  const auto registration = taken(system->owners().add(hero));
  CHECK(must(system->load()).failures() == std::string());
  hero.state.floats.at("resources.currentHealth") += 1;
  must(system->stop());
  CHECK(changes_to(before, scratch.read(kSlotFile), "metadata") ==
        R"(~schemaVersion ~FloatFacts["resources.currentHealth"])");
  CHECK(scratch.savetool("validate saves").exit == 0);

  const Scratch edge("cocoflow/v1-edge");
  const auto other = taken(
      save::SaveSystem::open({.stores = {{"local-file", edge.path("")}}, .format = "cocoflow"}));
  CHECK(must(other->slots()).size() == 3);
  for (const int slot : {0, 1, 2}) {
    must(other->select_slot(slot));
    CHECK(must(other->load()).failures() == std::string());
  }
}

TEST_CASE("a game writes bksavegame XML with its screenshot and reads it") {
  const Scratch scratch;
  const auto system = system_with(scratch, {.format = "bksavegame"});
  save::StructOwner<roots::Object> door("SaveGameObject/Door & <Key>");
  save::StructOwner<roots::Player> player("SavePlayer/Ann");
  const auto first = taken(system->owners().add(door));
  const auto second = taken(system->owners().add(player));
  const auto summarizer =
      system->set_summarizer([] { return save::SlotSummary{"", "a>b\n\"c\"", "\x89PNG"}; });
  door.state.state.active = false;
  for (const roots::Player& saved : std::vector<roots::Player>{{" a <b>\r\n&amp;\t", 7, {0.1, 2}},
                                                               {"", std::nullopt, {}},
                                                               {" ", 0, {5}},
                                                               {"007", 1, {1, 2, 3}}}) {
    CAPTURE(saved.note);
    player.state = saved;
    CHECK(must(system->save()).failures() == std::string());
    CHECK(scratch.savetool("validate saves").exit == 0);
    player.state = {};
    CHECK(must(system->load()).failures() == std::string());
    CHECK((player.state.note == saved.note && player.state.age == saved.age &&
           player.state.times == saved.times));
  }
  CHECK_FALSE(door.state.state.active);
  CHECK(scratch.read("saves/savegame_slot_0.png") == "\x89PNG");
  CHECK((must(system->slots()).at(0).summary ==
         save::SlotSummary{"Slot 0", "a>b\n\"c\"", "\x89PNG"}));
  player.state.note = "\x01";
  CHECK_CONTAINS(must(system->save()).failures(), "SavePlayer/Ann");
  must(system->delete_save());
  CHECK_FALSE(scratch.exists("saves/savegame_slot_0.png"));
}

TEST_CASE("a map that XML would not give back is refused") {
  const Scratch scratch;
  const auto system = system_with(scratch, {.format = "bksavegame"});
  save::StructOwner<std::map<std::string, std::vector<int>>> bags("Bags/Ann");
  const auto registration = taken(system->owners().add(bags));
  bags.state = {{"bag", {1}}, {"chest", {}}};
  CHECK_CONTAINS(must(system->save()).failures(), "\"chest\": XML cannot hold an empty list");
  bags.state = {{"#text", {1}}};
  CHECK_CONTAINS(must(system->save()).failures(), "a key cannot start with #");
}

TEST_CASE("a game plays on from bksavegame's saves and is told of an object with no entry") {
  for (const std::string name : {"before", "before-crlf", "after", "invented-children"}) {
    CAPTURE(name);
    const Scratch scratch;
    const std::string before = fixture("bksavegame/" + name + ".xml");
    scratch.write(kXmlSlot, before);
    const auto system = system_with(scratch, {.format = "bksavegame"});
    save::StructOwner<roots::Object> known(document(before).sections()[0].id);
    save::StructOwner<roots::Object> fresh("SaveGameObject/Fresh");
    const auto first = taken(system->owners().add(known));
    auto second = taken(system->owners().add(fresh));
    CHECK_CONTAINS(codes_in(must(system->load()).findings), "no-entry;");
    known.state.state.active = !known.state.state.active;
    must(system->stop());
    CHECK(changes_to(before, scratch.read(kXmlSlot), "slotMetadata") == "~state.@active");
    CHECK(scratch.savetool("validate saves").exit == 0);
  }
  const Scratch scratch;
  scratch.write(kXmlSlot, fixture("bksavegame/interrupted.xml"));
  CHECK_CONTAINS(must(system_with(scratch, {.format = "bksavegame"})->load()).failures(),
                 "Drawbridge: it has no <state>");
}
