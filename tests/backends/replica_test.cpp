// Replicas are read and never written, and servers that look alike are told apart.
#include <chrono>
#include <thread>

#include "support/relay.hpp"
#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

void wait_until(const std::function<bool()>& holds) {
  for (int tries = 0; !holds(); ++tries) {
    REQUIRE(tries < 3000);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

// Both servers hold the slots a and b, and the replica gets none of the primary's later changes.
void check_replica_is_left_alone(const std::string& primary, const std::string& replica,
                                 const std::string& cause) {
  const Scratch scratch;
  scratch.write("c.json", "[3]");
  for (const std::string& command :
       {"convert-backend --move " + primary + ' ' + replica,
        "convert-backend --move " + replica + ' ' + primary,
        "convert-backend --move " + replica + " out/", "convert-backend c.json " + replica,
        "convert-backend " + primary + ' ' + replica +
            (replica.starts_with("redis") ? "?prefix=t" : "?table=t"),
        "set " + replica + "?slot=a /0 5 --in-place", "wipe --yes " + replica}) {
    CAPTURE(command);
    const Run run = scratch.savetool(command);
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.err, cause);
  }
  const auto finished =
      save::finish_move(slot_at(primary + "?slot=a"), slot_at(replica + "?slot=a"), saved("[1]"));
  CHECK_CONTAINS(error_of(finished), cause);
  for (const std::string& store : {primary, replica}) {
    CHECK(scratch.savetool("get " + store + " /0").out == "a\t1\nb\t2\n");
  }
  CHECK(scratch.savetool("set " + replica + "?slot=a /0 5 --dry-run").exit == 0);
  CHECK(scratch.files().size() == 1);
}

void check_write_option(const std::string& primary, const std::string& replica) {
  const Scratch scratch;
  const std::string allowed = " '" + replica + "?slot=a&replica=write'";
  CHECK(scratch.savetool("convert-backend --move " + primary + "?slot=a" + allowed).exit == 1);
  CHECK(scratch.savetool("set" + allowed + " /0 5 --in-place").exit == 0);
  CHECK(bytes_of(slot_at(primary + "?slot=a")) == "[1]");
  CHECK(bytes_of(slot_at(replica + "?slot=a")) == "[5]");
}

}  // namespace

TEST_CASE("replica: a lagging Redis replica takes no write and no part in a move") {
  // Without a disk, Redis 8 sends the first copy over a second connection.
  const RedisServer primary("--repl-diskless-sync no");
  primary.cli("mset save:a '[1]' save:b '[2]'");
  // The link stalls as soon as the replica acknowledges its first copy.
  const Relay link(primary.port(), "ACK", Relay::Fault::Stall, Relay::When::Before);
  const RedisServer replica("--replicaof 127.0.0.1 " + std::to_string(link.port()));
  wait_until([&] { return link.has_struck(); });
  for (const std::string read_only : {"yes", "no"}) {
    replica.cli("config set replica-read-only " + read_only);
    check_replica_is_left_alone(primary.url(), replica.url(), "is a replica");
  }
  check_write_option(primary.url(), replica.url());
}

TEST_CASE("replica: a lagging MariaDB replica takes no write and no part in a move") {
  const MariaDbServer primary("--log-bin=log --server-id=1", MariaDbServer::Accounts::Yes);
  const MariaDbServer replica("--server-id=2", MariaDbServer::Accounts::Yes);
  must(slot_at(primary.url() + "?slot=a").put(saved("[1]")));
  must(slot_at(primary.url() + "?slot=b").put(saved("[2]")));
  replica.sql(
      "CREATE USER qa; GRANT ALL ON game.* TO qa; DROP DATABASE game; CHANGE MASTER TO "
      "MASTER_HOST = '127.0.0.1', MASTER_USER = 'root', MASTER_PORT = " +
      std::to_string(primary.port()) + "; START SLAVE; DO MASTER_GTID_WAIT('" +
      primary.sql("SELECT @@gtid_binlog_pos") + "', 60)");
  replica.sql("STOP SLAVE; CHANGE MASTER TO MASTER_DELAY = 3600; START SLAVE");
  wait_until([&] { return replica.sql("SHOW STATUS LIKE 'Slaves_running'").ends_with('1'); });
  check_replica_is_left_alone(primary.url(), replica.url(), "is a replica");
  check_replica_is_left_alone(primary.url(), replica.url("qa"), "is a replica");

  replica.sql("STOP SLAVE");
  check_replica_is_left_alone(primary.url(), replica.url(), "is a replica");
  const Run unknown =
      Scratch().savetool("convert-backend --move " + primary.url() + ' ' + replica.url("qa"));
  CHECK(unknown.exit == 1);
  CHECK_CONTAINS(unknown.err, "grant SLAVE MONITOR");
  check_write_option(primary.url(), replica.url());

  replica.sql(
      "RESET SLAVE ALL; UPDATE saves SET data = '[1]' WHERE slot = 'a'; SET GLOBAL read_only = 1");
  check_replica_is_left_alone(primary.url(), replica.url(), "is read-only");
  replica.sql("SET GLOBAL read_only = 0");
  CHECK(Scratch().savetool("convert-backend --move " + primary.url() + ' ' + replica.url()).exit ==
        0);
}

TEST_CASE("replica: two MariaDB servers with one host name, port and data folder are told apart") {
  const std::string alike = "--skip-networking --datadir=/proc/self/cwd";
  const MariaDbServer one(alike);
  const MariaDbServer other(alike);
  const std::string facts = "SELECT @@hostname, @@port, @@datadir, @@server_id";
  REQUIRE(one.sql(facts) == other.sql(facts));
  const auto slot_of = [](const MariaDbServer& server) {
    return slot_at("mysql://root@/game?slot=a&socket=" + server.socket());
  };
  CHECK(slot_of(one).overlaps(slot_of(one)));
  CHECK_FALSE(slot_of(one).overlaps(slot_of(other)));
}
