// A server that is unavailable for a while is waited for, and one that dies is reported once.
#include <algorithm>

#include "support/relay.hpp"
#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

// Runs bash with `cli` as the server's redis-cli.
Run with_redis_cli(const Scratch& scratch, const RedisServer& server, const std::string& script) {
  return scratch.shell("cli() { redis-cli -s " + server.socket() + " \"$@\"; }; " + script);
}

void check_one_error(const Run& run, const std::string& count) {
  INFO(run.err);
  CHECK(run.exit == 2);
  CHECK(std::ranges::count(run.err, '\n') == 1);
  CHECK_CONTAINS(run.err, count);
}

}  // namespace

TEST_CASE("outage: a Redis that runs a long script is waited for, up to the timeout") {
  const RedisServer server("--busy-reply-threshold 1");
  const Scratch scratch;
  server.cli("-n 1 mset save:a '[1]' save:b '[2]'");
  const std::string url = replaced(server.url(), "/0", "/1");
  with_redis_cli(scratch, server,
                 "cli eval 'while true do end' 0 >/dev/null 2>&1 & until cli ping | grep -q BUSY; "
                 "do sleep 0.02; done");
  check_one_error(scratch.savetool("validate " + server.url() + "?timeout=1"), "BUSY");
  // The second savetool gives up after a second, by when the first has met the outage too.
  const Run run =
      with_redis_cli(scratch, server,
                     "savetool set " + url + "?slot=a /0 5 --in-place & savetool validate " + url +
                         "?timeout=1; cli script kill; wait $!");
  CHECK(run.exit == 0);
  CHECK(server.cli("-n 1 get save:a") == "[5]");
}

TEST_CASE(
    "outage: a cluster that is down is waited for, and the manual's ACL follows a moving key") {
  const RedisCluster cluster;
  const Scratch scratch;
  const RedisServer& from = cluster.nodes[0];
  const RedisServer& to = cluster.nodes[1];
  const std::string manual = slurp(SOURCE_DIR "/docs/reference/servers.md");
  const std::size_t rule = manual.find("ACL SETUSER");
  for (const RedisServer& node : cluster.nodes) {
    node.cli("<<'END'\n" + manual.substr(rule, manual.find('\n', rule) - rule) + "\nEND");
  }
  const std::string savetool = "SAVETOOL_REDIS_PASSWORD=PASSWORD savetool ";
  const std::string url = from.url("savetool");
  scratch.write("in/{b}1.json", "[1]");
  scratch.write("in/{b}2.json", "[2]");
  const Run run = with_redis_cli(
      scratch, from,
      "cli cluster delslots 0; until cli cluster info | grep -q state:fail; do sleep 0.02; done; " +
          savetool + "convert-backend in " + url +
          " & until cli info errorstats | grep -q CLUSTERDOWN || ! kill -0 $!; "
          "do sleep 0.02; done; cli cluster addslots 0; wait $!");
  CHECK(run.exit == 0);
  CHECK(run.err == std::string());
  CHECK_CONTAINS(from.cli("info errorstats"), "CLUSTERDOWN");

  const std::string hash_slot = from.cli("cluster keyslot b");
  to.cli("cluster setslot " + hash_slot + " importing " + from.cli("cluster myid"));
  from.cli("cluster setslot " + hash_slot + " migrating " + to.cli("cluster myid"));
  from.cli("migrate 127.0.0.1 " + std::to_string(to.port()) + " 'save:{b}1' 0 5000");
  CHECK(scratch.shell(savetool + "get '" + url + "?slot={b}1' /0").out == "1\n");
}

TEST_CASE("outage: a server that dies in a sweep gives one error, with the count") {
  const Stores stores;
  const Scratch scratch;
  scratch.write("savetool.json",
                R"({"root":{"versionPath":"v","version":2,"steps":[{"from":1,"to":2,"ops":[]}]}})");
  scratch.sql(
      "seed.db",
      "CREATE TABLE saves (slot TEXT PRIMARY KEY, data); WITH RECURSIVE n(i) AS (SELECT 1 UNION "
      "ALL "
      R"(SELECT i + 1 FROM n WHERE i < 1600) INSERT INTO saves SELECT 'p' || i, '{"v":1}' FROM n)");
  struct Case {
    std::string url;
    int port;
    std::string writes;
    std::string deletes;
  };
  for (const Case& each : {Case{stores.redis.url(), stores.redis.port(), "EVAL", "MULTI"},
                           Case{stores.mariadb.url(), stores.mariadb.port(), "COMMIT", "DELETE"}}) {
    CAPTURE(each.url);
    REQUIRE(scratch.savetool("convert-backend sqlite:seed.db " + each.url).exit == 0);
    const auto dying = [&](const std::string& command, const std::string& marker) {
      const Relay relay(each.port, marker, Relay::Fault::Drop, Relay::When::Before);
      return scratch.savetool(
          command + ' ' +
          replaced(each.url, std::to_string(each.port), std::to_string(relay.port())));
    };
    check_one_error(dying("migrate --in-place", each.writes), "500 slots failed for this reason");
    check_one_error(dying("wipe --yes --match 'p1?\?'", each.deletes),
                    "100 slots failed for this reason");
  }
}

TEST_CASE("outage: a destination that dies in a move gives one error, and no source is deleted") {
  const Stores stores;
  const Scratch scratch;
  scratch.sql("x.db",
              "CREATE TABLE saves (slot TEXT PRIMARY KEY, data); INSERT INTO saves VALUES "
              "('a', '[1]'), ('b', '[2]'), ('c', '[3]')");
  // `marker` is first sent when one copy is read back.
  const auto check_move = [&](const std::string& url, int port, const std::string& marker) {
    const Relay relay(port, marker, Relay::Fault::Drop, Relay::When::Before);
    const Run run =
        scratch.savetool("convert-backend --move sqlite:x.db " +
                         replaced(url, std::to_string(port), std::to_string(relay.port())));
    check_one_error(run, "3 slots failed for this reason");
    CHECK_CONTAINS(run.err, " connection ");
    CHECK_CONTAINS(run.err, "so sqlite:x.db?slot=a was not deleted");
    CHECK(scratch.sql("x.db", "SELECT count(*) FROM saves") == "3\n");
  };
  check_move(stores.redis.url(), stores.redis.port(), "STRLEN");
  check_move(stores.mariadb.url(), stores.mariadb.port(), "START TRANSACTION READ ONLY");
}

TEST_CASE("outage: a save that a move puts back is named, with what it has lost") {
  const RedisServer from;
  const RedisServer to;
  const Scratch scratch;
  from.cli("set save:a '[1]' ex 5000");
  // The deletion waits until the destination has gone.
  from.cli("client pause 60000 write");
  const Run run = with_redis_cli(
      scratch, from,
      "savetool convert-backend --move " + from.url() + ' ' + to.url() +
          " & until cli info clients | grep -q ^blocked_clients:1 || ! kill -0 $!; do sleep 0.02; "
          "done; redis-cli -s " +
          to.socket() + " shutdown nosave; cli client unpause; wait $!");
  check_one_error(run, "put back, but any backup, run record or expiry that it had is lost");
  CHECK_CONTAINS(run.err, "the connection was lost");
  CHECK(from.cli("get save:a") == "[1]");
}
