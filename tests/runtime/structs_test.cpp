// Structs that are saved from a table of their fields.
#include <array>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <random>
#include <set>

#include "runtime/game.hpp"

namespace structs {

enum class Calling : std::uint8_t { Smith, Scout };
enum class Flags : std::int16_t {};

struct Pet {
  friend bool operator==(const Pet&, const Pet&) = default;
  std::string name{};
  save::UnknownMembers unknown{};
};

struct Hero {
  friend bool operator==(const Hero&, const Hero&) = default;
  std::string name = "nobody";
  std::int8_t luck = 0;
  std::uint16_t level = 1;
  std::int64_t debt = 0;
  std::uint64_t seed = 0;
  float speed = 0;
  double weight = 0;
  Calling calling{};
  Flags flags{};
  std::optional<Pet> pet{};
  std::vector<bool> doors{};
  std::array<int, 2> tile{};
  std::set<std::string> seen{};
  std::map<int, std::vector<Pet>> stables{};
  std::map<std::string, Calling> friends{};
  save::UnknownMembers unknown{};
};

}  // namespace structs

template <>
inline constexpr auto save::kFields<structs::Calling> =
    std::tuple{field("smith", structs::Calling::Smith), field("scout", structs::Calling::Scout)};
template <>
inline constexpr auto save::kFields<structs::Pet> =
    std::make_tuple(field("name", &structs::Pet::name));
template <>
inline constexpr auto save::kFields<structs::Hero> = [] {
  using structs::Hero;
  return std::tuple{field("name", &Hero::name),      field("luck", &Hero::luck),
                    field("level", &Hero::level),    field("debt", &Hero::debt),
                    field("seed", &Hero::seed),      field("speed", &Hero::speed),
                    field("weight", &Hero::weight),  field("calling", &Hero::calling),
                    field("flags", &Hero::flags),    field("pet", &Hero::pet),
                    field("doors", &Hero::doors),    field("tile", &Hero::tile),
                    field("seen", &Hero::seen),      field("stables", &Hero::stables),
                    field("friends", &Hero::friends)};
}();

using structs::Hero;

TEST_CASE("a struct is written as plain JSON and read back") {
  const Hero hero{"Ann \"Ace\"\n",
                  -128,
                  65535,
                  std::numeric_limits<std::int64_t>::min(),
                  std::numeric_limits<std::uint64_t>::max(),
                  0.1F,
                  1e300,
                  structs::Calling::Scout,
                  structs::Flags{-3},
                  structs::Pet{"Rex"},
                  {true, false},
                  {4, 5},
                  {"cave"},
                  {{-1, {{"Bo"}}}},
                  {{"a.b", structs::Calling::Smith}}};
  const std::string json = must(save::to_payload(hero));
  CHECK(json ==
        R"({"name":"Ann \"Ace\"\n","luck":-128,"level":65535,"debt":-9223372036854775808,)"
        R"("seed":18446744073709551615,"speed":0.1,"weight":1e+300,"calling":"scout","flags":-3,)"
        R"("pet":{"name":"Rex"},"doors":[true,false],"tile":[4,5],"seen":["cave"],)"
        R"("stables":{"-1":[{"name":"Bo"}]},"friends":{"a.b":"smith"}})");
  CHECK((must(save::from_payload<Hero>(json)) == hero));
  CHECK((must(save::from_payload<Hero>("{}")) == Hero()));
}

TEST_CASE("any bits of a number and any bytes of a text come back from a save") {
  std::mt19937_64 random(17);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same values each time
  const std::array<std::string, 12> pieces{
      "\"",   "\\", std::string(1, '\0'), "\xED\xA0\x80", "\xED", "\xFF", "é", "\\u0041",
      "\r\n", " ",  "\xF0\x9F",           "\x7F"};
  const Scratch scratch;
  const auto system = system_in(scratch);
  save::StructOwner<std::vector<Hero>> party("party");
  const auto registration = taken(system->owners().add(party));
  party.state.resize(2000);
  for (Hero& hero : party.state) {
    for (int i = 0; i < 4; ++i) {
      hero.name += pieces.at(random() % pieces.size());
    }
    hero.friends[hero.name] = {};
    hero.speed = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    hero.weight = std::bit_cast<double>(random());
    hero.speed = std::isnan(hero.speed) ? std::numeric_limits<float>::infinity() : hero.speed;
    hero.weight = std::isnan(hero.weight) ? -0.0 : hero.weight;
  }
  const std::vector<Hero> saved = party.state;
  CHECK(must(system->save()).failures() == std::string());
  party.state.clear();
  CHECK(must(system->load()).failures() == std::string());
  REQUIRE(party.state.size() == saved.size());
  for (std::size_t i = 0; i < saved.size(); ++i) {
    REQUIRE_MESSAGE((party.state[i] == saved[i]), must(save::to_payload(saved[i])));
  }
}

TEST_CASE("members that a build does not know survive a load and a save") {
  const Scratch scratch;
  scratch.write(kSlotFile,
                zoa({{"hero", 1, R"({"hat":{"kg":2.50},"pet":{"age":1e400,"name":"Rex"}})"}}));
  const auto system = system_in(scratch);
  save::StructOwner<Hero> hero("hero");
  const auto registration = taken(system->owners().add(hero));
  must(system->load());
  hero.state.level = 2;
  must(system->stop());
  CHECK_CONTAINS(payload_in(scratch, "hero"), R"("pet":{"name":"Rex","age":1e400})");
  CHECK_CONTAINS(payload_in(scratch, "hero"), R"("friends":{},"hat":{"kg":2.50}})");
}

TEST_CASE("a value that does not fit its field is an error that names it") {
  for (const auto& [payload, problem] : std::map<std::string, std::string>{
           {R"({"luck":128})", "luck must be an integer in its range, but is 128"},
           {R"({"seed":-1})", "seed must be an integer in its range"},
           {R"({"level":1.5})", "level must be an integer"},
           {R"({"calling":"bard"})", "calling must be one of smith, scout"},
           {R"({"tile":[1]})", "tile must be a list of 2 items"},
           {R"({"seen":["a","a"]})", "seen[1]: a set cannot hold it twice"},
           {R"({"stables":{"x":[]}})", "stables.x: its name must be an integer"},
           {R"({"stables":{"1":[],"01":[]}})", "its key appears twice"},
           {R"({"stables":{"1":[{"name":null}]}})", "[0].name must be text, but is null"}}) {
    CHECK_CONTAINS(error_of(save::from_payload<Hero>(payload)), problem);
  }
  CHECK_CONTAINS(error_of(save::to_payload(Hero{.calling = structs::Calling{7}})), "no name for 7");
}
