// A write is whole or absent: each call that changes a file is failed in turn, or is where the
// process dies, and the slot must then hold the old save or the new one.
#include <functional>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

using State = std::optional<save::Bundle>;

State state_of(const Scratch& scratch, const std::string& location) {
  const std::size_t colon = location.find(':') + 1;
  const auto slot =
      must(save::Store::open(location.substr(0, colon) + scratch.path(location.substr(colon))))
          .slot();
  const save::Result<save::Bundle> bundle = must(slot).read();
  if (!bundle) {
    CHECK_CONTAINS(error_of(bundle), "not-found");
  }
  return bundle ? State(*bundle) : std::nullopt;
}

// A world with a log and a retired list, also in SQLite, and a CoCoFlow save with a backup, also in
// PlayerPrefs.
std::map<std::string, std::string> starting_files() {
  const Scratch scratch;
  scratch.write("w.bin", fixture("wyrd/binary/wal/save.bin"));
  scratch.write("w.bin.wal.2", fixture("wyrd/binary/wal/save.bin.wal.2"));
  scratch.write("w.bin.retired", "crate\n");
  scratch.write("c.json", fixture("cocoflow/v1-after/savegame_slot_0.json"));
  scratch.write("c.json.bak", fixture("cocoflow/v1-before/savegame_slot_0.json"));
  scratch.write("c.json.retired", "crate\n");
  scratch.write("prefs", fixture("prefs/prefs"));
  REQUIRE(scratch
              .shell("savetool convert-backend w.bin sqlite:s.db && "
                     "savetool convert-backend c.json 'prefs:prefs?slot=main'")
              .exit == 0);
  return scratch.files();
}

void prepare(const Scratch& scratch) {
  static const std::map<std::string, std::string> files = starting_files();
  for (const auto& [name, bytes] : files) {
    scratch.write(name, bytes);
  }
}

void at_each_call(const std::string& command,
                  const std::function<void(const Scratch&, const Run&)>& check) {
  // A sanitizer has nothing to say of a process that is killed, and a full disk is one more error.
  for (const std::string& fault : SANITIZED ? std::vector<std::string>{"error"}
                                            : std::vector<std::string>{"error", "full", "kill"}) {
    int at = 1;
    for (;; ++at) {
      INFO(command, " with ", fault, " at call ", at);
      const Scratch scratch;
      prepare(scratch);
      const Run run = scratch.shell("FAULT=" + fault + " FAULT_AT=" + std::to_string(at) +
                                    " LD_PRELOAD='" FAIL_CALLS "' savetool --json " + command);
      if (run.err.find("struck") == std::string::npos) {
        break;
      }
      check(scratch, run);
    }
    CHECK(at > 3);
  }
}

void check_whole_or_absent(const std::string& command, const std::string& location) {
  const Scratch clean;
  prepare(clean);
  const State before = state_of(clean, location);
  REQUIRE(clean.savetool(command).exit == 0);
  const State after = state_of(clean, location);
  REQUIRE(before != after);
  at_each_call(command, [&](const Scratch& scratch, const Run& run) {
    const State now = state_of(scratch, location);
    const bool unchanged = run.out.find(R"("storage":"unchanged")") != std::string::npos;
    const bool changed =
        run.exit == 0 || run.out.find(R"("storage":"changed")") != std::string::npos;
    CHECK(((now == before && !changed) || (now == after && !unchanged)));
    CHECK(scratch.savetool(command).exit == 0);
    CHECK(state_of(scratch, location) == after);
    if (before) {
      CHECK(scratch.savetool("restore '" + location + "'").exit == 0);
      CHECK(state_of(scratch, location) == before);
    }
  });
}

}  // namespace

TEST_CASE("a fault in the write of one file leaves the old save or the new one") {
  check_whole_or_absent("migrate c.json --in-place", "c.json");
}

TEST_CASE("a fault in the write of several files leaves the old slot or the new one") {
  check_whole_or_absent("compact w.bin --in-place", "w.bin");
  check_whole_or_absent("convert-backend w.bin new.bin", "new.bin");
}

TEST_CASE("a fault in a write to SQLite leaves the old slot or the new one") {
  check_whole_or_absent("compact 'sqlite:s.db?slot=w' --in-place", "sqlite:s.db?slot=w");
}

TEST_CASE("a fault in a write to PlayerPrefs leaves the old slot or the new one") {
  check_whole_or_absent("migrate 'prefs:prefs?slot=main' --in-place", "prefs:prefs?slot=main");
  check_whole_or_absent("retire 'prefs:prefs?slot=main' barrel", "prefs:prefs?slot=main");
  check_whole_or_absent("convert-backend c.json 'prefs:prefs?slot=new'", "prefs:prefs?slot=new");
}

TEST_CASE("a fault in the wipe of a record leaves all of it or nothing") {
  const Scratch clean;
  prepare(clean);
  for (const std::string location : {"prefs:prefs?slot=main", "sqlite:s.db?slot=w"}) {
    at_each_call("wipe '" + location + "' --yes", [&](const Scratch& scratch, const Run& run) {
      const State left = state_of(scratch, location);
      CHECK((!left || (run.exit != 0 && left == state_of(clean, location))));
    });
  }
}

TEST_CASE("a wipe takes what a killed write left behind") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  scratch.write("b.json", "[1]");
  for (const std::string name : {"a", "b"}) {
    scratch.shell("FAULT=kill FAULT_AT=2 LD_PRELOAD='" FAIL_CALLS "' savetool set " + name +
                  ".json /0 2 --in-place");
  }
  REQUIRE(scratch.files().size() == 4);
  CHECK_CONTAINS(scratch.savetool("wipe a.json --yes").out, ".pending");
  CHECK(scratch.files().size() == 2);
}

TEST_CASE("a fault in a move leaves the whole slot in one place, and a second run finishes it") {
  const Scratch clean;
  prepare(clean);
  for (const std::string name : {"w.bin", "c.json"}) {
    const State whole = state_of(clean, name);
    const std::string command = "convert-backend " + name + " moved/ --move --overwrite";
    at_each_call(command, [&](const Scratch& scratch, const Run&) {
      CHECK((state_of(scratch, name) == whole || state_of(scratch, "moved/" + name) == whole));
      const bool was_left = state_of(scratch, name).has_value();
      const Run again = scratch.savetool(command);
      CHECK(again.exit == (was_left ? 0 : 2));
      CHECK(state_of(scratch, "moved/" + name) == whole);
      CHECK(state_of(scratch, name) == std::nullopt);
      // The retired list goes last, and alone it is not a slot.
      CHECK(scratch.exists(name + ".retired") == (again.err.find(".retired") != std::string::npos));
    });
  }
}

TEST_CASE("a fault in a wipe revives neither a backup nor a retired id") {
  at_each_call("wipe c.json --yes", [](const Scratch& scratch, const Run& run) {
    if (const State left = state_of(scratch, "c.json")) {
      CHECK(run.exit != 0);
      CHECK(left->data().view() == fixture("cocoflow/v1-after/savegame_slot_0.json"));
      CHECK(left->find(save::Bundle::kRetired) != nullptr);
    }
  });
}
