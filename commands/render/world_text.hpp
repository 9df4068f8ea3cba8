// A Wyrd.Ecs world for people. It may have a million records, so they are counted by type.
#pragma once

#include <cstddef>
#include <vector>

#include "render/console.hpp"
#include "save/save.hpp"

namespace savetool {

/// The records of one type, kind and schema hash.
struct TypeCount {
  const save::Section* first;
  std::size_t count = 0;
  std::size_t bytes = 0;
};

/// By name.
std::vector<TypeCount> count_types(const save::Document& document);
/// Those that have a record, or are the target of one.
std::size_t count_entities(const save::Document& document);

/// `removing`: say which segments go, and which stay.
void print_segments(const Console& out, const save::World& world, bool removing = false);

}  // namespace savetool
