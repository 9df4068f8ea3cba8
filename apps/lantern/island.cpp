// The part of the game that is saved in slots: the keeper, the stores and the crates.
#include <cstdlib>
#include <iostream>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "keeper.hpp"
#include "lantern.hpp"
#include "save/tools.hpp"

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

save::Result<std::string> gather_fuel(std::string_view payload) {
  SAVE_TRY(old, save::from_payload<KeeperV1>(payload));
  return save::to_payload(KeeperV2{old.weather_seed, {old.oil}, old.nights});
}

save::Result<std::string> fit_lens(std::string_view payload) {
  SAVE_TRY(old, save::from_payload<KeeperV2>(payload));
  return save::to_payload(Keeper{old});
}

Fuel& fuel_of(KeeperV1& keeper) {
  return keeper;
}
Fuel& fuel_of(KeeperV2& keeper) {
  return keeper.fuel;
}

template <class State>
class Island {
 public:
  Island(save::SaveSystem& saves, std::unique_ptr<save::ContainerStore> stores, int release)
      : saves_(saves),
        keeper_("lantern.keeper", release),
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
    registrations_.push_back(saves_.set_summarizer([this] {
      return save::SlotSummary{.text = "night " + std::to_string(keeper_.state.nights),
                               .thumbnail = lamp_.lit ? "P1 1 1 0" : "P1 1 1 1"};  // One pixel.
    }));
    return {};
  }

  save::Result<void> keep_a_night() {
    State& keeper = keeper_.state;
    std::uint64_t& oil = fuel_of(keeper).oil;
    const std::string night = std::to_string(++keeper.nights);
    lamp_.lit = oil > 0;
    oil -= lamp_.lit ? 1 : 0;
    keeper.weather_seed = keeper.weather_seed * 6364136223846793005U + 1;
    player_ = {.scene_id = "island", .capture_reason = "dawn", .vitals = {{"rest", {6, 10}}}};
    panels_.panels.try_emplace("logbook", save::PanelPlacement{40, 40, 320, 240});
    // The game keeps running while the autosave is written in the background.
    const save::BackgroundSave dusk = saves_.autosave();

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
              << oil << ", planks " << stores_->count("shed", "plank") << ", crates "
              << scene_.instances("flotsam").size() << ".\n";
    SAVE_CHECK(dusk.get());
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
  save::StructOwner<State> keeper_;
  Lamp lamp_;
  std::unique_ptr<save::ContainerStore> stores_;
  save::Scene scene_;
  save::PlayerStateSnapshot player_;
  save::PlayerStateOwner player_owner_;
  save::PanelLayout panels_;
  std::vector<save::Registration> registrations_;  // Declared last, so destroyed before the owners.
};

// A custom backend that keeps saves in memory, so a practice night is gone when the game exits.
save::SaveBackendProvider practice_backend() {
  static std::map<std::string, std::optional<std::string>> values;
  const auto put = [](const std::string& key, std::optional<std::string> value) {
    values[key] = std::move(value);
    return save::Result<void>();
  };
  return save::value_store_provider(
      "practice",
      {.read = [](const std::string& key) { return values[key]; },
       .write = [=](const auto& key, auto value) { return put(key, std::string(value)); },
       .remove = [=](const auto& key) { return put(key, std::nullopt); }});
}

save::Result<std::unique_ptr<save::SaveSystem>> open_saves(const std::string& store, int release) {
  save::SaveBackendRegistry backends;
  SAVE_CHECK(backends.add(practice_backend()));
  const std::string backend = store.starts_with("practice:") ? "practice" : "local-file";
  const char* password = std::getenv("LANTERN_PASSWORD");  // NOLINT(concurrency-mt-unsafe)
  SAVE_TRY(saves, save::SaveSystem::open({.active_backend = backend,
                                          .stores = {{backend, store}},
                                          .password = password == nullptr ? "" : password,
                                          .compress = true,
                                          .backups = 2,
                                          .autosaves = 2},
                                         {}, backends));
  for (int from = 1; from < release; ++from) {
    SAVE_CHECK(
        saves->add_step({"lantern.keeper", from, from + 1, from == 1 ? gather_fuel : fit_lens}));
  }
  return std::move(saves);
}

// Warns the player if an older save had to be loaded, and fails if the load has an error.
save::Result<void> check_load(const save::RestoreReport& report) {
  for (const save::Finding& finding : report.findings) {
    std::cerr << (finding.code == "fell-back" ? save::printable(finding.message) + '\n' : "");
  }
  return report.failures().empty() ? save::Result<void>()
                                   : save::Error{save::ErrorCode::Refused, report.failures()};
}

template <class State>
save::Result<void> play_as(const std::string& store, int release) {
  SAVE_TRY(saves, open_saves(store, release));
  SAVE_TRY(stores, save::ContainerStore::create(island_catalog()));
  Island<State> island(*saves, std::move(stores), release);
  SAVE_CHECK(island.join());
  const auto loaded = saves->load_newest_sound();
  SAVE_TRY(report,
           loaded || loaded.error().code != save::ErrorCode::NotFound ? loaded : saves->new_game());
  SAVE_CHECK(check_load(report));
  SAVE_CHECK(island.keep_a_night());
  return saves->stop();
}

}  // namespace

save::Result<void> play(const std::string& store, int release) {
  return (release == 1   ? play_as<KeeperV1>
          : release == 2 ? play_as<KeeperV2>
                         : play_as<Keeper>)(store, release);
}

save::Result<void> menu(const std::string& store) {
  SAVE_TRY(saves, open_saves(store, 3));
  SAVE_TRY(slots, saves->slots());
  for (const save::SlotInfo& slot : slots) {
    std::cout << save::printable(slot.name + ": " + slot.summary.text + slot.problem) << '\n';
  }
  return {};
}

save::Result<void> trace(const std::string& location) {
  SAVE_TRY(store, save::Store::open(location));
  SAVE_TRY(slot, store.slot());
  SAVE_TRY(root, slot.load());
  SAVE_TRY(saves, open_saves(".", 3));
  save::StructOwner<Keeper> keeper("lantern.keeper", 3);
  const auto registration = saves->owners().add(keeper);
  SAVE_CHECK(registration);
  SAVE_TRY(report, saves->apply_root(root));
  std::cout << save::to_trace(report.results);
  return check_load(report);
}

}  // namespace lantern
