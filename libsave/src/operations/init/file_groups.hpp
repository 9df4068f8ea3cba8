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

/// Has one star for each run of digits, so that it is the same for files of one kind.
std::string with_stars_for_digits(std::string_view path);

/// By a key for `packages`. Files whose names differ at most in their digits share a glob, unless
/// that would match other files too. Any other file has its path as its key.
std::map<std::string, std::vector<SampleFile>> group_files(std::span<const Document> samples);

/// Skips the files that are in no known format, and fails for a damaged one.
Result<std::vector<ViewPtr>> roots_of(const std::vector<SampleFile>& files);

}  // namespace save
