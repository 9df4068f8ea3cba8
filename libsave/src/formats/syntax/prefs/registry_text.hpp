// How names and values are spelled in a registry file, and how Unity uses them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "formats/syntax/prefs/file.hpp"
#include "os/registry.hpp"

namespace save::prefs {

/// Consumes `text` up to and including an unescaped `close`, and returns the unescaped part before
/// it. Returns nothing if there is no such character. Wine has the escapes of C; regedit has only
/// \\ and \".
std::optional<std::string> take_escaped(std::string_view& text, char close, bool wine);
/// Escapes text for use between quotes, or in a Wine file between brackets.
std::string registry_escaped(std::string_view text, bool wine, std::string_view special = "\"");

/// The key in a value's name KEY_hHASH. None unless the hash is right.
std::optional<std::string> key_in_name(const std::string& name);
/// The name that Unity gives a key's registry value. The key must be ASCII.
std::string name_of_key(const std::string& key);

/// Takes a value from the front of `text`, which starts after the =. None if it is malformed, and
/// `text` then starts at the fault.
std::optional<Setting> take_value(std::string_view& text, bool wine, bool named_by_unity);
/// What the registry holds for this text. None for a deletion, or for text that is not UTF-8.
std::optional<os::RegistryValue> stored_value(std::string name, std::string_view text, bool wine);
/// Spells any value on one line, so that stored_value() gives the same bytes.
std::string exported_value(const os::RegistryValue& value);
/// Spells a value on one line, with the registry type of `old`, the text that it replaces.
std::string registry_value(const Setting& setting, std::string_view old, bool wine);
/// Breaks a list of bytes that starts at `column` over lines, as regedit and Wine do.
std::string wrapped(std::string_view value, std::size_t column, std::string_view line_end);

}  // namespace save::prefs
