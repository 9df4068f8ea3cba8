// A server that is down, stalls or hangs up; and passwords, which nothing may show.

#include "support/relay.hpp"
#include "support/saves.hpp"
#include "support/sockets.hpp"
#include "support/stores.hpp"

namespace {

// A run that ignored its deadline of one second would end with 124.
Run overwrite(const Scratch& scratch, const std::string& location) {
  return scratch.shell("timeout 20 savetool convert-backend new.json '" + location +
                       "&timeout=1&connect-timeout=1' --overwrite --json");
}

void check_faults(TestServer& server, const std::string& url, const std::string& commit) {
  using Fault = Relay::Fault;
  using When = Relay::When;
  const Scratch scratch;
  const std::string location = url + "?slot=a";
  const std::string fresh = "[\"fresh\",\"" + std::string(8'000'000, 'x') + "\"]";
  scratch.write("new.json", fresh);
  for (const Fault fault : {Fault::Drop, Fault::Stall}) {
    for (const auto& [marker, when] : {std::pair<std::string, When>("fresh", When::Before),
                                       {commit, When::Before},
                                       {commit, When::After}}) {
      INFO(marker, " ", static_cast<int>(fault), " ", static_cast<int>(when));
      must(slot_at(location).put(saved("[1]"), {.overwrite = true, .backup = save::Backup::Skip}));
      {
        const Relay relay(server.port(), marker, fault, when);
        const Run run = overwrite(scratch, replaced(location, std::to_string(server.port()),
                                                    std::to_string(relay.port())));
        CHECK(relay.has_struck());
        CHECK(run.exit == 2);
        CHECK_CONTAINS(run.out,
                       marker == commit ? R"("storage":"unknown")" : R"("storage":"unchanged")");
        CHECK_CONTAINS(run.err,
                       marker == commit ? "may or may not have changed" : "the slot is unchanged");
        CHECK((run.err.find("did not answer within 1 second") != std::string::npos) ==
              (fault == Fault::Stall));
      }
      CHECK((bytes_of(slot_at(location)) == (when == When::After ? fresh : "[1]")));
    }
  }
  server.signal("STOP");
  const Run stalled = overwrite(scratch, location);
  CHECK(stalled.exit == 2);
  CHECK_CONTAINS(stalled.err,
                 "within 1 second (connect-timeout= allows more) (the slot is unchanged)");
  server.stop();
  const Run down = scratch.savetool("convert-backend new.json '" + location + "' --move");
  CHECK(down.exit == 2);
  CHECK_CONTAINS(down.err, "cannot connect");
  CHECK_CONTAINS(down.err, "the slot is unchanged");
  CHECK(scratch.exists("new.json"));
}

}  // namespace

TEST_CASE("a failing Redis gives exit 2 in time and says what became of the slot") {
  RedisServer server;
  check_faults(server, server.url(), "\r\nEXEC\r\n");
}

TEST_CASE("a failing MariaDB gives exit 2 in time and says what became of the slot") {
  MariaDbServer server;
  check_faults(server, server.url(), "COMMIT");
}

TEST_CASE("no command repeats a password that was put in a location") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  const std::string here = "127.0.0.1:" + std::to_string(Listener().port);
  for (const std::string& location :
       {"mysql://qa:hunter2@" + here + "/game?slot=a", "redis://:hunter2@" + here,
        "mysql://qa:x?hunter2&y@" + here + "/game", "mysql://qa:a@b/hunter2@" + here + "/game",
        "mysql:/qa:hunter2@" + here, "rediss://qa:hunter2@" + here, "qa:hunter2@" + here,
        "redis://" + here + "?Password=hunter2", "redis://" + here + "?slot=a&pwd=x&hunter2",
        "redis://hunter2@" + here, " redis://qa:hunter2@" + here,
        "redis://" + here + "?password-env=hunter2", "rediss://hunter2@" + here + "/0?slot=a",
        "Server=" + here + ";Password=hunter2"}) {
    scratch.write("savetool.json", R"({"locations": {"db": ")" + location + "\"}}");
    for (const char* command :
         {"inspect $L", "validate $L", "diff a.json $L", "get $L a", "set $L a 1 --in-place",
          "migrate $L --in-place --report -", "migrate a.json -o $L", "replay $L --report -",
          "convert-backend a.json $L", "wipe $L --yes", "wipe . --all-local --prefs $L",
          "restore $L", "retire $L x", "compact $L --in-place", "inspect @db", "$L", "backends $L",
          "inspect a.json --password=hunter2", "inspect a.json -phunter2"}) {
      const Run run = scratch.shell("L='" + location + "'; set -f; savetool --json " + command);
      INFO(location, ": ", command, ": ", run.out, run.err);
      CHECK(run.exit == 2);
      CHECK((run.out + run.err).find("hunter2") == std::string::npos);
    }
  }
}

TEST_CASE("what is no password is not masked") {
  for (const char* location :
       {"mysql://qa@db:3306/game?slot=ann@example.com", "redis://db:6379/0?slot=a:b@c&prefix=p@",
        "redis://qa@db?password-file=/dev/null", "redis://[::1]:6379/0?slot=a@b", "sqlite:a:b@c.db",
        "mysql://qa@db/g?password-env=PATH",
        "prefs:p?slot=compass&prefix=bypass=", "saves/battle-pass=3.json"}) {
    CHECK(save::redact(location) == location);
  }
}

TEST_CASE("savetool starts without the client libraries and says why their backends cannot") {
  const Scratch scratch;
  CHECK(scratch.shell("ldd \"$(command -v savetool)\" | grep -cE 'mariadb|hiredis'").out == "0\n");
  CHECK(scratch.shell("savetool backends | grep -c ' available'").out == "6\n");
  // The loader takes the first file of the name, and fails on an empty one.
  const std::string broken =
      "mkdir -p lib; for f in $(/sbin/ldconfig -p | grep -oE 'lib(mariadb|hiredis)[.]so[.0-9]+'); "
      "do touch lib/$f; done; LD_LIBRARY_PATH=lib savetool ";
  const Run listed = scratch.shell(broken + "backends --json");
  CHECK(listed.exit == 0);
  CHECK_CONTAINS(listed.out, R"("id":"sqlite","scheme":"sqlite","available":true,"reason":null)");
  CHECK_CONTAINS(listed.out,
                 R"("id":"mysql","scheme":"mysql","available":false,"reason":"lib/libmariadb)");
  const int unused_port = Listener().port;
  const Run used =
      scratch.shell(broken + "inspect redis://127.0.0.1:" + std::to_string(unused_port));
  CHECK(used.exit == 2);
  CHECK_CONTAINS(used.err, "the backend redis is unavailable: lib/libhiredis");
}
