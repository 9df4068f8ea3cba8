// The reader of each flavour, and what they share.
#pragma once

#include <utility>

#include "formats/syntax/prefs/file.hpp"

namespace save::prefs {

Result<FilePtr> read_linux(Bytes bytes);
Result<FilePtr> read_android(Bytes bytes);
Result<FilePtr> read_xml_plist(Bytes bytes);
Result<FilePtr> read_binary_plist(Bytes bytes);
Result<FilePtr> read_registry(Bytes bytes, Flavour flavour);

std::string blank_binary_plist();

template <class Flavoured, class... Arguments>
Result<FilePtr> load_file(Arguments&&... arguments) {
  auto file = std::make_shared<Flavoured>();
  SAVE_CHECK(file->load(std::forward<Arguments>(arguments)...));
  return FilePtr(std::move(file));
}

/// "int", "float" or "string".
inline std::string_view type_name(Type type) {
  return type == Type::Int ? "int" : type == Type::Float ? "float" : "string";
}

/// A value that has a type of the platform's own, as `{"TYPE": "TEXT"}`.
Setting tagged(std::string_view type, std::string_view text);
std::string json_of(const Setting& setting);
/// Adds an item, or with a name a member, to JSON text that has its opening bracket.
void append_json(std::string& container, std::optional<std::string_view> name,
                 std::string_view json);

}  // namespace save::prefs
