// A prefs file as a view: an object with one member for each key.
#pragma once

#include "formats/syntax/prefs/file.hpp"
#include "tree/value/view.hpp"

namespace save::prefs {

/// The sections that hold PlayerPrefs; or all, in a registry file where none does.
std::vector<std::size_t> sections_in_view(const File& file);

/// With several sections in view, each is a member that holds its keys. An edit keeps a key's type.
Result<ViewPtr> view_of(FilePtr file);

}  // namespace save::prefs
