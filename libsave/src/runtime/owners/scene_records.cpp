#include "runtime/owners/scene_records.hpp"

#include <vector>

#include "runtime/owners/fields.hpp"

namespace save {

struct ScenePayload {
  std::vector<ObjectRecord> objects;
};

namespace fields {

template <>
inline constexpr auto kTable<ObjectRecord> = std::tuple{at("id", &ObjectRecord::id),
                                                        at("set", &ObjectRecord::set),
                                                        at("prefabKey", &ObjectRecord::prefab_key),
                                                        at("parent", &ObjectRecord::parent),
                                                        at("transform", &ObjectRecord::transform),
                                                        at("parts", &ObjectRecord::components)};
template <>
inline constexpr auto kTable<ScenePayload> = std::make_tuple(at("objects", &ScenePayload::objects));

}  // namespace fields

Result<ObjectRecords> read_objects(std::string_view payload) {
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
  return records;
}

std::string write_objects(const ObjectRecords& records) {
  ScenePayload payload;
  for (const auto& entry : records) {
    payload.objects.push_back(entry.second);
  }
  return fields::write(payload);
}

}  // namespace save
