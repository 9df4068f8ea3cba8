// Sorts the files of zips and trees into the kinds that a project file would name.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "formats/model.hpp"

namespace save {

struct SampleFile {
  const Model* save;
  std::size_t index;
};

/// Replaces each run of digits with a star, so that files of one kind get the same name.
std::string with_stars_for_digits(std::string_view path);

/// Groups the files by the key that `packages` would use for them. Files whose names differ only in
/// their digits share a glob, unless it would also match other files. Any other file's key is its
/// path.
std::map<std::string, std::vector<SampleFile>> group_files(std::span<const Document> samples);

/// Skips the files that are in no known format, and fails for a damaged one.
Result<std::vector<ViewPtr>> roots_of(const std::vector<SampleFile>& files);

}  // namespace save
