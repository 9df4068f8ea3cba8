#include "save/codecs.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/guarded.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "project/steps/ladder.hpp"

namespace save::wyrd {

Result<void> CodecRegistry::add(std::type_index type, RegisteredType registered) {
  if (registered.name.empty() || names_.contains(registered.name) || types_.contains(type)) {
    return fail(ErrorCode::Usage,
                "cannot register \"{}\": its name is empty or taken, or its type has a codec",
                registered.name);
  }
  names_.emplace(registered.name, type);
  types_.emplace(type, std::move(registered));
  return {};
}

Result<void> CodecRegistry::add_alias(const std::string& old_name, const std::string& name) {
  const auto known = names_.find(name);
  if (known == names_.end()) {
    return fail(ErrorCode::NotFound, "no type is registered as \"{}\"", name);
  }
  return names_.emplace(old_name, known->second).second
             ? Result<void>()
             : fail(ErrorCode::Usage, "the name \"{}\" is taken", old_name);
}

Result<void> CodecRegistry::add_step(
    const std::string& name, std::uint32_t from, std::uint32_t to,
    std::function<Result<std::string>(std::string_view payload)> migrate) {
  const auto known = names_.find(name);
  if (known == names_.end()) {
    return fail(ErrorCode::NotFound, "no type is registered as \"{}\"", name);
  }
  return types_.at(known->second).steps.emplace(from, HashStep{to, std::move(migrate)}).second
             ? Result<void>()
             : fail(ErrorCode::Usage, "two steps of {} start from {}", name,
                    Version::hash(from).text());
}

Result<std::optional<CodecRegistry::Restorer>> CodecRegistry::decode(Record record) const {
  const auto known = names_.find(record.type);
  const RegisteredType* registered = known == names_.end() ? nullptr : &types_.at(known->second);
  if (registered == nullptr || registered->kind != record.kind) {
    return std::optional<Restorer>();
  }
  std::string migrated;
  if (record.hash && registered->hash && record.hash != registered->hash) {
    Ladder ladder;
    for (const auto& [from, step] : registered->steps) {
      ladder.rungs.push_back({Version::hash(from), Version::hash(step.to), nullptr});
    }
    SAVE_CHECK(ladder.route(Version::hash(*record.hash), Version::hash(*registered->hash)));
    while (record.hash != registered->hash) {
      const HashStep& step = registered->steps.at(*record.hash);
      SAVE_TRY(next, guarded([&] { return step.migrate(record.payload); }));
      migrated = std::move(next);
      record.payload = migrated;
      record.hash = step.to;
    }
  }
  SAVE_TRY(restorer, guarded([&] { return registered->decode(record); }));
  return std::optional(std::move(restorer));
}

Changes& Changes::create(EntityId entity) {
  events_.push_back({EventKind::EntityCreated, entity});
  return *this;
}

Changes& Changes::destroy(EntityId entity) {
  events_.push_back({EventKind::EntityDestroyed, entity});
  return *this;
}

Changes& Changes::add(EventKind kind, std::type_index type, EntityId entity, EntityId target,
                      const void* value) {
  const auto found = codecs_->types_.find(type);
  if (found == codecs_->types_.end() || found->second.kind != subject_of(kind)) {
    error_ = fail(ErrorCode::Usage, "the C++ type {} is not registered as a {}", type.name(),
                  subject_of(kind) == RecordKind::Component ? "component"
                  : subject_of(kind) == RecordKind::Tag     ? "tag"
                                                            : "relation");
    return *this;
  }
  const CodecRegistry::RegisteredType& registered = found->second;
  StoredEvent event{kind, entity, target, registered.name, registered.hash};
  if (value != nullptr) {
    if (const auto encoded = guarded([&] { event.payload = registered.encode(value); }); !encoded) {
      error_ = within("the codec of " + registered.name, encoded.error());
    }
  }
  events_.push_back(std::move(event));
  return *this;
}

Result<std::vector<Event>> Changes::events(std::int32_t tick) const {
  if (error_) {
    return *error_;
  }
  std::vector<Event> all;
  all.reserve(events_.size());
  for (const StoredEvent& each : events_) {
    all.push_back(
        {each.kind,
         tick,
         {subject_of(each.kind), each.entity, each.target, each.type, each.hash, each.payload}});
  }
  return all;
}

}  // namespace save::wyrd
