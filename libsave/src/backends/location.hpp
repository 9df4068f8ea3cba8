// The text form of locations. docs/reference/storage.md has the syntax.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "save/backend.hpp"

namespace save {

/// Whether `text` starts like `sqlite:` or `redis://`, and so is not a plain path.
bool has_scheme(std::string_view text);
/// Whether the location has a password in it, even if it is mistyped. redact() masks that password.
bool holds_password(std::string_view location);
/// A plain path is taken as it is, with no options and no percent-decoding.
Result<Location> parse_location(std::string_view text);
/// Adds the options of `NAME=VALUE&…`, in place of any that `location` has by those names.
Result<void> add_options(Location& location, std::string_view query);
std::string format_location(const Location& location);
std::string option_of(const Location& location, const std::string& name,
                      std::string_view fallback = {});

/// The key in a target such as HKCU\Software\Company\Product, without the hive.
std::optional<std::string> registry_key_in(std::string_view target);
/// Whether the place that a target names depends on the working directory.
bool is_relative(std::string_view target);

}  // namespace save
