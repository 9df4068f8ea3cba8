// Builds a tree value by value, for a syntax other than JSON. The nodes and their JSON text are
// written together, so nothing is parsed again.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tree/value/tree.hpp"

namespace save {

/// Makes one top-level value. The caller keeps to the limit on nesting; see depth().
class TreeBuilder {
 public:
  /// How a value or a name is stored. The offsets count only if the builder has stored bytes.
  struct Origin {
    std::uint8_t type;
    std::size_t begin;
    std::size_t end;
  };

  explicit TreeBuilder(const ValueRules& rules, Conventions conventions = {}, Bytes stored = {});

  /// Names the next value, which is then a member.
  void name(std::string_view text, Origin origin = {});
  /// `json` is the JSON of null, a boolean, a number or a string.
  void scalar(std::string_view json, Origin origin = {});
  void text(std::string_view text, Origin origin = {});
  /// Every format shows bytes as text, in lower-case hex.
  void bytes(std::string_view bytes, Origin origin = {});
  /// Starts a list or an object. The origin's `end` is given to close().
  void open(Kind kind, Origin origin = {});
  void close(std::size_t end = 0);
  /// Adds a value of another tree with all that is in it, but without its name.
  void copy(Value value);

  std::size_t depth() const { return open_.size(); }
  /// Fails if the JSON text has passed 4 GiB.
  Result<Tree> finish();

 private:
  void separate();
  void add(Kind kind, std::string_view json, Origin origin);

  Tree tree_;
  std::string json_;
  std::vector<NodeId> open_;
  Node next_{};  // Holds the name until its value comes.
  std::size_t entry_ = 0;
};

}  // namespace save
