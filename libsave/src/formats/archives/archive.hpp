// The files of a zip or a tree, by their paths.
//
// A slot holds a single byte string, so a tree is also held in memory as a zip. That zip is
// uncompressed, sorted by path and marked by its comment. The same files always give the same
// bytes.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "formats/archives/zip_directory.hpp"
#include "save/bytes.hpp"
#include "save/result.hpp"

namespace save {

/// The key is a relative path with `/` separators. A path that ends with a slash is an empty
/// folder.
using FileMap = std::map<std::string, Bytes, std::less<>>;

struct Archive {
  /// Refuses links, names that lead out of the archive, and names that clash. `max_size` limits the
  /// unpacked sum, and is checked before anything is unpacked.
  static Result<Archive> read(const Bytes& bytes, std::size_t max_size);

  /// Returns this archive with the content of some of its `files` replaced.
  Result<Bytes> with_files(const FileMap& changed) const;
  /// A new archive of the same kind, which holds `others` and nothing else.
  Result<Bytes> repacked(const FileMap& others, const std::string& new_top) const;

  Bytes bytes;
  bool is_tree = false;
  FileMap files;
  std::size_t unpacked_size = 0;
  std::string top;    ///< The one folder that all of a zip's entries lie in, or else empty.
  std::string notes;  ///< The comments, and the bytes that belong to no entry.
  std::vector<std::string> left_out;  ///< The files that is_outside_save() keeps out of `files`.

 private:
  zip::Directory directory_;
  std::map<std::string, std::size_t> entries_;  // The index of each file in the directory.
};

bool starts_like_archive(std::string_view bytes);
bool is_packed_tree(std::string_view bytes);
Result<Bytes> pack_tree(const FileMap& files);

/// Whether a file or folder of this name belongs to git, macOS or savetool, with all below it.
bool is_outside_save(std::string_view name);
/// Fails for a relative path that could lead out of a folder, here or on Windows.
Result<void> check_stays_inside(std::string_view path);

}  // namespace save
