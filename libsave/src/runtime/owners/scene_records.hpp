// The payload of "libsave.scene".
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "save/result.hpp"
#include "save/values.hpp"

namespace save {

using ComponentFacts = std::map<std::string, FactMap>;  ///< By the adapter's type.

struct ObjectRecord {
  bool is_instance() const { return !prefab_key.empty(); }

  std::string id{};
  std::string set{};
  std::string prefab_key{};
  std::string parent{};
  Transform transform{};
  ComponentFacts components{};
};

/// A record never changes, so a background save can share it with the game's thread.
using RecordPtr = std::shared_ptr<const ObjectRecord>;
using ObjectRecords = std::map<std::string, RecordPtr>;  ///< By id.

Result<ObjectRecords> read_objects(std::string_view payload);
Result<std::string> write_objects(const std::vector<RecordPtr>& records);

}  // namespace save
