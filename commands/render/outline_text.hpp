// What inspect shows of a save's values: a tree, the paths that take the bytes, or all of them
// flat.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "render/console.hpp"
#include "save/save.hpp"

namespace savetool {

struct TreeLine {
  std::string section;
  std::string path;
  std::size_t depth;
  std::size_t bytes;
  std::string name;
  std::string gist;
};

/// All the values of one owner at one pattern of paths.
struct PathSize {
  std::string owner;
  std::string pattern;
  std::size_t count = 0;
  std::size_t bytes = 0;
};

struct Outline {
  std::vector<TreeLine> tree{};
  std::vector<PathSize> sizes{};  ///< The largest first.
};

/// Without `all`, these two stop after the first few of many.
save::Result<std::vector<TreeLine>> tree_of(const save::Document& document,
                                            const save::Project& project, std::size_t depth,
                                            bool all);
save::Result<std::vector<PathSize>> sizes_of(const save::Document& document,
                                             const save::Project& project, bool all);
void print_outline(const Console& out, const Outline& outline);

/// Each single value, and each empty object and list.
save::Result<void> for_each_flat(const save::Document& document, const save::Project& project,
                                 const std::function<void(const save::FoundValue&)>& visit);

}  // namespace savetool
