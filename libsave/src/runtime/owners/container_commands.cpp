#include "runtime/owners/container_commands.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <set>
#include <utility>

#include "base/error.hpp"

namespace save {
namespace {

template <class T>
Result<const T*> defined(const std::map<std::string, T>& table, const std::string& id,
                         const char* what) {
  const auto found = table.find(id);
  return found != table.end() ? Result<const T*>(&found->second)
                              : fail(ErrorCode::NotFound, "the catalog has no {} \"{}\"", what, id);
}

Result<void> check_count(std::int64_t count) {
  return count > 0 ? Result<void>()
                   : fail(ErrorCode::Usage, "a count must be above 0, but is {}", count);
}

class CommandRun {
 public:
  CommandRun(const Containers& before, const ContainerCatalog& catalog)
      : before_(before), catalog_(catalog) {}

  Result<void> run(const ContainerCommand& command) {
    SAVE_CHECK(std::visit(*this, command));
    for (Container* container : std::exchange(touched_, {})) {
      ++container->revision;
    }
    return {};
  }
  Containers changed() && { return std::move(changed_); }

  Result<void> operator()(const command::Materialize& order) {
    const std::string& id = order.container;
    if (id.empty() || before_.contains(id) || changed_.contains(id)) {
      return fail(ErrorCode::Refused, "the container id \"{}\" is empty or taken", id);
    }
    SAVE_TRY(model, defined(catalog_.templates, order.template_id, "template"));
    changed_[id] = {
        .type = model->type, .template_id = order.template_id, .owner_id = order.owner_id};
    for (const ItemStack& stack : model->items) {
      SAVE_CHECK((*this)(command::AddItems{id, stack.item_id, stack.count}));
    }
    for (const auto& [event, state] : model->events) {
      SAVE_CHECK((*this)(command::SetEventState{id, event, state}));
    }
    for (const auto& [name, value] : model->facts) {
      SAVE_CHECK((*this)(command::SetFact{id, name, value}));
    }
    touched_.clear();
    return {};
  }

  Result<void> operator()(const command::AddItems& order) {
    // This limit keeps a wrong count from filling the memory.
    constexpr std::size_t kMostStacks = 1'000'000;
    SAVE_CHECK(check_count(order.count));
    SAVE_TRY(item, defined(catalog_.items, order.item_id, "item"));
    SAVE_TRY(container, open(order.container, ContainerType::ItemStorage));
    std::int64_t left = order.count;
    for (ItemStack& stack : container->stacks) {
      if (stack.item_id == order.item_id && stack.count < item->max_stack) {
        const std::int64_t added = std::min(left, item->max_stack - stack.count);
        stack.count += added;
        left -= added;
      }
    }
    const auto model = catalog_.templates.find(container->template_id);
    const std::size_t capacity = model == catalog_.templates.end() || model->second.capacity == 0
                                     ? kMostStacks
                                     : model->second.capacity;
    if (left > 0 &&
        container->stacks.size() + static_cast<std::size_t>((left - 1) / item->max_stack) >=
            capacity) {
      return fail(ErrorCode::Refused, "{} has room for {} stacks, so {} more of {} do not fit",
                  order.container, capacity, order.count, order.item_id);
    }
    for (; left > 0; left -= container->stacks.back().count) {
      container->stacks.push_back(
          {order.item_id, std::min(left, item->max_stack), new_stable_id()});
    }
    return {};
  }

  Result<void> operator()(const command::RemoveItems& order) {
    SAVE_CHECK(check_count(order.count));
    SAVE_TRY(container, open(order.container, ContainerType::ItemStorage));
    if (const std::int64_t held = count_in(*container, order.item_id); held < order.count) {
      return fail(ErrorCode::Refused, "{} has {} of {}, and not {}", order.container, held,
                  order.item_id, order.count);
    }
    std::int64_t left = order.count;
    for (auto stack = container->stacks.rbegin(); left > 0; ++stack) {
      const std::int64_t taken = stack->item_id == order.item_id ? std::min(left, stack->count) : 0;
      stack->count -= taken;
      left -= taken;
    }
    std::erase_if(container->stacks, [](const ItemStack& stack) { return stack.count == 0; });
    return {};
  }

  Result<void> operator()(const command::TransferItems& order) {
    SAVE_CHECK((*this)(command::RemoveItems{order.from, order.item_id, order.count}));
    return (*this)(command::AddItems{order.to, order.item_id, order.count});
  }

  Result<void> operator()(const command::GrantReward& order) {
    SAVE_TRY(reward, defined(catalog_.rewards, order.reward_id, "reward"));
    SAVE_TRY(container, open(order.container, ContainerType::ItemStorage));
    if (!container->rewards.insert(order.reward_id).second && !reward->repeatable) {
      return fail(ErrorCode::Refused, "{} has had the reward {} already", order.container,
                  order.reward_id);
    }
    for (const ItemStack& stack : reward->items) {
      SAVE_CHECK((*this)(command::AddItems{order.container, stack.item_id, stack.count}));
    }
    return {};
  }

  Result<void> operator()(const command::StartQuest& order) {
    SAVE_TRY(objectives, defined(catalog_.quests, order.quest_id, "quest"));
    SAVE_TRY(container, open(order.container, ContainerType::QuestBook));
    const auto [quest, fresh] = container->quests.emplace(order.quest_id, QuestProgress{});
    if (!fresh && quest->second.status != QuestStatus::Failed) {
      return fail(ErrorCode::Refused, "the quest {} in {} has been started already", order.quest_id,
                  order.container);
    }
    quest->second = {.objective = objectives->front().id};
    return {};
  }

  Result<void> operator()(const command::AdvanceQuest& order) {
    SAVE_CHECK(check_count(order.count));
    SAVE_TRY(objectives, defined(catalog_.quests, order.quest_id, "quest"));
    SAVE_TRY(quest, active_quest(order.container, order.quest_id));
    auto objective =
        std::ranges::find(*objectives, order.objective_id, &ContainerCatalog::Objective::id);
    if (objective == objectives->end() || quest->objective != order.objective_id) {
      return fail(ErrorCode::Refused, "{} is not the current objective of the quest {}",
                  order.objective_id, order.quest_id);
    }
    if (order.count < objective->count - quest->count) {
      quest->count += order.count;
    } else {
      *quest = ++objective == objectives->end() ? QuestProgress{QuestStatus::Completed}
                                                : QuestProgress{.objective = objective->id};
    }
    return {};
  }

  Result<void> operator()(const command::FailQuest& order) {
    SAVE_TRY(quest, active_quest(order.container, order.quest_id));
    quest->status = QuestStatus::Failed;
    return {};
  }

  Result<void> operator()(const command::SetEventState& order) {
    SAVE_TRY(container, open(order.container, ContainerType::EventLog));
    container->events[order.event_id] = order.state;
    return {};
  }

  Result<void> operator()(const command::SetFact& order) {
    SAVE_TRY(container, open(order.container, ContainerType::FactSet));
    container->facts[order.name] = order.value;
    return {};
  }

 private:
  // The copy of a container that this run changes.
  Result<Container*> open(const std::string& id, ContainerType type) {
    constexpr std::array kHeld{"items", "quests", "events", "facts"};
    if (!changed_.contains(id)) {
      const auto old = before_.find(id);
      if (old == before_.end()) {
        return fail(ErrorCode::NotFound, "there is no container \"{}\"", id);
      }
      changed_.insert(*old);
    }
    Container& container = changed_.at(id);
    if (container.type != type) {
      return fail(ErrorCode::Usage, "{} holds {}, and not {}", id,
                  kHeld.at(static_cast<std::size_t>(container.type)),
                  kHeld.at(static_cast<std::size_t>(type)));
    }
    touched_.insert(&container);
    return &container;
  }

  Result<QuestProgress*> active_quest(const std::string& book, const std::string& id) {
    SAVE_TRY(container, open(book, ContainerType::QuestBook));
    const auto quest = container->quests.find(id);
    if (quest == container->quests.end() || quest->second.status != QuestStatus::Active) {
      return fail(ErrorCode::Refused, "the quest {} is not active in {}", id, book);
    }
    return &quest->second;
  }

  const Containers& before_;
  const ContainerCatalog& catalog_;
  Containers changed_;
  std::set<Container*> touched_;  // The containers that the current command has changed.
};

}  // namespace

Result<Containers> carry_out(const std::vector<ContainerCommand>& commands,
                             const Containers& containers, const ContainerCatalog& catalog) {
  CommandRun run(containers, catalog);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (const Result<void> done = run.run(commands[i]); !done) {
      return commands.size() == 1
                 ? done.error()
                 : within(fmt::format("command {} of {}", i + 1, commands.size()), done.error());
    }
  }
  return std::move(run).changed();
}

std::int64_t count_in(const Container& container, const std::string& item_id) {
  std::int64_t sum = 0;
  for (const ItemStack& stack : container.stacks) {
    if (stack.item_id == item_id) {
      sum += std::min(stack.count, std::numeric_limits<std::int64_t>::max() - sum);
    }
  }
  return sum;
}

}  // namespace save
