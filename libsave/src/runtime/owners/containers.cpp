#include "save/containers.hpp"

#include <algorithm>
#include <limits>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "runtime/owners/container_commands.hpp"
#include "runtime/owners/item_fields.hpp"

namespace save {

template <>
inline constexpr auto kFields<ContainerType> = std::tuple{
    field("ItemStorage", ContainerType::ItemStorage), field("QuestBook", ContainerType::QuestBook),
    field("EventLog", ContainerType::EventLog), field("FactSet", ContainerType::FactSet)};
template <>
inline constexpr auto kFields<QuestStatus> =
    std::tuple{field("Active", QuestStatus::Active), field("Completed", QuestStatus::Completed),
               field("Failed", QuestStatus::Failed)};
template <>
inline constexpr auto kFields<QuestProgress> = std::tuple{
    field("status", &QuestProgress::status), field("objective", &QuestProgress::objective),
    field("count", &QuestProgress::count)};
template <>
inline constexpr auto kFields<Container> =
    std::tuple{field("type", &Container::type),        field("templateId", &Container::template_id),
               field("ownerId", &Container::owner_id), field("revision", &Container::revision),
               field("stacks", &Container::stacks),    field("rewards", &Container::rewards),
               field("quests", &Container::quests),    field("events", &Container::events),
               field("facts", &Container::facts)};

namespace {

Result<void> check_catalog(const ContainerCatalog& catalog) {
  for (const auto& [id, item] : catalog.items) {
    if (item.max_stack < 1) {
      return fail(ErrorCode::Usage, "the item {}: max_stack must be above 0", id);
    }
  }
  for (const auto& [id, objectives] : catalog.quests) {
    std::set<std::string> seen;
    if (objectives.empty() || std::ranges::any_of(objectives, [&](const auto& each) {
          return each.count < 1 || !seen.insert(each.id).second;
        })) {
      return fail(ErrorCode::Usage,
                  "the quest {} needs objectives, with different ids and counts above 0", id);
    }
  }
  for (const auto& entry : catalog.rewards) {
    const auto granted =
        carry_out({command::GrantReward{"any", entry.first}}, {{"any", {}}}, catalog);
    if (!granted) {
      return within("the reward " + entry.first, granted.error());
    }
  }
  for (const auto& entry : catalog.templates) {
    const auto made = carry_out({command::Materialize{entry.first, entry.first}}, {}, catalog);
    if (!made) {
      return within("the template " + entry.first, made.error());
    }
  }
  return {};
}

// The commands rely on valid counts, so a save that was edited to have an invalid one is refused.
Result<void> check_counts(const std::string& id, const Container& container) {
  const bool valid =
      container.revision >= 0 &&
      container.revision < std::numeric_limits<std::int64_t>::max() / 2 &&
      std::ranges::all_of(
          container.stacks, [](const auto& stack) { return stack.count > 0; }) &&
      std::ranges::all_of(
          container.quests, [](const auto& quest) { return quest.second.count >= 0; });
  return valid ? Result<void>()
               : fail(ErrorCode::Refused, "{} has an empty stack, or a count that is out of range",
                      id);
}

}  // namespace

ContainerStore::ContainerStore(ContainerCatalog catalog) : catalog_(std::move(catalog)) {}

Result<std::unique_ptr<ContainerStore>> ContainerStore::create(ContainerCatalog catalog) {
  SAVE_CHECK(check_catalog(catalog));
  std::unique_ptr<ContainerStore> store(new ContainerStore(std::move(catalog)));
  SAVE_CHECK(store->add_initial());
  return store;
}

Result<void> ContainerStore::add_initial() {
  for (const auto& [id, template_id] : catalog_.initial) {
    if (!containers_.contains(id)) {
      SAVE_CHECK(apply({command::Materialize{id, template_id}}));
    }
  }
  return {};
}

Result<void> ContainerStore::apply(const std::vector<ContainerCommand>& commands) {
  SAVE_TRY(changed, carry_out(commands, containers_, catalog_));
  for (auto& [id, container] : changed) {
    containers_[id] = std::move(container);
  }
  return {};
}

std::int64_t ContainerStore::count(const std::string& container, const std::string& item_id) const {
  const auto found = containers_.find(container);
  return found == containers_.end() ? 0 : count_in(found->second, item_id);
}

Result<std::string> ContainerStore::capture() {
  return to_payload(containers_);
}

Result<void> ContainerStore::restore(std::string_view payload) {
  SAVE_TRY(saved, from_payload<Containers>(payload));
  for (const auto& [id, container] : saved) {
    SAVE_CHECK(check_counts(id, container));
  }
  containers_ = std::move(saved);
  return add_initial();
}

Result<void> ContainerStore::reset() {
  containers_.clear();
  return add_initial();
}

}  // namespace save
