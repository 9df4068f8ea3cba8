#include "runtime/owners/scene_records.hpp"

#include <vector>

#include "runtime/owners/fields.hpp"

namespace save {

struct ScenePayload {
  std::vector<ObjectRecord> objects;
  UnloadedSets unloaded;
};

namespace fields {

template <>
inline constexpr auto kTable<ObjectRecord> = std::tuple{at("id", &ObjectRecord::id),
                                                        at("set", &ObjectRecord::set),
                                                        at("prefabKey", &ObjectRecord::prefab_key),
                                                        at("parent", &ObjectRecord::parent),
                                                        at("transform", &ObjectRecord::transform),
                                                        at("parts", &ObjectRecord::parts)};
template <>
inline constexpr auto kTable<ScenePayload> =
    std::tuple{at("objects", &ScenePayload::objects), at("unloadedSets", &ScenePayload::unloaded)};

}  // namespace fields

Result<SavedScene> read_objects(std::string_view payload) {
  SAVE_TRY(saved, fields::parse<ScenePayload>(payload));
  ObjectRecords records;
  for (const ObjectRecord& record : saved.objects) {
    if (record.id.empty()) {
      return fail(ErrorCode::Refused, "objects[{}] has no id", records.size());
    }
    if (!records.emplace(record.id, record).second) {
      return fail(ErrorCode::Ambiguous, "PK-REF-003: two saved objects have the id {}", record.id);
    }
  }
  return SavedScene{std::move(records), std::move(saved.unloaded)};
}

std::string write_objects(const ObjectRecords& records, const UnloadedSets& unloaded) {
  ScenePayload payload{{}, unloaded};
  for (const auto& entry : records) {
    payload.objects.push_back(entry.second);
  }
  // Release 0.1.0 refuses a member that it does not know, so an empty one is left out.
  return unloaded.empty() ? "{\"objects\":" + fields::write(payload.objects) + '}'
                          : fields::write(payload);
}

}  // namespace save
