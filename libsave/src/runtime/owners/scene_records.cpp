#include "runtime/owners/scene_records.hpp"

#include <vector>

#include "base/error.hpp"
#include "save/fields.hpp"

namespace save {

struct ScenePayload {
  std::vector<ObjectRecord> objects;
};

template <>
inline constexpr auto kFields<ObjectRecord> =
    std::tuple{field("id", &ObjectRecord::id),
               field("set", &ObjectRecord::set),
               field("prefabKey", &ObjectRecord::prefab_key),
               field("parent", &ObjectRecord::parent),
               field("transform", &ObjectRecord::transform),
               field("parts", &ObjectRecord::components)};
template <>
inline constexpr auto kFields<ScenePayload> =
    std::make_tuple(field("objects", &ScenePayload::objects));

Result<ObjectRecords> read_objects(std::string_view payload) {
  SAVE_TRY(saved, from_payload<ScenePayload>(payload));
  ObjectRecords records;
  for (ObjectRecord& record : saved.objects) {
    if (record.id.empty()) {
      return fail(ErrorCode::Refused, "objects[{}] has no id", records.size());
    }
    const auto [entry, is_new] = records.try_emplace(record.id);
    if (!is_new) {
      return fail(ErrorCode::Ambiguous, "PK-REF-003: two saved objects have the id {}", record.id);
    }
    entry->second = std::make_shared<ObjectRecord>(std::move(record));
  }
  return records;
}

Result<std::string> write_objects(const std::vector<RecordPtr>& records) {
  detail::PayloadWriter writer;
  writer.text = R"({"objects":[)";
  for (const RecordPtr& record : records) {
    writer.item();
    detail::write_value(writer, *record);
  }
  writer.text += "]}";
  return std::move(writer).finish();
}

}  // namespace save
