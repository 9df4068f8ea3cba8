#include "island.hpp"

#include <iostream>
#include <memory>
#include <utility>
#include <vector>

#include "keeper.hpp"

namespace lantern {
namespace {

namespace command = save::command;

struct Lamp : save::SceneObject {
  void reset() override { lit = false; }
  bool lit = false;
};

save::ContainerCatalog island_catalog() {
  return {.items = {{"plank", {4}}, {"medal", {1}}},
          .quests = {{"first-week", {{"keep-a-night", 7}}}},
          .rewards = {{"first-week", {{{"medal"}}}}},
          .templates = {{"shed", {.items = {{"plank", 2}}}},
                        {"logbook", {.type = save::ContainerType::QuestBook}}},
          .initial = {{"shed", "shed"}, {"logbook", "logbook"}}};
}

class Island {
 public:
  Island(save::SaveSystem& saves, std::unique_ptr<save::ContainerStore> stores, int release)
      : saves_(saves),
        keeper_(release),
        stores_(std::move(stores)),
        scene_(saves),
        player_owner_({[this] { return player_; },
                       [this](const save::PlayerStateSnapshot& saved) {
                         player_ = saved;
                         return save::Result<void>();
                       }}) {}

  save::Result<void> join() {
    SAVE_CHECK(scene_.add_prefab(
        "crate", [](const std::string&) { return std::make_unique<save::SceneObject>(); }));
    SAVE_CHECK(scene_.add_adapter(save::adapter_for<Lamp>(
        "lamp", [](const Lamp& lamp) { return save::FactMap{{"lit", lamp.lit}}; },
        [](Lamp& lamp, const save::FactMap& facts) {
          lamp.lit = save::fact<bool>(facts, "lit").value_or(false);
          return save::Result<void>();
        })));
    SAVE_TRY(lamp, scene_.add("tower-lamp", lamp_));
    registrations_.push_back(std::move(lamp));
    for (save::PackageOwner* owner : std::initializer_list<save::PackageOwner*>{
             &keeper_, stores_.get(), &scene_, &player_owner_, &panels_}) {
      SAVE_TRY(registration, saves_.owners().add(*owner));
      registrations_.push_back(std::move(registration));
    }
    return {};
  }

  save::Result<void> keep_a_night() {
    Keeper::State& keeper = keeper_.state;
    const std::string night = std::to_string(++keeper.nights);
    lamp_.lit = keeper.oil > 0;
    keeper.oil -= lamp_.lit ? 1 : 0;
    keeper.weather_seed = keeper.weather_seed * 6364136223846793005U + 1;
    player_ = {.scene_id = "island", .capture_reason = "dawn", .vitals = {{"rest", {6, 10}}}};
    panels_.panels.try_emplace("logbook", save::PanelPlacement{40, 40, 320, 240});

    const auto along = static_cast<float>(keeper.weather_seed >> 58U);
    SAVE_CHECK(
        scene_.spawn("flotsam", "crate", "crate-" + night, {{.position = {along, 0, 2.5F}}}));
    if (const auto crates = scene_.instances("flotsam"); crates.size() > 2) {
      SAVE_CHECK(saves_.retire(crates.front()));
      scene_.remove(crates.front());
      SAVE_CHECK(stores_->apply({command::AddItems{"shed", "plank", 3}}));
    }
    SAVE_CHECK(keep_the_logbook());
    std::cout << "Night " << night << ": the lamp is " << (lamp_.lit ? "lit" : "dark") << ". Oil "
              << keeper.oil << ", planks " << stores_->count("shed", "plank") << ", crates "
              << scene_.instances("flotsam").size() << ".\n";
    return {};
  }

 private:
  save::Result<void> keep_the_logbook() {
    const auto& quests = stores_->containers().at("logbook").quests;
    if (quests.empty()) {
      SAVE_CHECK(stores_->apply({command::StartQuest{"logbook", "first-week"}}));
    }
    if (quests.begin()->second.status != save::QuestStatus::Active) {
      return {};
    }
    SAVE_CHECK(stores_->apply({command::AdvanceQuest{"logbook", "first-week", "keep-a-night"}}));
    return quests.begin()->second.status == save::QuestStatus::Completed
               ? stores_->apply({command::GrantReward{"shed", "first-week"}})
               : save::Result<void>();
  }

  save::SaveSystem& saves_;
  Keeper keeper_;
  Lamp lamp_;
  std::unique_ptr<save::ContainerStore> stores_;
  save::Scene scene_;
  save::PlayerStateSnapshot player_;
  save::PlayerStateOwner player_owner_;
  save::PanelLayout panels_;
  std::vector<save::Registration> registrations_;  // Last, so that they end first.
};

save::Result<std::unique_ptr<save::SaveSystem>> open_saves(const std::string& folder, int release) {
  SAVE_TRY(steps, keeper_steps(release));
  return save::SaveSystem::open({.stores = {{"local-file", folder}}}, steps);
}

}  // namespace

save::Result<void> play(const std::string& folder, int release) {
  SAVE_TRY(saves, open_saves(folder, release));
  SAVE_TRY(stores, save::ContainerStore::create(island_catalog()));
  Island island(*saves, std::move(stores), release);
  SAVE_CHECK(island.join());
  SAVE_CHECK(saves->start());
  if (const std::string failures = saves->last_load().failures(); !failures.empty()) {
    return save::Error{save::ErrorCode::Refused, failures};
  }
  SAVE_CHECK(island.keep_a_night());
  return saves->stop();
}

save::Result<void> trace(const std::string& location) {
  SAVE_TRY(store, save::Store::open(location));
  SAVE_TRY(slot, store.slot());
  SAVE_TRY(root, slot.load());
  SAVE_TRY(saves, open_saves(".", 3));
  Keeper keeper(3);
  const auto registration = saves->owners().add(keeper);
  SAVE_CHECK(registration);
  SAVE_TRY(report, saves->apply_root(root));
  std::cout << save::to_trace(report.results);
  return report.failures().empty() ? save::Result<void>()
                                   : save::Error{save::ErrorCode::Refused, report.failures()};
}

}  // namespace lantern
