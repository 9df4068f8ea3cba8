// The table that the player's state and the containers share.
#pragma once

#include "save/fields.hpp"
#include "save/player_state.hpp"

namespace save {

template <>
inline constexpr auto kFields<ItemStack> =
    std::tuple{field("stackId", &ItemStack::stack_id), field("itemId", &ItemStack::item_id),
               field("count", &ItemStack::count)};

}  // namespace save
