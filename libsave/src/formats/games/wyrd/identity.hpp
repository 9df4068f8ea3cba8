// Gives corresponding records of two worlds the same id, so that the diff can pair them.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "formats/model.hpp"
#include "save/wyrd.hpp"

namespace save::wyrd {

/// These serve as Model::match_entities and Model::identity_of.
EntityRenaming rename_entities(std::span<const Record> earlier, std::span<const Record> later,
                               const std::string& key);
SectionIdentity identity_of_record(const Model& world, std::size_t section,
                                   const EntityRenaming& renaming, const std::string& key);

}  // namespace save::wyrd
