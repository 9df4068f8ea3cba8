// What is peculiar to Redis: expiry, other keys, accounts, and clusters.
#include <algorithm>
#include <deque>
#include <utility>

#include "support/saves.hpp"
#include "support/stores.hpp"

TEST_CASE("the expiry of a Redis key survives a rewrite and takes the backup along") {
  const RedisServer server;
  server.cli("set save:a '[1]' ex 5000");
  const save::Slot slot = slot_at(server.url() + "?slot=a");
  must(slot.replace(saved("[1]"), saved("[2]")));
  must(slot.restore());
  for (const std::string key : {"save:a", "'savetool:{save:a}'"}) {
    CHECK(std::stoi(server.cli("ttl " + key)) > 4000);
  }
  CHECK(server.cli("keys 'save:*'") == "save:a");
}

TEST_CASE("Redis keys that are no saves are left alone") {
  const RedisServer server("--proto-max-bulk-len 1mb");
  const Scratch scratch;
  server.cli("mset save:a '[1]' config '{}' 'sav*e' '[]'");
  server.cli("hset save:h field 1");
  const TestStore store{"", server.url()};
  CHECK_CONTAINS(error_of(store("h").put(saved("[1]"), {.overwrite = true})), "holds a hash");
  CHECK_CONTAINS(error_of(store("a").replace(saved("[1]"), std::string(2'000'000, '1'))),
                 "proto-max-bulk-len");
  CHECK(scratch.savetool("wipe '" + server.url() + "?prefix=' --yes").exit == 2);
  CHECK(scratch.savetool("wipe '" + server.url() + "?prefix=sav*' --yes").exit == 0);
  CHECK(server.cli("dbsize") == "3");
  const Run run = scratch.savetool("wipe " + server.url() + " --yes");
  CHECK_CONTAINS(run.err, "the hash save:h: skipped");
  CHECK(server.cli("exists config save:h") == "2");
  CHECK(server.cli("dbsize") == "2");
  must(slot_at(replaced(server.url(), "/0", "/3?slot=a")).put(saved("[3]")));
  CHECK((kUnderWine || bytes_of(slot_at("redis:///3?slot=a&socket=" + server.socket())) == "[3]"));
  CHECK(server.cli("-n 3 get save:a") == "[3]");
}

TEST_CASE("a Redis user logs in and does what its ACL allows") {
  const RedisServer server;
  const Scratch scratch;
  scratch.write("a.sav", "[1]");
  server.cli("acl setuser qa on '>hunter2' '~save:*' +@all");
  server.cli("acl setuser reader on '>hunter2' '~*' +@read");
  server.cli("config set requirepass hunter2");
  const auto said = [&](const std::string& password, const std::string& arguments) {
    const Run run = scratch.shell("SAVETOOL_REDIS_PASSWORD=" + password + " savetool " + arguments);
    CHECK((run.out + run.err).find("hunter") == std::string::npos);
    return std::to_string(run.exit) + ' ' + run.out + run.err;
  };
  CHECK_CONTAINS(said("", "inspect " + server.url()), "it needs a password");
  CHECK_CONTAINS(said("hunter3", "inspect " + server.url("qa")),
                 "password of the user qa is wrong");
  CHECK_CONTAINS(said("hunter2", "convert-backend a.sav " + server.url("qa")), "0 Copied");
  CHECK_CONTAINS(said("hunter2", "set " + server.url("qa") + "?slot=a /0 2 --in-place"),
                 "needs ~savetool:*");
  CHECK_CONTAINS(said("hunter2", "wipe " + server.url("reader") + " --yes"), "NOPERM");
  CHECK(said("hunter2", "get " + server.url("reader") + " /0") == "0 a\t1\n");
  CHECK(said("hunter2", "get " + server.url() + " /0") == "0 a\t1\n");
  CHECK_CONTAINS(said("", "inspect " + server.url("hunter2")), "before the @ is a password");
  CHECK_CONTAINS(said("hunter2", "inspect " + server.url("hunter2")), "must not hold a password");
  scratch.write("notepad.txt", "\xEF\xBB\xBFhunter2\r\n");
  scratch.write("savetool.json", R"({"locations": {"db": ")" + server.url("qa") + "\"}}");
  CHECK(said("", "get '@db?password-file=notepad.txt' /0") == "0 a\t1\n");
}

TEST_CASE("a Redis Cluster is one store also while it moves a key") {
  const RedisCluster cluster;
  const std::deque<RedisServer>& nodes = cluster.nodes;
  const Scratch scratch;
  for (const char* name : {"a", "b", "c", "d", "e", "f", "g", "{tag}1", "{}", "x}y", "x{y"}) {
    scratch.write("in/" + std::string(name) + ".sav", "[1]");
    scratch.write("in/" + std::string(name) + ".sav.retired", name);
  }
  CHECK(scratch.savetool("convert-backend in " + nodes[0].url()).exit == 0);
  CHECK(std::ranges::none_of(nodes,
                             [](const RedisServer& node) { return node.cli("dbsize") == "0"; }));
  CHECK_CONTAINS(
      scratch.savetool("convert-backend --move " + nodes[0].url() + ' ' + nodes[1].url()).err,
      "is the source");

  const std::string hash_slot = nodes[0].cli("cluster keyslot save:a");
  const std::size_t owner = static_cast<std::size_t>(std::stoi(hash_slot)) * 3 / 16384;
  const RedisServer& from = nodes[owner];
  const RedisServer& to = nodes[(owner + 1) % 3];
  const std::string migrate = "migrate 127.0.0.1 " + std::to_string(to.port()) + " '' 0 5000 keys ";
  to.cli("cluster setslot " + hash_slot + " importing " + from.cli("cluster myid"));
  from.cli("cluster setslot " + hash_slot + " migrating " + to.cli("cluster myid"));
  from.cli(migrate + "save:a");
  const save::Slot moving = slot_at(nodes[2].url() + "?slot=a&timeout=1");
  const save::Bundle bundle = must(moving.read());
  CHECK(bundle.companions() == std::vector<std::string>{".retired"});
  CHECK_CONTAINS(error_of(moving.replace(bundle, saved("[2]"))), "the slot is unchanged");
  from.cli(migrate + "'savetool:{save:a}'");
  for (const RedisServer* node : {&to, &from, &std::as_const(nodes)[(owner + 2) % 3]}) {
    node->cli("cluster setslot " + hash_slot + " node " + to.cli("cluster myid"));
  }
  must(moving.replace(bundle, saved("[2]")));
  must(moving.restore());

  CHECK(scratch.savetool("convert-backend --move " + nodes[1].url() + " out").exit == 0);
  CHECK(scratch.shell("diff -r in out").exit == 0);
  CHECK(std::ranges::all_of(nodes,
                            [](const RedisServer& node) { return node.cli("dbsize") == "0"; }));
}

TEST_CASE("rediss:// uses TLS, verifies the certificate and never falls back to plain text") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell("for name in server other; do openssl req -x509 -newkey ec -pkeyopt "
                     "ec_paramgen_curve:P-256 -nodes -keyout $name.key -out $name.pem -subj "
                     "/CN=$name -addext subjectAltName=DNS:localhost; done")
              .exit == 0);
  const RedisServer server("--port 0 --tls-port $PORT --tls-auth-clients no --tls-cert-file " +
                           scratch.path("server.pem") + " --tls-key-file " +
                           scratch.path("server.key") + " --tls-ca-cert-file " +
                           scratch.path("other.pem"));
  const std::string by_address = replaced(server.url(), "redis:", "rediss:");
  const std::string by_name = replaced(by_address, "127.0.0.1", "localhost");
  const auto get = [&](const std::string& url, const std::string& options) {
    const Run run = scratch.savetool("get '" + url + "?slot=a" + options + "' /0");
    return run.out + run.err;
  };
  scratch.write("in/a.json", "[1]");
  scratch.write("in/b.json", "[2" + std::string(300'000, ' ') + ']');
  CHECK(scratch.savetool("convert-backend in " + by_name + "?tls-ca=server.pem").exit == 0);
  CHECK(scratch
            .shell("SSL_CERT_FILE=server.pem savetool convert-backend " + by_name +
                   " out/ && diff -r in out")
            .exit == 0);
  CHECK(get(by_address, "&tls=unverified") == "1\n");
  CHECK_CONTAINS(get(by_name, ""), "its certificate is not accepted");
  CHECK_CONTAINS(get(by_name, "&tls-ca=other.pem"), "its certificate is not accepted");
  CHECK_CONTAINS(get(by_address, "&tls-ca=server.pem"), "IP address mismatch");
  CHECK_CONTAINS(get(by_name, "&tls-ca=none.pem"), "no certificate can be read from none.pem");
  CHECK_CONTAINS(get(by_name, "&tls=off"), "asks for TLS");

  server.cli("config set tls-auth-clients yes");
  CHECK_CONTAINS(get(by_name, "&tls-ca=server.pem"), "cannot connect");
  CHECK(get(by_name, "&tls-ca=server.pem&tls-cert=other.pem&tls-key=other.key") == "1\n");

  const RedisServer plain;
  CHECK_CONTAINS(get(replaced(plain.url(), "redis:", "rediss:"), "&connect-timeout=1"), "with TLS");
  for (const std::string scheme : {"redis+tls:", "redisss:", "mysqls:"}) {
    const std::string error = get(replaced(plain.url(), "redis:", scheme), "");
    CHECK_CONTAINS(error, "for TLS");
    CHECK(error.find("did you mean") == std::string::npos);
  }
}
