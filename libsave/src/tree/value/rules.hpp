// What paths, steps and the diff need to know about the syntax that a tree was read from, and about
// the serializers that may have written it. The formats supply both; this layer knows none by name.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/result.hpp"

namespace save {

class References;
class Value;
class View;
struct Tree;

/// What a member of an object stands for. In a syntax without elements, every one is a Member.
enum class Role : std::uint8_t {
  Member,
  Element,    ///< Repeating one makes a list, so a single one is also a list of one.
  Attribute,  ///< It holds a single value, and its place among the members does not count.
  Text,       ///< The text of an element that has other members too.
  Order,      ///< It describes the order of the other members, and is not stored itself.
};

struct ValueRules {
  /// The text is JSON or a dialect of it, where NaN is a hazard and `$id` may mean something.
  bool is_json = false;
  /// The tree's text is what is stored, so a splice of the one is a splice of the other.
  bool is_stored_text = false;
  /// A step that takes the payload as text gets it in this syntax, and not as JSON.
  bool steps_get_stored_text = false;
  /// Such a step gets all the stored bytes, since JSON would lose their types.
  bool steps_get_stored_bytes = false;
  /// Every single value is stored as text, so 1 equals "1", and 1.1 may differ from 1.10.
  bool is_untyped = false;
  /// The game distinguishes 5 from 5.0, so the diff reports that as a change and not as spelling
  /// noise.
  bool has_integer_type = false;

  /// Only for a syntax of elements.
  Role (*role_of)(std::string_view name) = nullptr;
  /// The name of the member whose role is Text.
  std::string_view text_member{};

  /// For each Node::type and Node::name_type, its name in messages. The first is empty. Two equal
  /// values differ if the names of their types do.
  std::span<const std::string_view> type_names{};
  /// The members that the engine changes at every start, which the diff treats as timestamps.
  std::span<const std::string_view> clock_members{};
  /// The game loads an integer whichever of the syntax's integer types it is stored as.
  bool integer_types_mix = false;
  /// The type that an op must state to store a new value like this one. Empty if the JSON alone
  /// determines the type.
  std::string (*type_to_state)(Value value) = nullptr;
  /// The members of the top level are sections, and the game reads its keys from inside them.
  bool has_sections_on_top = false;
};

inline constexpr ValueRules kJsonRules{.is_json = true, .is_stored_text = true};

/// The special members and references that one serializer writes. Every field but `serializer` is
/// optional.
struct Convention {
  std::string_view serializer;
  /// The members that it reads only at the start of their object.
  std::span<const std::string_view> leading_members{};
  /// The members whose values it assigns again in each save, so that they identify nothing.
  std::span<const std::string_view> numbered_members{};
  /// Adds the ids and references in a tree. False if they may be the game's own data instead.
  bool (*find_references)(const Tree& tree, References& found) = nullptr;
  /// The references that it could not resolve, because they come before their objects.
  std::vector<Value> (*find_forward_references)(const Tree& tree) = nullptr;

  /// The first characters of a string that holds a document. They start with a capital letter.
  std::string_view document_start{};
  Result<std::shared_ptr<const View>> (*read_document)(Value host) = nullptr;
};

using Conventions = std::span<const Convention* const>;

}  // namespace save
