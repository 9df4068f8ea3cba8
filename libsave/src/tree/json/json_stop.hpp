// Turns the place where the JSON reader stopped into an error for people.
#pragma once

#include <cstdint>
#include <span>

#include "tree/json/json_reader.hpp"

namespace save {

struct JsonStop {
  std::uint32_t offset;
  std::uint32_t name_begin;  ///< As in Node, of the value that was being read.
  std::uint32_t name_end;
  const char* expected;  ///< Null for nesting past the limit.
};

/// `tree` is what was read, and `open` its containers that never closed. It closes them.
Error explain_stop(Tree& tree, std::span<const NodeId> open, const JsonStop& stop,
                   const SectionFinder& find_section, const Locator& locate);

}  // namespace save
