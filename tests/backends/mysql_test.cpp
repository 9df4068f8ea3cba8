// What is peculiar to MySQL: a game's own tables, accounts, and TLS.
#include "support/saves.hpp"
#include "support/stores.hpp"

TEST_CASE("a MySQL table of the game is used as it is") {
  const MariaDbServer server;
  server.sql(
      "CREATE TABLE `my ``saves` (player BIGINT PRIMARY KEY, `json` TEXT CHARSET latin1, rank "
      "TEXT, "
      "seen TIMESTAMP DEFAULT '2020-01-01' ON UPDATE CURRENT_TIMESTAMP);"
      "INSERT INTO `my ``saves` (player, `json`, rank) VALUES (76561198012345677, '[\"é\"]', "
      "'gold'), "
      "(76561198012345678, '[2]', NULL)");
  const TestStore store{"",
                        server.url() + "?table=my%20`saves&slot-column=player&data-column=JSON"};
  must(store("76561198012345677").replace(saved("[\"é\"]"), saved("[\"ü\"]")));
  CHECK_CONTAINS(error_of(store("76561198012345677").replace(saved("[\"ü\"]"), saved("[\"😀\"]"))),
                 "refused");
  CHECK_CONTAINS(error_of(store("007").put(saved("[3]"))), "would alter");
  CHECK_CONTAINS(error_of(store("word").put(saved("[3]"))), "refused");
  must(store("76561198012345678").wipe(saved("[2]")));
  CHECK(server.sql("SELECT * FROM `my ``saves`") ==
        "76561198012345677\t[\"ü\"]\tgold\t2020-01-01 00:00:00\n"
        "76561198012345678\tNULL\tNULL\t2020-01-01 00:00:00");
  CHECK_CONTAINS(bytes_of(slot_at(server.url() + "?slot=a")),
                 "no table \"saves\"; it has my `saves");
  CHECK_CONTAINS(error_of(must(save::Store::open(server.url() + "s")).select()), "not-found");
}

TEST_CASE("a value that a MySQL table would cut or alter fails and the old one stays") {
  const MariaDbServer server("--sql-mode='' --max-allowed-packet=1M");
  for (const std::string engine : {"InnoDB", "MyISAM"}) {
    CAPTURE(engine);
    server.sql(
        "DROP TABLE IF EXISTS saves; CREATE TABLE saves (slot CHAR(4) PRIMARY KEY, data TEXT) "
        "CHARSET utf8mb4 ENGINE " +
        engine + "; INSERT INTO saves VALUES ('a', '[1]')");
    const TestStore store{"", server.url()};
    const auto error = [&](const std::string& slot, const std::string& bytes) {
      return error_of(store(slot).put(bytes, {.overwrite = true}));
    };
    CHECK_CONTAINS(error("a", R"({"blob":")" + std::string(70'000, 'x') + "\"}"), "Data too long");
    CHECK_CONTAINS(error("a", "[2]" + std::string(70'000, ' ')),
                   "refused");  // Even strict mode cuts spaces.
    CHECK_CONTAINS(error("a", std::string(2'000'000, '1')), "max_allowed_packet is 1048576");
    CHECK_CONTAINS(error("a", "\xFF"), "refused");
    CHECK_CONTAINS(error("toolong", "[2]"), "Data too long");
    CHECK_CONTAINS(error("b%20", "[2]"), "would alter");
    for (const char* twin : {"A", "a%20", "á"}) {
      CHECK_CONTAINS(error(twin, "[2]"), "cannot tell this slot from \"a\"");
      CHECK(bytes_of(store(twin)).starts_with("not-found"));
    }
    CHECK(server.sql("SELECT * FROM saves") == "a\t[1]");
    CHECK_CONTAINS(error_of(store("a").restore()), "no backup");
    CHECK(error("a", "[2]") == "no error");
    must(store("a").restore());
    CHECK(server.sql("SELECT * FROM saves") == "a\t[1]");
    must(store("a").wipe(saved("[1]")));
  }
  server.sql("CREATE TABLE docs (slot VARBINARY(9) PRIMARY KEY, data JSON)");
  CHECK_CONTAINS(error_of(slot_at(server.url() + "?table=docs&slot=a").put(saved("[NaN]"))),
                 "refused");
}

TEST_CASE("MySQL takes a password from the environment or a file and verifies TLS") {
  const Scratch scratch;
  scratch.write("a.sav", "[1]");
  scratch.write("secret", "hunter2\r\n");
  REQUIRE(scratch
              .shell("for name in server other; do openssl req -x509 -newkey ec -pkeyopt "
                     "ec_paramgen_curve:P-256 -nodes -keyout $name.key -out $name.pem -subj "
                     "/CN=localhost -addext subjectAltName=DNS:localhost; done")
              .exit == 0);
  const MariaDbServer server(
      "--ssl-cert=" + scratch.path("server.pem") + " --ssl-key=" + scratch.path("server.key"),
      MariaDbServer::Accounts::Yes);
  server.sql(
      "CREATE TABLE saves (slot VARCHAR(9) PRIMARY KEY, data LONGTEXT);"
      "CREATE USER qa IDENTIFIED BY 'hunter2', safe IDENTIFIED BY 'hunter2' ; ALTER USER safe "
      "REQUIRE SSL;"
      "GRANT SELECT, INSERT, UPDATE ON saves TO qa, safe");
  const auto said = [&](const std::string& command) {
    const Run run = scratch.shell(command);
    CHECK((run.out + run.err).find("hunter") == std::string::npos);
    return std::to_string(run.exit) + ' ' + run.out + run.err;
  };
  const std::string qa = "'" + server.url("qa") + "?slot=a";
  CHECK_CONTAINS(said("savetool convert-backend a.sav " + qa + "'"),
                 "Put the password in SAVETOOL_MYSQL_PASSWORD");
  CHECK_CONTAINS(said("MYSQL_PWD=hunter3 savetool convert-backend a.sav " + qa + "'"),
                 "Access denied");
  CHECK_CONTAINS(said("SAVETOOL_MYSQL_PASSWORD=hunter2 savetool convert-backend a.sav " + qa + "'"),
                 "0 Copied");
  CHECK(said("PW=hunter2 savetool get " + qa + "&password-env=PW' /0") == "0 1\n");
  CHECK_CONTAINS(said("savetool get " + qa + "&password-env=UNSET' /0"), "password-env is not set");
  CHECK_CONTAINS(said("savetool set " + qa + "&password-file=secret' /0 2 --in-place"),
                 "need the table savetool_parts");
  CHECK_CONTAINS(said("savetool get 'mysql://qa@/game?slot=a&password-file=secret&socket=" +
                      server.socket() + "' /0"),
                 kUnderWine ? "not by socket=" : "0 1\n");

  const std::string by_address =
      "savetool get '" + server.url("safe") + "?slot=a&password-file=secret";
  const std::string by_name = replaced(by_address, "127.0.0.1", "localhost");
  CHECK(said(by_name + "&tls-ca=server.pem' /0") == "0 1\n");
  CHECK(said(by_address + "&tls=unverified' /0") == "0 1\n");
  CHECK_CONTAINS(said(by_name + "' /0"), "Access denied");
  CHECK_CONTAINS(said(by_name + "&tls-ca=other.pem' /0"), "TLS");
  CHECK_CONTAINS(said(by_name + "&tls=verify' /0"), "TLS");
  CHECK_CONTAINS(said(by_address + "&tls-ca=server.pem' /0"), "TLS");
  CHECK_CONTAINS(said(by_address + "&tls=verify' /0"), "TLS");
  CHECK(said("SSL_CERT_FILE=server.pem " + by_name + "&tls=verify' /0") == "0 1\n");

  const MariaDbServer plain("--skip-ssl");
  for (const char* mode : {"verify", "unverified"}) {
    CHECK_CONTAINS(said("savetool convert-backend a.sav '" + plain.url() + "?tls=" + mode + "'"),
                   "cannot connect");
  }
}

TEST_CASE("sixteen writers that add rows to a MySQL table at once all get through") {
  const MariaDbServer server;
  const Scratch scratch;
  scratch.write("new.json", "[0]");
  must(slot_at(server.url() + "?slot=first").put(saved("[1]")));
  const Run run = scratch.shell(
      "for w in $(seq 16); do for i in 1 2 3; do savetool convert-backend new.json '" +
      server.url() + "?slot='n$i-$w -q; done & done; wait");
  CHECK(run.err == std::string());
  CHECK(server.sql("SELECT count(*) FROM saves") == "49");
}
