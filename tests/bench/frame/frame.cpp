// Prints how many milliseconds each of some saves of 10,000 scene objects holds the game's thread.
// With OLD_RELEASE defined, it builds against 0.1.0.
#include <chrono>
#include <iostream>
#include <memory>
#include <string>

#include "save/save.hpp"

namespace {

struct Crate : save::SceneObject {
  std::int64_t health = 100;
};

save::Result<void> run([[maybe_unused]] bool in_background) {
  SAVE_TRY(saves, save::SaveSystem::open({}));
  save::Scene scene(*saves);
  SAVE_CHECK(
      scene.add_prefab("crate", [](const std::string&) { return std::make_unique<Crate>(); }));
  SAVE_CHECK(scene.add_adapter(save::adapter_for<Crate>(
      "health", [](const Crate& crate) { return save::FactMap{{"points", crate.health}}; },
      [](Crate&, const save::FactMap&) { return save::Result<void>(); })));
  const auto registration = saves->owners().add(scene);
  SAVE_CHECK(registration);
  for (int i = 0; i < 10'000; ++i) {
    SAVE_CHECK(scene.spawn("world", "crate", "c" + std::to_string(i),
                           {{.position = {static_cast<float>(i) * 0.37F, 1, 2}}}));
  }
  SAVE_CHECK(saves->save(save::Replace::AnySave));
  for (int round = 0; round < 7; ++round) {
    dynamic_cast<Crate&>(*scene.find("c0")).health = round;
    const auto start = std::chrono::steady_clock::now();
    const auto print_time = [&] {
      std::cout << std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() -
                                                             start)
                       .count()
                << '\n';
    };
#ifndef OLD_RELEASE
    if (in_background) {
      const save::BackgroundSave result = saves->save_in_background();
      print_time();
      SAVE_CHECK(result.get());
      continue;
    }
#endif
    SAVE_CHECK(saves->save());
    print_time();
  }
  return {};
}

}  // namespace

int main(int argc, char** /*argv*/) {
  const save::Result<void> done = run(argc > 1);
  std::cerr << (done ? "" : done.error().message + '\n');
  return done ? 0 : 1;
}
