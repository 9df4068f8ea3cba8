// A prefs file as a view: an object with one member for each key.
#pragma once

#include "formats/syntax/prefs/file.hpp"
#include "tree/value/view.hpp"

namespace save::prefs {

/// The sections that hold PlayerPrefs; or all, in a registry file where none does.
std::vector<std::size_t> sections_in_view(const File& file);

/// If several sections are in view, each becomes a member that holds its keys. An edit keeps a
/// key's type.
Result<ViewPtr> view_of(FilePtr file);

}  // namespace save::prefs
