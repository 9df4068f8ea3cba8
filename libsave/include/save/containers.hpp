// Inventories, quest books, event logs and facts. A catalog says what can exist, a store holds what
// does, and only commands change it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "save/export.hpp"
#include "save/owner.hpp"
#include "save/player_state.hpp"
#include "save/result.hpp"
#include "save/values.hpp"

namespace save {

/// What a container holds, and so which commands it takes.
enum class ContainerType : std::uint8_t { ItemStorage, QuestBook, EventLog, FactSet };
/// A quest that was never started is not in the book.
enum class QuestStatus : std::uint8_t { Active, Completed, Failed };

/// How far a quest has come.
struct QuestProgress {
  friend bool operator==(const QuestProgress&, const QuestProgress&) = default;

  QuestStatus status = QuestStatus::Active;
  std::string objective{};  ///< The id of the current one. Empty once the quest is completed.
  std::int64_t count = 0;   ///< Towards that objective.
};

/// A container as it is now. Only the members of its type are used.
struct Container {
  friend bool operator==(const Container&, const Container&) = default;

  ContainerType type = ContainerType::ItemStorage;
  std::string template_id{};
  std::string owner_id{};
  std::int64_t revision = 0;  ///< Counts the commands that changed it.
  std::vector<ItemStack> stacks{};
  std::set<std::string> rewards{};  ///< The rewards that it has been granted.
  std::map<std::string, QuestProgress> quests{};
  std::map<std::string, std::string> events{};  ///< The state of each.
  FactMap facts{};
};

/// The game's authored content, by id. It is not saved, so a later build may change it.
struct ContainerCatalog {
  struct ItemDefinition {
    std::int64_t max_stack = 1;
  };
  struct Objective {
    std::string id;
    std::int64_t count = 1;
  };
  struct Reward {
    std::vector<ItemStack> items;
    bool repeatable = false;  ///< Otherwise a container gets it once.
  };
  struct Template {
    ContainerType type = ContainerType::ItemStorage;
    std::size_t capacity = 0;  ///< In stacks; 0 is no limit.
    std::vector<ItemStack> items{};
    std::map<std::string, std::string> events{};
    FactMap facts{};
  };

  std::map<std::string, ItemDefinition> items{};
  /// A quest's objectives are done in order, and their ids must be unique.
  std::map<std::string, std::vector<Objective>> quests{};
  std::map<std::string, Reward> rewards{};
  std::map<std::string, Template> templates{};
  /// The containers that every playthrough has, each with the id of its template.
  std::map<std::string, std::string> initial{};
};

/// The commands. `container`, `from` and `to` are ids of containers, and a count must be above 0.
namespace command {

/// Makes a container from a template.
struct Materialize {
  std::string container;
  std::string template_id;
  std::string owner_id{};
};
/// Fills the item's stacks, then starts new ones.
struct AddItems {
  std::string container;
  std::string item_id;
  std::int64_t count = 1;
};
/// Takes from the last stacks first. A stack that reaches 0 is removed.
struct RemoveItems {
  std::string container;
  std::string item_id;
  std::int64_t count = 1;
};
/// RemoveItems and AddItems in one.
struct TransferItems {
  std::string from;
  std::string to;
  std::string item_id;
  std::int64_t count = 1;
};
/// Adds a reward's items.
struct GrantReward {
  std::string container;
  std::string reward_id;
};
/// Starts a quest that is new or has failed.
struct StartQuest {
  std::string container;
  std::string quest_id;
};
/// Advances the current objective, and drops any excess. The last objective completes the quest.
struct AdvanceQuest {
  std::string container;
  std::string quest_id;
  std::string objective_id;
  std::int64_t count = 1;
};
/// Ends an active quest.
struct FailQuest {
  std::string container;
  std::string quest_id;
};
/// Gives an event its state.
struct SetEventState {
  std::string container;
  std::string event_id;
  std::string state;
};
/// Gives a fact its value.
struct SetFact {
  std::string container;
  std::string name;
  Fact value;
};

}  // namespace command

/// Any one command, as a value that can be queued or sent.
using ContainerCommand = std::variant<command::Materialize, command::AddItems, command::RemoveItems,
                                      command::TransferItems, command::GrantReward,
                                      command::StartQuest, command::AdvanceQuest,
                                      command::FailQuest, command::SetEventState, command::SetFact>;

/// Owns the section "libsave.containers"; register it like any owner. A load keeps items and quests
/// that the catalog no longer has, and adds the initial containers that the save lacks.
class SAVE_API ContainerStore final : public PackageOwner {
 public:
  /// A store with the initial containers. Fails for a catalog that names what it does not define,
  /// or has a template whose content does not fit it.
  static Result<std::unique_ptr<ContainerStore>> create(ContainerCatalog catalog);

  /// Carries out all the commands in order, or fails and changes nothing.
  Result<void> apply(const std::vector<ContainerCommand>& commands);
  /// By id. References into it last until the next change or load.
  const std::map<std::string, Container>& containers() const { return containers_; }
  /// The sum over all stacks of the item. 0 if there is no such container.
  std::int64_t count(const std::string& container, const std::string& item_id) const;

  std::string package_id() const override { return "libsave.containers"; }
  std::int32_t schema_version() const override { return 1; }
  Result<std::string> capture() override;
  Result<void> restore(std::string_view payload) override;
  Result<void> reset() override;

 private:
  explicit ContainerStore(ContainerCatalog catalog);
  Result<void> add_initial();

  ContainerCatalog catalog_;
  std::map<std::string, Container> containers_;
};

}  // namespace save
