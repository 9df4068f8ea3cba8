// The game's own section, which has changed shape in each of three releases.
#pragma once

#include <cstdint>
#include <string>

#include "save/runtime.hpp"

namespace lantern {

struct Fuel {
  std::uint64_t oil = 12;
};

struct KeeperV1 : Fuel {
  std::uint64_t weather_seed = 18446744073709551557U;
  std::uint64_t nights = 0;
};

struct KeeperV2 {
  std::uint64_t weather_seed = 18446744073709551557U;
  Fuel fuel{};
  std::uint64_t nights = 0;
};

struct Keeper : KeeperV2 {
  std::string lens = "brass";
  save::UnknownMembers unknown{};  // What a mod or a later patch has added.
};

}  // namespace lantern

template <>
inline constexpr auto save::kFields<lantern::Fuel> =
    std::make_tuple(field("oil", &lantern::Fuel::oil));
template <>
inline constexpr auto save::kFields<lantern::KeeperV1> =
    std::tuple{field("weatherSeed", &lantern::KeeperV1::weather_seed),
               field("oil", &lantern::KeeperV1::oil), field("nights", &lantern::KeeperV1::nights)};
template <>
inline constexpr auto save::kFields<lantern::KeeperV2> = std::tuple{
    field("weatherSeed", &lantern::KeeperV2::weather_seed), field("fuel", &lantern::KeeperV2::fuel),
    field("nights", &lantern::KeeperV2::nights)};
template <>
inline constexpr auto save::kFields<lantern::Keeper> = std::tuple{
    field("weatherSeed", &lantern::Keeper::weather_seed), field("fuel", &lantern::Keeper::fuel),
    field("nightsKept", &lantern::Keeper::nights), field("lens", &lantern::Keeper::lens)};
