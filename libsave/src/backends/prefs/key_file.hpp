// Reads, caches and replaces the file that holds a game's PlayerPrefs. A key of the live registry
// is treated as such a file too.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "backends/prefs/live_key.hpp"
#include "formats/syntax/prefs/file.hpp"

namespace save::prefs {

/// In the order of the enum Flavour.
const std::vector<std::string>& flavour_names();

class KeyFile {
 public:
  /// `section` may be empty. `max_size` is that of one save.
  KeyFile(std::string path, std::string section, std::optional<Flavour> flavour,
          std::size_t max_size);
  KeyFile(LiveKey live, std::size_t max_size);

  /// The path of the file, or LiveKey::stand_in() for a registry key.
  const std::string& path() const { return path_; }
  const std::string& section_name() const { return section_; }
  std::string identity() const;

  /// Parses the file again only if it has changed.
  Result<void> load();
  /// Loads the file once and calls `reads`, during which load() keeps the cached copy.
  void hold(const std::function<void()>& reads);
  bool is_held() const { return is_held_; }

  // These describe what was loaded last.

  /// Null before the first load, and a blank file if there is none.
  const FilePtr& file() const { return file_; }
  /// NotFound if there is no such file or key.
  Result<void> check_exists() const;
  /// The index of the game's section, or none if the file does not have that section yet.
  Result<std::optional<std::size_t>> chosen_section() const;
  std::string sections_text() const;
  /// The indexes of the entries that have this key, in any section.
  std::vector<std::size_t> entries_with(std::string_view key) const;

  /// Locks out other writers, and loads the file. Returns the lock and the file's path with links
  /// resolved.
  Result<std::pair<os::Descriptor, std::string>> begin_write();
  /// Fails with Conflict if the file has changed since it was loaded. `prepare` runs just before it
  /// changes.
  Result<void> replace(const std::string& target, const FilePtr& file,
                       const std::function<Result<void>()>& prepare);

 private:
  Result<std::optional<Bytes>> read_file() const;
  void adopt(const FilePtr& file, const std::optional<Bytes>& on_disk);

  std::optional<LiveKey> live_;
  std::string path_;
  std::string section_;
  std::optional<Flavour> flavour_;
  std::size_t max_size_;
  std::optional<Bytes> on_disk_;
  FilePtr file_;
  std::multimap<std::string_view, std::size_t> entries_by_key_;
  bool is_held_ = false;
};

}  // namespace save::prefs
