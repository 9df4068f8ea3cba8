// The built-in backends. Each keeps its class in its own source file.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "save/backend.hpp"

namespace save {

/// The files that another backend keeps beside a file that it treats as a store. They are not parts
/// of the file's slot, so a wipe must delete them, and a move must not lose them.
struct Sidecars {
  Result<std::vector<std::string>> (*list)(const std::string& file);
  Result<void> (*remove_all)(const std::string& file);
  /// The error for a move of a file that has sidecars.
  Error (*move_refusal)(const std::string& file);
};

Sidecars player_prefs_sidecars();

SaveBackendProvider local_file_provider(Sidecars sidecars);
SaveBackendProvider player_prefs_provider();
SaveBackendProvider sqlite_provider();
SaveBackendProvider mysql_provider();
SaveBackendProvider redis_provider();
SaveBackendProvider tree_provider();

/// The backend that local-file uses for "-", a pipe or a device.
std::unique_ptr<SaveBackend> open_stream(std::string path, const BackendOptions& options);
/// The backend that local-file uses for a key of the live registry.
Result<std::unique_ptr<SaveBackend>> open_registry_key(const std::string& key,
                                                       const BackendOptions& options);

}  // namespace save
