// Saves whose second half runs on another thread.
#ifndef _WIN32
#include <sys/wait.h>
#include <unistd.h>
#endif

#include <array>
#include <csignal>
#include <random>
#include <thread>

#include "runtime/prop.hpp"
#include "runtime/shelf.hpp"

namespace {

using namespace std::chrono_literals;

void set_all(Stage& stage, int number) {
  for (const std::string& id : stage.scene.instances("w")) {
    stage.prop(id).set(number);
  }
}

void fill_stage(Stage& stage, int count) {
  for (int i = 0; i < count; ++i) {
    must(stage.scene.spawn("w", "crate", "c" + std::to_string(i)));
  }
}

// The number that all props have, or -1.
int number_of_all(Stage& stage) {
  const int first = stage.prop("c0").get();
  for (const std::string& id : stage.scene.instances("w")) {
    if (stage.prop(id).get() != first) {
      return -1;
    }
  }
  return first;
}

}  // namespace

TEST_CASE("threads: a background save holds the state of its capture while the game plays on") {
  const Scratch scratch;
  Stage stage(system_with(scratch, {.compress = true, .backups = 1, .autosaves = 2}));
  save::StructOwner<std::vector<int>> log("log");
  const auto registration = taken(stage.system->owners().add(log));
  fill_stage(stage, 100);
  for (int round = 1; round <= 10; ++round) {
    set_all(stage, round);
    log.state = {round};
    const save::BackgroundSave result =
        round % 2 == 0 ? stage.system->autosave() : stage.system->save_in_background();
    for (int frame = 0; frame == 0 || result.wait_for(0s) != std::future_status::ready; ++frame) {
      set_all(stage, frame);
      log.state.assign(3, frame);
      stage.scene.remove(must(stage.scene.spawn("w", "crate")));
      stage.system->deliver_pending();
      REQUIRE_FALSE(stage.system->is_retired("c0"));
    }
    CHECK(must(result.get()).failures() == std::string());
    must(stage.system->load_newest_sound());
    CHECK(number_of_all(stage) == round);
    CHECK((log.state == std::vector{round}));
  }
}

TEST_CASE("threads: the game is not held by storage, and later calls wait for it") {
  std::map<std::string, save::Bundle> slots;
  std::promise<void> gate;
  const std::shared_future<void> opened = gate.get_future().share();
  const auto system = system_on(slots, [&](const std::string&) { opened.wait(); });
  Keeps owner("a", "[1]");
  owner.join(*system);
  const save::BackgroundSave first = system->save_in_background();
  system->deliver_pending();
  CHECK(first.wait_for(0s) == std::future_status::timeout);
  gate.set_value();
  owner.state = "[2]";
  const save::BackgroundSave second = system->save_in_background();
  CHECK(first.wait_for(0s) == std::future_status::ready);
  owner.state = "[3]";
  must(system->stop());
  CHECK_CONTAINS(text_of(must(second.get()).root), "[2]");
  CHECK_CONTAINS(std::string(slots.at("savegame_slot_0").data().view()), "[3]");
}

TEST_CASE("threads: stop reports a background save that failed") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({}));
  const auto system = system_with(scratch, {.save_on_exit = false});
  system->save_in_background();
  CHECK_CONTAINS(error_of(system->stop()), "has not loaded");
  CHECK(scratch.read(kSlotFile) == zoa({}));
}

#ifndef _WIN32  // This needs fork().

namespace {

// Saves until it is killed. It sends the number that it loaded, and then each one that is saved.
[[noreturn]] void save_for_ever(const Scratch& scratch, const save::SaveBackendSettings& settings,
                                int pipe) {
  try {
    Stage stage(system_with(scratch, settings));
    must(stage.system->load_newest_sound());
    for (int saved = number_of_all(stage); write(pipe, &saved, sizeof saved) > 0;) {
      set_all(stage, ++saved);
      const auto result =
          saved % 2 == 0 ? stage.system->autosave() : stage.system->save_in_background();
      set_all(stage, -1);
      must(result.get());
    }
  } catch (const std::exception& error) {
    MESSAGE(std::string(error.what()));
  }
  _exit(1);
}

}  // namespace

TEST_CASE("200 kills during background saves each leave a slot that loads") {
  const Scratch scratch;
  const save::SaveBackendSettings settings{.compress = true, .backups = 2, .autosaves = 2};
  Stage stage(system_with(scratch, settings));
  fill_stage(stage, 200);
  must(stage.system->save());
  std::mt19937 random(9);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same moments each time
  for (int kills = 0; kills < 200; ++kills) {
    std::array<int, 2> ends{};
    REQUIRE(pipe(ends.data()) == 0);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
      save_for_ever(scratch, settings, ends[1]);
    }
    close(ends[1]);
    int saved = 0;
    REQUIRE(read(ends[0], &saved, sizeof saved) > 0);
    std::this_thread::sleep_for(std::chrono::microseconds(random() % 30'000));
    kill(child, SIGKILL);
    int status = 0;
    REQUIRE((waitpid(child, &status, 0) == child && WIFSIGNALED(status)));
    while (read(ends[0], &saved, sizeof saved) > 0) {
    }
    close(ends[0]);
    REQUIRE(must(stage.system->load()).failures() == std::string());
    REQUIRE(number_of_all(stage) >= 0);
    REQUIRE(codes_in(must(stage.system->load_newest_sound()).findings) == std::string());
    REQUIRE((number_of_all(stage) == saved || number_of_all(stage) == saved + 1));
  }
  CHECK(number_of_all(stage) > 20);
  CHECK(scratch.savetool("validate saves").exit == 0);
}

#endif
