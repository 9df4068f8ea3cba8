// The records of BinaryFormatter streams, as Microsoft's [MS-NRBF] defines them.
//
// A graph keeps the ids and the order of its records, so it is written as it was read. Type names
// are treated as text, and are never loaded. Every string_view points into bytes that must outlive
// the graph.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/nrbf/primitives.hpp"

namespace save::nrbf {

/// What follows the root's id in the header of a stream.
inline constexpr std::string_view kHeaderEnd{"\xFF\xFF\xFF\xFF\1\0\0\0\0\0\0\0", 12};

/// The first byte of a record.
enum class Tag : std::uint8_t {
  Header,
  Object,  ///< It has the class of an earlier one. In a graph, every object has this tag.
  UntypedSystemClass,
  UntypedClass,
  SystemClass,
  Class,
  String,
  Array,
  Boxed,
  Reference,
  Null,
  End,
  Library,
  FewNulls,
  ManyNulls,
  PrimitiveArray,
  ObjectArray,
  StringArray,
};

/// The declared type of a member or of an array's items. Only a Primitive is stored without a tag.
enum class Holds : std::uint8_t {
  Primitive,
  String,
  Object,
  SystemClass,
  Class,
  ObjectArray,
  StringArray,
  PrimitiveArray,
};

using Index = std::uint32_t;

struct Declared {
  Holds holds = Holds::Object;
  Type primitive = Type::None;
  Index library = 0;  ///< Its 1-based index in the stream's list, or 0 for the system library.
  std::string_view name{};
};

struct Member {
  std::string_view name;
  Declared declared{};
};

struct Class {
  std::string_view name;
  Index stream = 0;
  Index library = 0;
  std::vector<Member> members{};
};

/// One member's or item's value: a primitive, a record, or else null.
struct Slot {
  bool is_null() const { return primitive == Type::None && record == 0; }

  Type primitive = Type::None;
  Tag null_tag = Tag::Null;  ///< Tag::Header marks a null that continues a run.
  Index record = 0;
  Index libraries = 0;  ///< How many libraries the stream has named before it.
  std::string_view data{};
};

struct Record {
  bool is_array() const { return tag != Tag::Object && tag != Tag::String; }
  /// Its items are in `data`, and not in `slots`.
  bool is_bytes() const { return tag == Tag::PrimitiveArray && item.primitive == Type::Byte; }
  /// An array of one dimension that starts at 0.
  bool is_vector() const { return is_array() && bounds.empty(); }
  std::size_t length() const { return is_bytes() ? data.size() : slots.size(); }

  Tag tag = Tag::Object;
  bool is_inline = false;   ///< It is stored at its first use, as strings and structs are.
  std::uint8_t layout = 0;  ///< The byte that says whether an Array is jagged or rectangular.
  std::int32_t id = 0;
  Index stream = 0;
  Index type = 0;       ///< An object's class.
  Index uses = 0;       ///< How many slots held it when it was read.
  Index libraries = 0;  ///< As in a slot.
  Declared item{};
  std::string_view data{};
  /// The rank, lengths and lower bounds of an array that is not a vector.
  std::string_view bounds{};
  std::vector<Slot> slots{};
};

struct Library {
  std::int32_t id;
  std::string_view name;
};

struct Graph {
  const std::vector<Slot>& roots() const { return records[0].slots; }
  std::string_view library_name(Index stream, Index library) const {
    return library == 0 ? std::string_view() : libraries[stream][library - 1].name;
  }

  /// The first record is not in the file. Its slots are the roots of the streams.
  std::deque<Record> records{Record{.tag = Tag::ObjectArray}};
  std::deque<Class> classes{};
  std::vector<std::vector<Library>> libraries{};  ///< For each stream.
  std::string_view tail{};                        ///< What follows the last stream.
};

bool starts_stream(std::string_view bytes);
/// An error has the offset of the damage.
Result<Graph> read_graph(std::string_view bytes);
/// Leaves out the records that no root leads to.
Result<std::string> write_graph(const Graph& graph);
/// Returns a text that is equal for two classes if and only if they have the same names and types.
std::string definition_of(const Graph& graph, const Class& type);
/// For each record, whether a root leads to it.
std::vector<bool> reachable(const Graph& graph);

}  // namespace save::nrbf
