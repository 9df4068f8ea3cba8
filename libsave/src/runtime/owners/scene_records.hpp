// The payload of "libsave.scene".
#pragma once

#include <map>
#include <string>
#include <string_view>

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

using ObjectRecords = std::map<std::string, ObjectRecord>;  ///< By id.

Result<ObjectRecords> read_objects(std::string_view payload);
std::string write_objects(const ObjectRecords& records);

}  // namespace save
