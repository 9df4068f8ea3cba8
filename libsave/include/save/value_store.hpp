// A backend made from three functions, for a store that keeps one value under each key.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "save/backend.hpp"
#include "save/export.hpp"
#include "save/result.hpp"

namespace save {

/// A console's save area, a cloud folder or the like. Values may hold any bytes. An exception is
/// reported like an Error. A background save calls the functions on its own thread.
struct ValueStore {
  /// None if the key has no value.
  std::function<Result<std::optional<std::string>>(const std::string& key)> read;
  /// It must replace the value whole or not at all.
  std::function<Result<void>(const std::string& key, std::string_view value)> write;
  /// It is called only for a key that has a value.
  std::function<Result<void>(const std::string& key)> remove;
};

/// A provider whose id and scheme are `id`. In the store "ID:PREFIX", the save of the slot NAME is
/// the value of the key PREFIXNAME. docs/reference/slots.md lists the other keys that it uses.
SAVE_API SaveBackendProvider value_store_provider(const std::string& id, ValueStore store);

}  // namespace save
