// PlayerPrefs in the live registry. The tests look at it through the system's own calls.
#include <windows.h>

#include <chrono>
#include <map>
#include <random>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

using Values = std::map<std::string, std::pair<DWORD, std::string>>;

// A key of the test's own.
class GameKey {
 public:
  GameKey() : path_("Software\\Studio\\Game " + std::to_string(std::random_device()())) {}
  GameKey(const GameKey&) = delete;
  GameKey& operator=(const GameKey&) = delete;
  ~GameKey() { RegDeleteTreeA(HKEY_CURRENT_USER, path_.c_str()); }

  std::string whole() const { return " 'HKCU\\" + path_ + "' "; }
  std::string slot(const std::string& name) const {
    return " 'prefs:HKCU\\" + path_ + "?slot=" + name + "' ";
  }

  void set(const Values& values, const std::string& below = "") const {
    for (const auto& [name, value] : values) {
      REQUIRE(RegSetKeyValueA(HKEY_CURRENT_USER, (path_ + below).c_str(), name.c_str(), value.first,
                              value.second.data(), static_cast<DWORD>(value.second.size())) == 0);
    }
  }

  Values values() const {
    Values all;
    HKEY key = nullptr;
    RegOpenKeyA(HKEY_CURRENT_USER, path_.c_str(), &key);
    std::vector<char> bytes(2'000'000);
    for (DWORD i = 0;; ++i) {
      std::array<char, 256> name{};
      DWORD name_size = 256;
      auto size = static_cast<DWORD>(bytes.size());
      DWORD type = 0;
      if (RegEnumValueA(key, i, name.data(), &name_size, nullptr, &type,
                        reinterpret_cast<BYTE*>(bytes.data()), &size) != 0) {
        RegCloseKey(key);
        return all;
      }
      all[name.data()] = {type, std::string(bytes.data(), size)};
    }
  }

 private:
  std::string path_;
};

std::string unity_name(const std::string& key) {
  std::uint32_t hash = 5381;
  for (const char c : key) {
    hash = (hash * 33) ^ static_cast<unsigned char>(c);
  }
  return key + "_h" + std::to_string(hash);
}

template <class Number>
std::pair<DWORD, std::string> dword(Number number) {
  return {REG_DWORD, std::string(reinterpret_cast<const char*>(&number), sizeof number)};
}

std::pair<DWORD, std::string> unity_text(const std::string& text) {
  return {REG_BINARY, text + '\0'};
}

std::string reg_file(const Values& values) {
  std::string text =
      "Windows Registry Editor Version 5.00\r\n\r\n[HKEY_CURRENT_USER\\Software\\A\\B]\r\n";
  for (const auto& [name, value] : values) {
    text += '"' + name + "\"=hex(" + std::to_string(value.first) + "):";
    for (const char c : value.second) {
      text += {"0123456789abcdef"[(c >> 4) & 15], "0123456789abcdef"[c & 15], ','};
    }
    text.replace(text.size() - 1, 1, "\r\n");
  }
  return text;
}

}  // namespace

TEST_CASE("windows: a float and an integer and 1 MB of text pass through the registry and SQLite") {
  const Scratch scratch;
  const GameKey key;
  const GameKey second;
  const Values values{
      {unity_name("volume"), dword(double{0.8F})},
      {unity_name("lives"), dword(-3)},
      {unity_name("save"), unity_text("\"Zoë" + std::string(1'000'000, 'x') + '"')}};
  scratch.write("in.reg", reg_file(values));
  REQUIRE(scratch.savetool("convert-backend in.reg" + key.whole()).exit == 0);
  CHECK((key.values() == values));
  REQUIRE(scratch.savetool("convert-backend" + key.whole() + "'sqlite:s.db?slot=a' --move").exit ==
          0);
  CHECK(key.values().empty());
  REQUIRE(scratch.savetool("convert-backend 'sqlite:s.db?slot=a'" + second.whole()).exit == 0);
  CHECK((second.values() == values));
  REQUIRE(scratch.savetool("convert-backend" + second.whole() + "out.reg").exit == 0);
  for (const std::string name : {"volume", "lives", "save"}) {
    const Run run = scratch.savetool("get out.reg " + name);
    CHECK((run.exit == 0 && run.out == scratch.savetool("get in.reg " + name).out));
  }
}

TEST_CASE("windows: an edit of the registry is stored as Unity does and can be undone") {
  const Scratch scratch;
  const GameKey key;
  const Values before{{unity_name("volume"), dword(0.5)},
                      {unity_name("save"), unity_text(R"({"gold":1})")},
                      {"Installed", {REG_SZ, std::string("C:\\a \"b\"\r\n") + '\0'}},
                      {"Empty", {REG_BINARY, ""}},
                      {"", {REG_QWORD, "12345678"}}};
  key.set(before);
  CHECK(scratch.savetool("get" + key.whole() + "volume").out == "0.5\n");
  CHECK(scratch.savetool("set" + key.whole() + "volume 0.25 --in-place").exit == 0);
  CHECK(key.values()[unity_name("volume")] == dword(0.25));
  CHECK(scratch.savetool("restore" + key.whole()).exit == 0);
  CHECK((key.values() == before));

  CHECK(scratch.savetool("set" + key.slot("save") + "gold 2 --in-place").exit == 0);
  CHECK(key.values()[unity_name("save")] == unity_text(R"({"gold":2})"));
  CHECK(scratch.savetool("restore" + key.slot("save")).exit == 0);
  CHECK(scratch.savetool("convert-backend" + key.slot("save") + key.slot("copy")).exit == 0);
  CHECK(key.values().size() == 6);
  CHECK(scratch.savetool("wipe" + key.slot("copy") + "--yes").exit == 0);
  CHECK((key.values() == before));
}

TEST_CASE("windows: a registry key that is no game's is left alone") {
  const Scratch scratch;
  const GameKey key;
  scratch.write("in.reg", reg_file({{unity_name("a"), dword(1)}}));
  key.set({{"Path", dword(1)}});
  CHECK_CONTAINS(scratch.savetool("wipe" + key.whole() + "--yes").err, "none of its values");
  CHECK(scratch.savetool("convert-backend in.reg" + key.whole() + "--overwrite").exit == 1);
  key.set({{unity_name("a"), dword(2)}});
  CHECK_CONTAINS(
      scratch.savetool("convert-backend in.reg" + replaced(key.whole() + ';', "' ;", "\\Below'"))
          .err,
      "inside the PlayerPrefs");
  CHECK_CONTAINS(scratch.savetool("inspect" + GameKey().whole()).err, "has no such key");
  CHECK_CONTAINS(scratch.savetool("convert-backend in.reg HKCU/Software/A").err, "only a key such");
  key.set({{"b", dword(1)}}, "\\Below");
  CHECK_CONTAINS(scratch.savetool("diff in.reg" + key.whole()).err, "keys below it");
  CHECK(key.values().size() == 2);
}

TEST_CASE("windows: kills during a write of many values leave the old save or the new") {
  const Scratch scratch;
  const GameKey key;
  const auto run_with = [&](int number, const std::string& prefix) {
    Values values;
    for (int i = 0; i < 2000; ++i) {
      values[unity_name("k" + std::to_string(i + number % 2))] = dword(number);
    }
    scratch.write("in.reg", reg_file(values));
    return scratch.shell(prefix + "savetool convert-backend in.reg --overwrite" + key.whole()).exit;
  };
  REQUIRE(run_with(0, "") == 0);
  const auto start = std::chrono::steady_clock::now();
  REQUIRE(run_with(1, "") == 0);
  const std::chrono::duration<double> whole_run = std::chrono::steady_clock::now() - start;
  std::mt19937 random(3);
  std::uniform_real_distribution<double> moment(0.001, whole_run.count());
  std::string now = "1\n";
  for (int next = 2; next < 22; ++next) {
    run_with(next, "timeout -s KILL " + std::to_string(moment(random)) + ' ');
    const std::string found =
        scratch
            .shell("savetool convert-backend" + key.whole() +
                   "- | iconv -f UTF-16 | tr -d '\\r' | sed -n 's/.*dword://p' | sort | uniq -c | "
                   "while read n hex; do ((n == 2000)) && echo $((16#$hex)); done")
            .out;
    REQUIRE((found == now || found == std::to_string(next) + '\n'));
    now = found;
  }
  REQUIRE(run_with(100, "") == 0);
  CHECK(key.values().size() == 2000);
  CHECK(key.values()[unity_name("k0")] == dword(100));
}
