// What each command does to containers.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "save/containers.hpp"

namespace save {

using Containers = std::map<std::string, Container>;

/// The containers that the commands change or make, as they are afterwards.
Result<Containers> carry_out(const std::vector<ContainerCommand>& commands,
                             const Containers& containers, const ContainerCatalog& catalog);
/// The sum saturates instead of overflowing.
std::int64_t count_in(const Container& container, const std::string& item_id);

}  // namespace save
