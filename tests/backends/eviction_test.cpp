// A Redis that may evict keys loses none because of savetool.
#include <algorithm>

#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

constexpr const char* kEvictionProject =
    R"({"root":{"versionPath":"v","version":2,"steps":[{"from":1,"to":2,"ops":[]}]}})";

// The slots p1 to pCOUNT, of about 1 KB each.
void seed_players(const Scratch& scratch, const std::string& url, int count) {
  scratch.write("savetool.json", kEvictionProject);
  scratch.sql(
      "seed.db",
      "CREATE TABLE saves (slot TEXT PRIMARY KEY, data); WITH RECURSIVE n(i) AS (SELECT 1 "
      "UNION ALL SELECT i + 1 FROM n WHERE i < " +
          std::to_string(count) +
          R"() INSERT INTO saves SELECT 'p' || i, '{"v":1,"a":"' || hex(zeroblob(500)) || '"}' FROM n)");
  REQUIRE(scratch.savetool("convert-backend sqlite:seed.db " + url).exit == 0);
}

long info_value(const RedisServer& server, const std::string& name) {
  const std::string info = server.cli("info");
  return std::stol(info.substr(info.find('\n' + name + ':') + name.size() + 2));
}

void leave_room(const RedisServer& server, const std::string& policy, long bytes) {
  server.cli("config set maxmemory-policy " + policy);
  server.cli("config set maxmemory " + std::to_string(info_value(server, "used_memory") + bytes));
}

void check_refused_for_room(const Run& run) {
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.err, "could evict other keys");
}

}  // namespace

TEST_CASE("eviction: no command that writes makes a nearly full Redis evict a key") {
  const RedisServer server;
  const Scratch scratch;
  const std::string url = server.url();
  seed_players(scratch, url, 1500);
  REQUIRE(scratch.savetool("migrate --in-place --match 'p1*' " + url).exit == 0);
  server.cli("set session 1 ex 5000");
  const std::string keys = server.cli("dbsize");
  for (const char* policy : {"allkeys-lru", "allkeys-random", "volatile-ttl"}) {
    CAPTURE(policy);
    leave_room(server, policy, 800'000);
    for (const std::string& command :
         {"migrate --in-place " + url, "set " + url + "?slot=p2 a 1 --in-place",
          "convert-backend --move sqlite:seed.db " + url + "?prefix=copy:"}) {
      CAPTURE(command);
      check_refused_for_room(scratch.savetool(command));
    }
    CHECK(server.cli("dbsize") == keys);
  }
  CHECK(scratch.sql("seed.db", "SELECT count(*) FROM saves") == "1500\n");

  // With no key that expires, a volatile policy has nothing to evict.
  server.cli("del session");
  CHECK(scratch.savetool("set " + url + "?slot=p2 a 1 --in-place").exit == 0);
  // Reading and deleting need no room.
  leave_room(server, "allkeys-lru", 800'000);
  CHECK_CONTAINS(scratch.savetool("convert-backend --move " + url + " sqlite:out.db").out,
                 "1500 moved, 0 failed.");
  CHECK(info_value(server, "evicted_keys") == 0);
}

TEST_CASE("eviction: a migration that used up the room can be undone") {
  const RedisServer server;
  const Scratch scratch;
  const std::string url = server.url();
  seed_players(scratch, url, 600);
  // Too little for the backups of one whole batch.
  leave_room(server, "allkeys-lru", 1'600'000);
  check_refused_for_room(scratch.savetool("migrate --in-place " + url));
  const int migrated = std::stoi(server.cli("dbsize")) - 600;
  CHECK(migrated > 50);
  // The game has since taken a part of the reserve.
  leave_room(server, "allkeys-lru", 800'000);
  const Run undone = scratch.savetool("restore " + url);
  CHECK(undone.exit == 0);
  CHECK_CONTAINS(undone.out, ": " + std::to_string(migrated) + " restored");
  CHECK(scratch.savetool("diff sqlite:seed.db " + url).exit == 0);
  CHECK(info_value(server, "evicted_keys") == 0);
}

TEST_CASE("eviction: an undo is refused if the server cannot even hold the request") {
  const RedisServer server;
  const Scratch scratch;
  const std::string slot = server.url() + "?slot=big";
  server.cli(
      R"sh(eval "redis.call('set', 'save:big', '[1' .. string.rep(' ', 500000) .. ']')" 0)sh");
  REQUIRE(scratch.savetool("set " + slot + " /0 2 --in-place").exit == 0);
  leave_room(server, "allkeys-lru", 900'000);
  check_refused_for_room(scratch.savetool("restore " + slot));
  // This is less than the request and the reserve together.
  leave_room(server, "allkeys-lru", 3'900'000);
  CHECK(scratch.savetool("restore " + slot).exit == 0);
  CHECK(server.cli("getrange save:big 0 1") == "[1");
  CHECK(info_value(server, "evicted_keys") == 0);
}

TEST_CASE("eviction: shards stop when the room is used up, and finish once there is more") {
  const RedisServer server;
  const Scratch scratch;
  seed_players(scratch, server.url(), 4000);
  leave_room(server, "allkeys-lru", 2'600'000);
  const Run run =
      scratch.shell("for i in 0 1 2 3 4 5 6 7; do savetool migrate --in-place --shard $i/8 " +
                    server.url() + " & done; wait");
  CHECK_CONTAINS(run.err, "could evict other keys");
  CHECK(std::stoi(server.cli("dbsize")) > 4000);
  leave_room(server, "allkeys-lru", 20'000'000);
  const Run rest = scratch.savetool("migrate --in-place " + server.url());
  CHECK(rest.exit == 0);
  CHECK(rest.err == std::string());
  CHECK(server.cli("dbsize") == "8000");
  CHECK(info_value(server, "evicted_keys") == 0);
}

TEST_CASE("eviction: a Redis with no room for a sweep's own buffers is not even listed") {
  const RedisServer server;
  const Scratch scratch;
  seed_players(scratch, server.url(), 1500);
  server.cli("config resetstat");
  leave_room(server, "allkeys-lru", 150'000);
  for (const std::string command : {"migrate --in-place ", "validate "}) {
    check_refused_for_room(scratch.savetool(command + server.url()));
  }
  CHECK(server.cli("dbsize") == "1500");
}

TEST_CASE("eviction: reading large saves from a nearly full Redis evicts none") {
  const RedisServer server;
  server.cli(
      R"(eval "for i = 1, 200 do redis.call('set', 'save:' .. i, '[' .. string.rep(' ', 60000) .. ']') end" 0)");
  CHECK(Scratch().savetool("validate " + server.url()).exit == 0);
  leave_room(server, "allkeys-lru", 700'000);
  CHECK(Scratch().savetool("validate " + server.url()).exit == 0);
  CHECK(server.cli("dbsize") == "200");
}

TEST_CASE("eviction: a sweep stops once the server has evicted keys for another client") {
  const RedisServer server;
  const Scratch scratch;
  seed_players(scratch, server.url(), 3000);
  server.cli("set session 1 ex 5000");
  leave_room(server, "volatile-lru", 50'000'000);
  // The pipe fills after the first batch, and is not drained until the session has been evicted.
  const Run run = scratch.shell(
      "cli() { redis-cli -s " + server.socket() + " \"$@\"; }; mkfifo pipe; savetool migrate " +
      server.url() +
      " --in-place --json >pipe & { read -r; cli config set maxmemory 1; cli ping; "
      "cli config set maxmemory 90mb; cli set session 2 ex 5000; cat >/dev/null; } <pipe; wait $!");
  CHECK(run.exit != 0);
  CHECK_CONTAINS(run.err, "it was not written, because the server at");
  CHECK_CONTAINS(run.err, "evicted 1 key");
  CHECK(std::stoi(server.cli("dbsize")) < 6000);
}

TEST_CASE("eviction: each node of a cluster is checked") {
  const RedisCluster cluster;
  const Scratch scratch;
  const std::string url = cluster.nodes[0].url();
  seed_players(scratch, url, 1500);
  const RedisServer& full = cluster.nodes[2];
  const std::string keys = full.cli("dbsize");
  leave_room(full, "allkeys-lfu", 800'000);
  check_refused_for_room(scratch.savetool("migrate --in-place " + url));
  check_refused_for_room(scratch.savetool(
      "set " + url + "?slot=" + full.cli("randomkey").substr(5) + " a 1 --in-place"));
  CHECK(full.cli("dbsize") == keys);
  CHECK(info_value(full, "evicted_keys") == 0);
}

TEST_CASE("eviction: a user who may not run INFO is warned once") {
  const RedisServer server;
  const Scratch scratch;
  seed_players(scratch, server.url(), 3);
  server.cli("acl setuser default -info");
  CHECK(scratch.savetool("validate " + server.url()).err == std::string());
  const Run run = scratch.savetool("migrate --in-place " + server.url());
  CHECK(run.exit == 0);
  CHECK_CONTAINS(run.err, "the ACL needs +info");
  CHECK(std::ranges::count(run.err, '\n') == 1);
}
