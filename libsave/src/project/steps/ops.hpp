// Steps made of `ops`: the six operations of RFC 6902, rename, default, wrap, map and convert,
// and for the root those on sections.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "project/steps/step.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"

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
    Convert,
    AddSection,
    RenameSection,
    SplitSection,
    DropSection,
  };

  bool is_on_section() const { return type >= Type::AddSection; }

  Type type;
  std::string_view name;
  Path path{};
  Path from{};
  /// Its `value`, `to`, `emptyIf` or `values`, in the project file's own digits.
  Value argument{};
  std::shared_ptr<const Tree> source{};  ///< Keeps the tree of `argument` alive.
  bool optional = false;
  bool is_checked = false;  ///< The `strict` of a map, or the `ifEmpty` of a remove.

  // Only the ops on sections use these.
  std::string section{};
  std::string to{};
  std::optional<Version> version{};
  std::vector<Path> paths{};
};

/// The part of `from` up to and including its last wildcard. The `path` of a move or copy starts
/// with the same segments, and each wildcard stands for the same item in both.
PathView shared_scope(const Path& from);

std::shared_ptr<const Step> make_ops_step(std::vector<Op> ops);

}  // namespace save
