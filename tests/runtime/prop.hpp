// A scene object with a place, a part that it always has and a part that comes and goes.
#pragma once

#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>

#include "runtime/game.hpp"

struct Prop final : save::SceneObject {
  save::Placement placement() const override {
    if (capture_throws) {
      throw std::runtime_error("no transform");
    }
    return where;
  }
  void place(const save::Placement& placement) override {
    if (place_throws) {
      throw std::runtime_error("no navmesh");
    }
    where = placement;
  }
  void reset() override { set(0); }

  /// Puts one number into all of its state.
  void set(int number) {
    hp = unsaved = number;
    where.transform.position.x = static_cast<float>(number);
    burning = number % 2 == 1;
  }
  /// That number, or -1 if its parts disagree.
  int get() const {
    return where.transform.position.x == static_cast<float>(hp) && burning == (hp % 2 == 1) ? hp
                                                                                            : -1;
  }

  save::Placement where;
  int hp = 0;
  int unsaved = 0;  ///< No adapter saves it, so only reset() clears it.
  bool burning = false;
  bool place_throws = false;
  bool capture_throws = false;
};

/// A save system with a registered scene of props.
struct Stage {
  explicit Stage(std::unique_ptr<save::SaveSystem> opened, const std::string& prefab = "crate")
      : system(std::move(opened)),
        scene(*system),
        registration(taken(system->owners().add(scene))) {
    must(scene.add_prefab(prefab, [](const std::string&) { return std::make_unique<Prop>(); }));
    must(scene.add_adapter(save::adapter_for<Prop>(
        "hp", [](const Prop& prop) { return save::FactMap{{"hp", std::int64_t{prop.hp}}}; },
        [](Prop& prop, const save::FactMap& facts) {
          prop.hp = static_cast<int>(save::fact<std::int64_t>(facts, "hp").value_or(-1));
          // An adapter cannot add a part, so this one lights the fire. Nothing here puts it out.
          prop.burning = prop.burning || prop.hp % 2 == 1;
          return save::Result<void>();
        })));
    must(scene.add_adapter(
        {"fire", [](const auto& object) { return dynamic_cast<const Prop&>(object).burning; },
         [](const auto&) { return save::FactMap{}; },
         [](auto&, const auto&) { return save::Result<void>(); }}));
  }

  Prop& prop(const std::string& id) const {
    REQUIRE(scene.find(id) != nullptr);
    return dynamic_cast<Prop&>(*scene.find(id));
  }

  std::unique_ptr<save::SaveSystem> system;
  save::Scene scene;
  save::Registration registration;
};
