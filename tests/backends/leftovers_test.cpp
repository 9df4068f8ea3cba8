// What goes with a slot, and what must not, when it is moved or wiped.
#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

constexpr const char* kLinkedTables =
    "CREATE TABLE loose (slot INT PRIMARY KEY, data TEXT);"
    "CREATE TABLE firm (slot INT PRIMARY KEY, data TEXT NOT NULL);"
    "CREATE TABLE mail (a INT, b INT, FOREIGN KEY (a) REFERENCES loose (slot) ON DELETE CASCADE, "
    "FOREIGN KEY (b) REFERENCES firm (slot) ON DELETE CASCADE);"
    "INSERT INTO loose VALUES (1, '[1]'), (2, '[2]'); INSERT INTO firm VALUES (1, '[1]');"
    "INSERT INTO mail VALUES (1, 1)";

void move_linked_rows(const Scratch& scratch, const std::string& database) {
  CHECK(scratch.savetool("convert-backend '" + database + "?table=loose' a/ --move").exit == 0);
  const Run firm = scratch.savetool("convert-backend '" + database + "?table=firm' b/ --move");
  CHECK(firm.exit == 1);
  CHECK_CONTAINS(firm.err, "would lose dependent rows in mail");
  CHECK_CONTAINS(scratch.savetool("wipe '" + database + "?table=firm'").out,
                 "dependent rows in mail");
}

}  // namespace

TEST_CASE("a move leaves the rows that a foreign key ties to a save") {
  const std::string left = "SELECT slot FROM loose JOIN mail ON a = slot WHERE data IS NULL";
  const MariaDbServer server;
  server.sql(kLinkedTables);
  move_linked_rows(Scratch(), server.url());
  CHECK(server.sql(left) == "1");
  CHECK(server.sql("SELECT count(*) FROM loose") == "1");

  const Scratch scratch;
  scratch.sql("g.db", replaced(kLinkedTables, "loose (slot) ON", "loose ON"));
  move_linked_rows(scratch, "sqlite:g.db");
  CHECK(scratch.sql("g.db", left) == "1\n");
}

TEST_CASE("no copy of a wiped PlayerPrefs key stays behind") {
  const Scratch scratch;
  scratch.write("prefs", fixture("prefs/prefs"));
  REQUIRE(scratch.savetool("set prefs lives 4 --in-place").exit == 0);
  CHECK_CONTAINS(scratch.savetool("wipe 'prefs:prefs?slot=save.slot1'").out, ".old");
  CHECK(scratch.savetool("wipe 'prefs:prefs?slot=save.slot1' --yes").exit == 0);
  CHECK(scratch.files().size() == 1);
}

TEST_CASE("the companions of PlayerPrefs keys are not left behind by their file") {
  const Scratch scratch;
  scratch.write("a.json", "[1]");
  scratch.write("a.json.bak", "[0]");
  REQUIRE(scratch.savetool("convert-backend a.json 'prefs:p?prefix=s.' --move").exit == 0);
  CHECK(scratch.savetool("convert-backend p q --move").exit == 1);
  CHECK(scratch.savetool("wipe p --yes").exit == 0);
  CHECK(scratch.files().empty());
}

TEST_CASE("a password that is given in place of its variable or file is not shown") {
  for (const std::string option : {"password-env", "password-file"}) {
    const Run run = Scratch().savetool("inspect 'redis:///?socket=none&" + option + "=hunter2' ");
    CHECK_CONTAINS(run.err, "given as " + option);
    CHECK(run.err.find("hunter2") == std::string::npos);
  }
}
