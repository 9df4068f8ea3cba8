// Finds a rename among saves of one version, which would otherwise look like two optional members.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "tree/shape/shape.hpp"

namespace save {

/// Two members of which each sample has exactly one, and that look like one under two names.
struct SplitMember {
  Path first;
  Path second;
  std::vector<std::size_t> samples;  ///< Those that disagree with the majority.
};

/// `shape` must come from a Survey.
std::vector<SplitMember> split_members(const Shape& shape, std::span<const Path> waived);

}  // namespace save
