// Interprets records as a C# programmer sees them: lists, dictionaries, sets, enums and named
// members.
//
// A collection that is not stored in the usual way is a plain object, so that nothing is hidden.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/nrbf/graph.hpp"

namespace save::nrbf {

enum class Form : std::uint8_t { String, Enum, Object, Array, Grid, List, Set, Dictionary };

/// The indexes of the members that .NET's collections store.
inline constexpr std::size_t kListSize = 1;
inline constexpr std::size_t kComparer = 1;
inline constexpr std::size_t kCapacity = 2;
inline constexpr std::size_t kElements = 3;

struct Contents {
  Form form = Form::Object;
  Index holder = 0;  ///< The record with the items, pairs or members. 0 if none was ever stored.
  std::size_t count = 0;  ///< How many of its slots or bytes are in use.
};

Contents contents_of(const Graph& graph, Index index);
/// The slots that are in use. Those of a dictionary hold its pairs.
std::span<const Slot> slots_of(const Graph& graph, const Contents& contents);
/// The name of a dictionary's key, which is text, a primitive or an enum.
std::string key_name(const Graph& graph, const Slot& key);

/// Adds another `$` to a name that starts with one, so that it is never mistaken for `$type`.
std::string escaped_name(std::string_view name);
/// Returns the `name` part of `Base+name` or `<name>k__BackingField`, as a view into `stored`.
std::string_view bare_name(std::string_view stored);
/// The bare names of the members, or the stored ones where two would be the same.
std::vector<std::string> shown_names(const Class& type);

/// The name of a type without the libraries of its type arguments.
std::string short_name(std::string_view name);
/// For messages, and to tell whether two types are the same.
std::string type_name(const Declared& declared);
std::string type_name(const Graph& graph, const Record& record);
/// A type argument of a generic class. Object if it has no such argument.
Declared type_argument(std::string_view name, std::size_t index);

}  // namespace save::nrbf
