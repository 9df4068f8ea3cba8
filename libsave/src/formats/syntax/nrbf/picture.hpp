// A Picture is a graph of records together with the tree that presents it to paths, steps and the
// diff.
//
// An object's class is shown as `$type`. An object that is used in several places is shown in full
// at the place nearest to the root, with an `$id`. The other places show `{"$ref": ID}`.
//
// A value's records are scattered over the stream, so Tree::stored cannot be the stream. It is a
// synthetic buffer with one type code for each byte of a value's data. Two equal values therefore
// have the same stored bytes only if they have the same types, and the address of those bytes
// identifies the value.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/nrbf/forms.hpp"

namespace save::nrbf {

struct Picture {
  /// What a node stands for. `$type`, `$id`, `$ref` and the rows of a grid have no slot.
  struct Source {
    const Slot* slot = nullptr;
    const Member* member = nullptr;
    const Class* owner = nullptr;  ///< The class that declares the member.
  };
  struct ClassNames {
    std::string name;
    std::vector<std::string> members;
    std::size_t definition_size;
  };

  const Source& source(Value value) const { return sources[value.id()]; }
  /// The value whose stored bytes these are, or nothing if they are another picture's.
  Value value_stored_at(std::string_view stored) const;

  Bytes bytes;
  Graph graph;
  std::vector<Contents> contents{};  ///< For each record.
  std::vector<bool> is_shared{};     ///< For each record: whether it has an `$id`.
  std::vector<ClassNames> names{};   ///< For each class.
  Tree tree{};
  std::vector<Source> sources{};  ///< For each node.
};

using PicturePtr = std::shared_ptr<const Picture>;

Result<PicturePtr> read_picture(const Bytes& bytes);

/// The number that is its `$id`. It is unique among all streams, and no edit changes it.
inline std::uint64_t identity_of(const Record& record) {
  return std::uint64_t{record.stream} << 32U | static_cast<std::uint32_t>(record.id);
}

/// One sentence for each difference that the trees do not show, such as an array that is now a
/// List.
std::vector<std::string> hidden_differences(const Picture& before, const Picture& after);

}  // namespace save::nrbf
