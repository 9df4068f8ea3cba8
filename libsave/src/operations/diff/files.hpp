// Compares the files of two zips or trees.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "formats/model.hpp"
#include "project/project_data.hpp"
#include "save/diff.hpp"

namespace save {

struct FileOf {
  const Model& save;
  std::size_t index;
};

/// Fills the entry's changes from the roots of two files.
using RootComparer = std::function<Result<void>(Value before, Value after, DiffRules rules)>;

/// Compares two files whose bytes differ. If either cannot be parsed, the entry gets a single
/// change that says where the bytes differ.
Result<void> compare_files(const FileOf& a, const FileOf& b, const ProjectData& project,
                           SaveDiffEntry& entry, std::vector<Finding>& findings,
                           const RootComparer& compare_roots);

/// Gives an added or removed file its summary, and takes binary bytes out of any entry's values.
void describe_file(SaveDiffEntry& entry, const FileOf& file);

}  // namespace save
