// The built-in backends. Each keeps its class in its own source file.
#pragma once

#include <memory>
#include <string>

#include "save/backend.hpp"

namespace save {

SaveBackendProvider local_file_provider();
SaveBackendProvider player_prefs_provider();
SaveBackendProvider sqlite_provider();
SaveBackendProvider mysql_provider();
SaveBackendProvider redis_provider();

/// For "-", a pipe or a device, which local-file hands on.
std::unique_ptr<SaveBackend> open_stream(std::string path, const BackendOptions& options);

}  // namespace save
