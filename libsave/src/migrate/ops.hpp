// Steps made of `ops`: the six operations of RFC 6902, and rename, default, wrap and map.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/path.hpp"
#include "core/tree.hpp"
#include "migrate/ladder.hpp"

namespace save {

struct Op {
  enum class Type : std::uint8_t {
    Add,
    Remove,
    Replace,
    Move,
    Copy,
    Test,
    Rename,
    Default,
    Wrap,
    Map,
  };

  Type type;
  std::string_view name;
  Path path;
  Path from{};
  /// Its `value`, `to`, `emptyIf` or `values`, in the project file's own digits.
  Value argument{};
  bool optional = false;
};

/// The part of `from` up to and including its last wildcard. The `path` of a move or copy starts
/// with the same segments, and each wildcard stands for the same item in both.
PathView shared_scope(const Path& from);

/// `source` is the tree that the arguments lie in.
std::shared_ptr<const Step> make_ops_step(std::vector<Op> ops, std::shared_ptr<const Tree> source);
/// A step that is still to be written, and so fails.
std::shared_ptr<const Step> make_todo_step();

}  // namespace save
