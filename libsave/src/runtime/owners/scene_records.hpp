// The payload of "libsave.scene".
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>

#include "save/result.hpp"
#include "save/values.hpp"

namespace save {

using PartFacts = std::map<std::string, FactMap>;  ///< By the adapter's type.

struct ObjectRecord {
  bool is_instance() const { return !prefab_key.empty(); }

  std::string id{};
  std::string set{};
  std::string prefab_key{};
  std::string parent{};
  Transform transform{};
  PartFacts parts{};
};

using ObjectRecords = std::map<std::string, ObjectRecord>;  ///< By id.

/// For each set that is unloaded, the ids of the instances that were destroyed with it.
using UnloadedSets = std::map<std::string, std::set<std::string>>;

struct SavedScene {
  ObjectRecords records{};
  UnloadedSets unloaded{};
};

Result<SavedScene> read_objects(std::string_view payload);
std::string write_objects(const ObjectRecords& records, const UnloadedSets& unloaded);

}  // namespace save
