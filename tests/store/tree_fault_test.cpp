// A write of several files is whole or absent. The game reads a tree without savetool, so these
// tests judge the files on disk.
#include <chrono>
#include <random>
#include <utility>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

using DiskFiles = std::map<std::string, std::string>;

// From one number to the next, files change, appear and vanish.
DiskFiles numbered_files(int number) {
  const std::string text = std::to_string(number);
  return {{"Game.json", '[' + text + ']'},
          {"Players/0/Wallet.json", '[' + text + ",\"" + std::string(20'000, 'x') + "\"]"},
          {"Days/" + text + "/log.json", "[]"},
          {"shot.png", "\x89PNG"}};
}

void write_folder(const Scratch& scratch, const std::string& folder, const DiskFiles& files) {
  for (const auto& [path, bytes] : files) {
    scratch.write(folder + '/' + path, bytes);
  }
}

// A killed write of one file may leave its hidden temporary file beside it.
DiskFiles files_on_disk(const Scratch& scratch, const std::string& folder) {
  DiskFiles found;
  for (const auto& [path, bytes] : scratch.files()) {
    if (path.starts_with(folder + '/') && !path.ends_with(".pending")) {
      found[path.substr(folder.size() + 1)] = bytes;
    }
  }
  return found;
}

// The command turns the folder Slot from `before` into `after`, which the folder New holds.
void check_each_call_on_tree(const std::string& command, const DiskFiles& before,
                             const DiskFiles& after) {
  for (const std::string& fault : SANITIZED ? std::vector<std::string>{"error"}
                                            : std::vector<std::string>{"error", "full", "kill"}) {
    int at = 1;
    for (;; ++at) {
      INFO(command, " with ", fault, " at call ", at);
      const Scratch scratch;
      write_folder(scratch, "Slot", before);
      write_folder(scratch, "New", after);
      const Run run = scratch.shell("FAULT=" + fault + " FAULT_AT=" + std::to_string(at) +
                                    " LD_PRELOAD='" FAIL_CALLS "' savetool --json " + command);
      if (run.err.find("struck") == std::string::npos) {
        break;
      }
      const DiskFiles now = files_on_disk(scratch, "Slot");
      const bool unchanged = run.out.find(R"("storage":"unchanged")") != std::string::npos;
      const bool changed =
          run.exit == 0 || run.out.find(R"("storage":"changed")") != std::string::npos;
      CHECK(((now == before && !changed) || (now == after && !unchanged)));
      if (now == before) {
        CHECK(scratch.savetool(command).exit == 0);
        CHECK((files_on_disk(scratch, "Slot") == after));
      }
      if (!before.empty() && !after.empty()) {
        CHECK(scratch.savetool("restore tree:Slot").exit == 0);
        CHECK((files_on_disk(scratch, "Slot") == before));
        CHECK_FALSE(scratch.exists(".savetool/Slot~next"));
      }
    }
    CHECK(at > 3);
  }
}

}  // namespace

TEST_CASE("a fault in a write to a tree leaves all of the old files or all of the new ones") {
  const std::string copy = "convert-backend tree:New tree:Slot --overwrite";
  check_each_call_on_tree(copy, numbered_files(1), numbered_files(2));
  check_each_call_on_tree(copy, {}, {{"a.json", "[1]"}, {"b/c.json", "[2]"}});
  check_each_call_on_tree("set tree:Slot /0 2 --section a.json --in-place",
                          {{"a.json", "[1]"}, {"b", "1"}}, {{"a.json", "[2]"}, {"b", "1"}});
  check_each_call_on_tree("wipe tree:Slot --yes", numbered_files(1), {});
}

TEST_CASE("200 kills at random moments each leave a tree or a zip old or new") {
  std::mt19937 random(14);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same moments each time
  for (const std::string save : {"tree:Slot", "Slot.zip"}) {
    CAPTURE(save);
    const bool is_tree = save.starts_with("tree:");
    const Scratch scratch;
    const auto run_with = [&](int number, const std::string& prefix) {
      return scratch
          .shell(prefix + "savetool convert-backend tree:" + std::to_string(number) + ' ' + save +
                 " --overwrite")
          .exit;
    };
    const auto holds = [&](int number) {
      return is_tree ? files_on_disk(scratch, "Slot") == numbered_files(number)
                     : scratch.read(save) == scratch.read(std::to_string(number) + ".zip");
    };
    for (const std::string name : {"0", "1", "2"}) {
      write_folder(scratch, name, numbered_files(std::stoi(name)));
      REQUIRE(scratch.savetool("convert-backend tree:" + name + ' ' + name + ".zip").exit == 0);
    }
    REQUIRE(run_with(0, "") == 0);
    const auto start = std::chrono::steady_clock::now();
    REQUIRE(run_with(1, "") == 0);
    const std::chrono::duration<double> whole_run = std::chrono::steady_clock::now() - start;
    std::uniform_real_distribution<double> moment(0.001, 0.001 + whole_run.count());
    int before = 0;
    int now = 1;
    for (int kills = 0; kills < (SANITIZED ? 8 : is_tree ? 200 : 40);) {
      const int next = 3 - before - now;
      const int exit = run_with(next, "timeout -s KILL " + std::to_string(moment(random)) + ' ');
      kills += exit == 0 ? 0 : 1;
      REQUIRE((holds(next) || (exit != 0 && holds(now))));
      if (holds(next)) {
        before = std::exchange(now, next);
      }
      const std::string location = is_tree ? "tree:" + scratch.path("Slot") : scratch.path(save);
      must(must(must(save::Store::open(location)).slot()).restore());
      REQUIRE(holds(before));
      std::swap(before, now);
    }
  }
}
