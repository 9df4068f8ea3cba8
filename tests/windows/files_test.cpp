// What is particular to files on Windows.
#include <windows.h>

#include <chrono>
#include <filesystem>
#include <thread>

#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

// A file that another program has open.
class Held {
 public:
  Held(const std::string& path, DWORD sharing)
      : handle_(CreateFileW(std::filesystem::path(path).c_str(), GENERIC_READ, sharing, nullptr,
                            OPEN_EXISTING, 0, nullptr)) {
    REQUIRE(handle_ != INVALID_HANDLE_VALUE);
  }
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;
  ~Held() { CloseHandle(handle_); }

 private:
  HANDLE handle_;
};

std::string gold(int amount) {
  return R"({"gold":)" + std::to_string(amount) + '}';
}

}  // namespace

TEST_CASE("windows: a file that is held for a moment is waited for") {
  const Scratch scratch;
  scratch.write("a.json", gold(1));
  for (const DWORD sharing : {0U, unsigned{FILE_SHARE_READ}}) {
    const save::Slot slot = slot_at(scratch.path("a.json"));
    const save::Bundle before = must(slot.read());
    auto held = std::make_unique<Held>(scratch.path("a.json"), sharing);
    const std::jthread scanner([&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
      held.reset();
    });
    const std::string next = gold(2 + static_cast<int>(sharing));
    must(slot.replace(before, saved(next)));
    CHECK(scratch.read("a.json") == next);
  }
}

TEST_CASE("windows: a file that stays held is named as such and keeps its bytes") {
  const Scratch scratch;
  scratch.write("a.json", gold(1));
  const Held held(scratch.path("a.json"), FILE_SHARE_READ);
  const Run run = scratch.savetool("set a.json gold 2 --in-place");
  CHECK(run.exit == 2);
  CHECK_CONTAINS(run.err, "a.json: cannot replace: another program has it open");
  CHECK(scratch.read("a.json") == gold(1));
  CHECK(scratch.shell("ls -A | grep -c pending").out == "0\n");
}

TEST_CASE("windows: a slot whose name Windows cannot give a file stays in its store") {
  const Scratch scratch;
  scratch.write("in.json", gold(1));
  scratch.write("other.json", gold(2));
  const std::vector<std::string> refused{"slot1", "aux", "COM1", "a:b", "a|b", "a%3Fb"};
  REQUIRE(scratch.savetool("convert-backend other.json 'sqlite:s.db?slot=Slot1'").exit == 0);
  scratch.sql("s.db", "DELETE FROM savetool_parts");
  for (const std::string& name : refused) {
    REQUIRE(scratch.savetool("convert-backend - 'sqlite:s.db?slot=" + name + "' <in.json").exit ==
            0);
  }
  const Run run = scratch.savetool("convert-backend sqlite:s.db out/ --move --overwrite");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.err, "Slot1.json as the same file");
  CHECK_CONTAINS(run.err, "aux.json: Windows reserves this name for a device");
  CHECK_CONTAINS(run.err, "Windows does not allow :");
  CHECK(scratch.shell("ls out").out == "Slot1.json\n");
  CHECK(scratch.read("out/Slot1.json") == gold(2));
  for (const std::string& name : refused) {
    CHECK(scratch.savetool("get 'sqlite:s.db?slot=" + name + "' gold").out == "1\n");
  }
  CHECK(scratch.savetool("wipe 'file:out?slot=slot1' --yes").exit == 1);
  CHECK_CONTAINS(scratch.savetool("convert-backend in.json dot.").err, "Windows drops a dot");
  CHECK_CONTAINS(scratch.savetool("convert-backend in.json 'sqlite:nul.db?slot=a'").err,
                 "a device");
}

TEST_CASE("windows: a file that is named in another case keeps its own name and its backup") {
  const Scratch scratch;
  scratch.write("Slot1.json", gold(1));
  CHECK(scratch.savetool("set slot1.JSON gold 2 --in-place").exit == 0);
  CHECK(scratch.shell("ls").out == "Slot1.json\n");
  CHECK(scratch.savetool("convert-backend Slot1.json SLOT1.json --move --overwrite").exit == 2);
  CHECK(scratch.savetool("restore Slot1.json").exit == 0);
  CHECK(scratch.read("Slot1.json") == gold(1));
}

TEST_CASE("windows: drives and backslashes and long Unicode paths lead to the same save") {
  const Scratch scratch;
  const std::string folder = "Zoë-セーブ-😀/" + std::string(200, 'a') + '/' + std::string(200, 'b');
  scratch.write("in.json", gold(1));
  std::string native = "Z:" + scratch.path(folder);
  std::ranges::replace(native, '/', '\\');
  CHECK(scratch.savetool("convert-backend in.json '" + native + "\\'").exit == 0);
  for (const std::string& path : {native, R"(\\?\)" + native, folder}) {
    CAPTURE(path);
    CHECK(scratch.savetool("set '" + path + R"(\in.json' name '"セーブ"' --in-place)").exit == 0);
    CHECK(scratch.shell("cat '" + folder + "/in.json'").out == R"({"gold":1,"name":"セーブ"})");
    CHECK(scratch.savetool("restore '" + path + "/in.json'").exit == 0);
    CHECK(scratch.savetool("convert-backend in.json 'sqlite:" + path + "\\s.db?slot=é'").exit == 0);
    CHECK(scratch.savetool("diff in.json 'sqlite:" + folder + "/s.db?slot=é'").exit == 0);
  }
}

TEST_CASE("windows: a folder that a kill left between two renames is put back") {
  const Scratch scratch;
  scratch.write(".savetool/world~next-old/a.json", gold(1));
  scratch.write(".savetool/world~next/a.json", gold(2));
  CHECK(scratch.savetool("validate tree:world").exit == 0);
  CHECK(scratch.read("world/a.json") == gold(1));
  scratch.write(".savetool/world~next-old/a.json", gold(0));
  CHECK_CONTAINS(scratch.savetool("wipe tree:world --yes").err, "world~next-old; move it back");
  CHECK(scratch.read(".savetool/world~next-old/a.json") == gold(0));
}

TEST_CASE("windows: what one platform stored is read and restored on the other") {
  on_each_backend([](const TestStore& store, const Stores& stores) {
    const Scratch& scratch = stores.scratch;
    scratch.write("in.json", gold(1));
    scratch.write("in.json" + std::string(save::Bundle::kRetired), "axe\n");
    const std::string on_linux = "\"$LINUX_SAVETOOL\"";
    for (const auto& [writer, reader] :
         {std::pair<std::string, std::string>("savetool", on_linux),
          std::pair<std::string, std::string>(on_linux, "savetool")}) {
      const std::string slot = " '" + store.location("a") + "' ";
      REQUIRE(scratch.shell(writer + " convert-backend in.json" + slot).exit == 0);
      REQUIRE(scratch.shell(writer + " set" + slot + "gold 2 --in-place").exit == 0);
      CHECK(scratch.shell(reader + " get" + slot + "gold").out == "2\n");
      CHECK(scratch.shell(reader + " restore" + slot).exit == 0);
      CHECK(scratch.shell(writer + " diff in.json" + slot).exit == 0);
      CHECK(scratch.shell(reader + " wipe" + slot + "--yes").exit == 0);
    }
  });
}
