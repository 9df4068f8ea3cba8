// Any other save: all of it is root, and it has no sections.
#pragma once

#include <memory>

#include "formats/model.hpp"

namespace save {

Result<std::unique_ptr<Model>> read_plain(const ViewPtr& root);
/// A PlayerPrefs file, with one member for each key.
Result<std::unique_ptr<Model>> read_prefs(const Bytes& bytes);

}  // namespace save
