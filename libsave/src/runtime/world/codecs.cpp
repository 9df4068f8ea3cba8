#include "save/codecs.hpp"

#include <utility>

#include "base/error.hpp"
#include "base/guarded.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "project/steps/ladder.hpp"

namespace save::wyrd {

Result<void> CodecRegistry::add(std::type_index type, Kept kept) {
  if (kept.name.empty() || names_.contains(kept.name) || types_.contains(type)) {
    return fail(ErrorCode::Usage,
                "cannot register \"{}\": its name is empty or taken, or its type has a codec",
                kept.name);
  }
  names_.emplace(kept.name, type);
  types_.emplace(type, std::move(kept));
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

Result<std::optional<CodecRegistry::Deed>> CodecRegistry::decode(Record record) const {
  const auto known = names_.find(record.type);
  const Kept* kept = known == names_.end() ? nullptr : &types_.at(known->second);
  if (kept == nullptr || kept->kind != record.kind) {
    return std::optional<Deed>();
  }
  std::string migrated;
  if (record.hash && kept->hash && record.hash != kept->hash) {
    Ladder ladder;
    for (const auto& [from, step] : kept->steps) {
      ladder.rungs.push_back({Version::hash(from), Version::hash(step.to), nullptr});
    }
    const auto route = ladder.plan(Version::hash(*record.hash), Version::hash(*kept->hash));
    if (!route) {
      const std::string& why = route.error().message;
      return Error{ErrorCode::Refused, why.substr(0, why.find(';'))};
    }
    while (record.hash != kept->hash) {
      const HashStep& step = kept->steps.at(*record.hash);
      SAVE_TRY(next, guarded([&] { return step.migrate(record.payload); }));
      migrated = std::move(next);
      record.payload = migrated;
      record.hash = step.to;
    }
  }
  SAVE_TRY(deed, guarded([&] { return kept->decode(record); }));
  return std::optional(std::move(deed));
}

Changes& Changes::create(EntityId entity) {
  noted_.push_back({EventKind::EntityCreated, entity});
  return *this;
}

Changes& Changes::destroy(EntityId entity) {
  noted_.push_back({EventKind::EntityDestroyed, entity});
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
  const CodecRegistry::Kept& kept = found->second;
  Noted noted{kind, entity, target, kept.name, kept.hash};
  if (value != nullptr) {
    if (const auto encoded = guarded([&] { noted.payload = kept.encode(value); }); !encoded) {
      error_ = within("the codec of " + kept.name, encoded.error());
    }
  }
  noted_.push_back(std::move(noted));
  return *this;
}

Result<std::vector<Event>> Changes::events(std::int32_t tick) const {
  if (error_) {
    return *error_;
  }
  std::vector<Event> all;
  all.reserve(noted_.size());
  for (const Noted& each : noted_) {
    all.push_back(
        {each.kind,
         tick,
         {subject_of(each.kind), each.entity, each.target, each.type, each.hash, each.payload}});
  }
  return all;
}

}  // namespace save::wyrd
