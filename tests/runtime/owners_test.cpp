// Capturing and restoring sections.
#include "runtime/game.hpp"

namespace {

std::string statuses_in(const save::RestoreReport& report) {
  std::string text;
  for (const auto& section : report.sections) {
    text += section.section + ' ' + std::string(to_string(section.status)) + ';';
  }
  return text;
}

save::CodeStep step_to(const std::string& id, int from, std::string output) {
  return {id, from, from + 1, [output = std::move(output)](std::string_view) { return output; }};
}

void throw_up() {
  throw std::runtime_error("out of tea");
}

}  // namespace

TEST_CASE("a package has one owner and the registry tells who comes and goes") {
  Keeps first("a");
  Keeps second("a");
  save::Registration outlives;
  save::SaveOwnershipRegistry registry;
  std::string events;
  auto listening = registry.subscribe([&](auto event, const std::string& id) {
    events += (event == save::SaveOwnershipRegistry::Event::Registered ? '+' : '-') + id;
  });
  first.registration = taken(registry.add(first));
  CHECK_CONTAINS(error_of(registry.add(second)), "a has an owner already");
  CHECK(registry.find("a") == &first);
  first.registration.end();
  CHECK(registry.packages().empty());
  listening.end();
  outlives = taken(registry.add(second));
  CHECK(events == "+a-a");
  second.above = "b";
  Keeps circle("b");
  circle.above = "a";
  CHECK_CONTAINS(error_of(registry.add(circle)), "its own ancestor");
}

TEST_CASE("a load gives each of the six statuses and a save keeps what was not restored") {
  const Scratch scratch;
  const std::string before = zoa({{"same", 1, R"({"id":18446744073709551557})"},
                                  {"old", 1, R"({"n":1})"},
                                  {"mod", 4, R"({ "kg": 2.50 })"},
                                  {"gap", 1, "[1]"},
                                  {"newer", 2, "[2]"},
                                  {"throws", 1, "[3]"},
                                  {"broken", 1, "[4"}});
  scratch.write(kSlotFile, before);
  const auto system =
      system_in(scratch, must(save::Project().with(step_to("old", 1, R"({"m":1})"))));
  Keeps same("same");
  Keeps old("old", "{}", 2);
  Keeps gap("gap", "{}", 2);
  Keeps newer("newer");
  Keeps throws("throws");
  Keeps broken("broken");
  throws.on_call = throw_up;
  for (Keeps* owner : {&same, &old, &gap, &newer, &throws, &broken}) {
    owner->join(*system);
  }
  const save::RestoreReport report = must(system->load());
  CHECK(statuses_in(report) ==
        "same Restored;old RestoredAfterMigration;mod PreservedNoOwner;gap FailedMigration;"
        "newer FailedNewerThanOwner;throws FailedRestore;broken FailedRestore;");
  CHECK(report.sections[5].detail == "it threw: out of tea");
  CHECK_CONTAINS(report.failures(), "never downgraded\nthrows: it threw: out of tea");
  CHECK(same.state == R"({"id":18446744073709551557})");
  CHECK(text_of(*system->last_loaded_root()) == before);
  CHECK(scratch.read(kSlotFile) == before);

  throws.on_call = [] {};
  CHECK(codes_in(must(system->save()).findings) ==
        "capture-failed;capture-failed;capture-failed;capture-failed;");
  const auto changes = must(diff(document(before), document(scratch.read(kSlotFile)), {},
                                 {.ignore = {"**.lastModifiedUtc", "slotMetadata"}}));
  CHECK(changes_in(changes) == "~packageSections[packageId=old].schemaVersion -n +m");
  CHECK(payload_in(scratch, "mod") == R"({ "kg": 2.50 })");
  const auto stopped = system->stop();
  CHECK_CONTAINS(error_of(stopped), "newer: not saved, and any earlier section is kept");
  CHECK(stopped.error().storage == save::StorageState::Changed);

  must(system->discard_section("newer"));
  must(system->save());
  CHECK(payload_in(scratch, "newer") == "{}");
}

TEST_CASE("an owner that fails to capture keeps its section and costs no other theirs") {
  const Scratch scratch;
  const auto system = system_in(scratch);
  Keeps a("a", "[1]");
  Keeps b("b", "[1]");
  a.join(*system);
  b.join(*system);
  CHECK(must(system->save()).failures().empty());
  a.state = b.state = "[2]";
  a.on_call = throw_up;
  CHECK(must(system->save()).failures() ==
        "a: not saved, and any earlier section is kept: it threw: out of tea");
  CHECK(payload_in(scratch, "a") + payload_in(scratch, "b") == "[1][2]");
  a.on_call = [&] { CHECK_CONTAINS(error_of(system->save()), "while it is being called"); };
  a.state = "[2,";
  CHECK_CONTAINS(must(system->save()).failures(), "what it captured is not JSON: line 1");
  CHECK(payload_in(scratch, "a") == "[1]");
  CHECK(scratch.savetool("validate saves").exit == 0);
}

TEST_CASE("C++ steps climb beside the project file's and are held by the loss guard") {
  const Scratch scratch;
  scratch.write(kSlotFile, R"({"version":1,"createdUtc":"","inventories":[]})");
  const save::Project file = project(
      R"({"packages":{"a":{"version":2,"steps":[{"from":1,"to":2,"ops":[{"op":"rename","path":"x","to":"y"}]}]}}})");
  CHECK_CONTAINS(error_of(file.with(step_to("a", 1, "{}"))),
                 "another step starts from that version");
  const save::Project steps = must(
      must(file.with(step_to("a", 2, R"({"z":5})")))
          .with(
              {"root", 2, 3, [](std::string_view root) {
                 return replaced(
                     std::string(root), R"("packageSections":[])",
                     R"("packageSections":[{"packageId":"a","schemaVersion":1,"payload":"{\"x\":5}"}])");
               }}));
  const auto system = system_in(scratch, steps);
  Keeps a("a", "{}", 3);
  a.join(*system);
  const save::RestoreReport report = must(system->load());
  CHECK(a.state == R"({"z":5})");
  REQUIRE(report.results.size() == 2);
  CHECK(report.results[0].steps.size() + report.results[1].steps.size() == 4);
  CHECK(must(system->save()).root.version()->text() == "3");
  CHECK(must(system_in(scratch, steps)->capture_root()).root.version()->text() == "3");
  CHECK_CONTAINS(error_of(system_in(scratch)->load()), "newer than 2");

  const save::Document lossy = document(zoa({{"a", 1, R"({"gold":77})"}}));
  save::CodeStep drop = step_to("a", 1, "{}");
  CHECK(first_error(must(migrate(lossy, must(save::Project().with(drop)))).findings)->code ==
        "data-loss");
  drop.drops = {"gold"};
  CHECK(must(migrate(lossy, must(save::Project().with(drop)))).success());
}

TEST_CASE("an owner that is late or not ready gets its section exactly once") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"late", 1, "[1]"}, {"slow", 1, "[2]"}, {"never", 1, "[3]"}}));
  const auto system = system_in(scratch);
  Keeps late("late");
  Keeps slow("slow");
  Keeps never("never");
  slow.is_ready = false;
  slow.join(*system);
  CHECK(must(system->load()).sections[1].detail == "its owner is not ready; kept as it is");
  late.join(*system);
  CHECK(must(system->save()).failures().empty());
  slow.is_ready = true;
  CHECK_CONTAINS(must(system->save()).failures(), "call deliver_pending()");
  CHECK(payload_in(scratch, "slow") == "[2]");
  system->deliver_pending();
  system->deliver_pending();
  CHECK(late.state + slow.state == "[1][2]");
  CHECK(late.restores + slow.restores == 2);
  CHECK(statuses_in(system->last_load()) == "late Restored;slow Restored;never PreservedNoOwner;");

  late.state = "[4]";
  must(system->save());
  late.registration.end();
  Keeps again("late");
  again.join(*system);
  CHECK(again.state == "[4]");

  system->clear_pending();
  never.join(*system);
  CHECK(never.restores == 0);
  must(system->save());
  CHECK(payload_in(scratch, "never") == "{}");
  never.state = "[5]";
  must(system->capture_root());
  never.registration.end();
  never.state = "[6]";
  never.join(*system);
  CHECK(never.state == "[5]");
}

TEST_CASE("state that a save cannot take is reported and never enters another playthrough") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"a", 1, "[1]"}, {"b", 1, "[2]"}}));
  const auto system = system_in(scratch);
  Keeps a("a");
  Keeps b("b");
  a.join(*system);
  b.join(*system);
  must(system->load());
  a.registration.end();
  b.is_ready = false;
  const save::CaptureReport report = must(system->save());
  CHECK(codes_in(report.findings) == "not-ready;left-uncaptured;");
  CHECK(report.failures().starts_with("b: not saved"));
  must(system->new_game());
  a.join(*system);
  CHECK(a.state == "{}");
  static_assert(save::kMustBeKept<decltype(system->owners().add(a))&&>);
}

TEST_CASE("owners are restored by priority with parents before children") {
  const Scratch scratch;
  const auto system = system_in(scratch);
  Keeps a("a");
  Keeps b("b");
  Keeps c("c");
  Keeps d("d");
  Keeps e("e");
  Keeps fresh("fresh", "[9]");
  a.rank = 5;
  b.rank = -1;
  b.above = "a";
  c.rank = 9;
  e.above = "d";
  std::string order;
  for (Keeps* owner : {&a, &b, &c, &d, &e}) {
    owner->on_call = [&order, owner] { order += owner->id; };
  }
  c.on_call = [&] {
    order += 'c';
    d.join(*system);
  };
  for (Keeps* owner : {&e, &c, &b, &a, &fresh}) {
    owner->join(*system);
  }
  must(system->apply_root(
      document(zoa({{"e", 1, "1"}, {"d", 1, "1"}, {"c", 1, "1"}, {"b", 1, "1"}, {"a", 1, "1"}}))));
  CHECK(order == "abcde");
  CHECK(fresh.state == "{}");
}

TEST_CASE("stop reports an owner that left uncaptured on a first run and after a load") {
  const Scratch scratch;
  for (const bool loads : {false, true}) {
    const auto system = system_in(scratch);
    CHECK(must(system->start()) == loads);
    Keeps gone("gone");
    gone.join(*system);
    gone.registration.end();
    const auto stopped = system->stop();
    CHECK_CONTAINS(error_of(stopped), "gone: its registration ended with no capture");
    CHECK(stopped.error().storage == save::StorageState::Changed);
  }
}

TEST_CASE("an owner that failed to reset carries nothing into another playthrough") {
  const Scratch scratch;
  scratch.write(kSlotFile, zoa({{"a", 1, "[41]"}}));
  const auto system = system_in(scratch);
  Keeps a("a");
  a.join(*system);
  must(system->load());
  a.on_reset = [] { throw std::runtime_error("stuck"); };
  CHECK_CONTAINS(must(system->new_game()).failures(), "stuck");
  const save::CaptureReport report = must(system->capture_root());
  CHECK_CONTAINS(report.failures(), "it failed to reset");
  CHECK(report.root.sections().empty());
  must(system->discard_section("a"));
  CHECK(must(system->capture_root()).root.sections().size() == 1);
}

TEST_CASE("a late plugin brings its steps, and validation knows its version") {
  const Scratch scratch;
  const save::Document saved = document(zoa({{"plugin", 1, R"({"n":1})"}, {"newer", 9, "1"}}));
  const auto system = system_in(scratch);
  must(system->apply_root(saved));
  Keeps plugin("plugin", "{}", 2);
  Keeps newer("newer");
  plugin.join(*system);
  newer.join(*system);
  CHECK(codes_in(must(system->validate(saved)).findings) == "migration-gap;newer-than-owner;");
  must(system->add_step(step_to("plugin", 1, R"({"m":1})")));
  CHECK(plugin.state == R"({"m":1})");
  CHECK(statuses_in(system->last_load()) ==
        "plugin RestoredAfterMigration;newer FailedNewerThanOwner;");
  CHECK(codes_in(must(system->validate(saved)).findings) == "newer-than-owner;needs-migration;");
  CHECK_CONTAINS(error_of(system->add_step(step_to("plugin", 1, "{}"))), "another step");
}
