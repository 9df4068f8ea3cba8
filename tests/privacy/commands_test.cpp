// redact and diff --redact as they are run: nothing that they print or write holds a private value.
#include <fmt/core.h>

#include <array>
#include <nlohmann/json.hpp>
#include <random>
#include <set>
#include <sstream>

#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

using Secrets = std::vector<std::string>;

void check_clean(const std::string& text, const Secrets& secrets) {
  for (const std::string& secret : secrets) {
    CHECK_MESSAGE(text.find(secret) == std::string::npos, secret, " is in ", text.substr(0, 2000));
  }
}

// Two states of a game with several players, whose private values turn up in all kinds of places.
class RandomGame {
 public:
  explicit RandomGame(unsigned seed) : random_(seed) {
    for (std::size_t i = 0; i < 4; ++i) {
      players_.push_back({std::to_string(76561197960265728 + 1000 + below(2'000'000'000)),
                          fmt::format("Xq{}yc {}é", word(), word()),
                          fmt::format("cx{}@example.org", word()),
                          fmt::format("198.51.{}.{}", 100 + i, 100 + below(100)), "cq" + word()});
      secrets.insert(secrets.end(), players_.back().begin(), players_.back().end());
      // The start of a name is what a report that cuts values short would show.
      secrets.push_back(players_.back()[1].substr(0, 7));
    }
  }

  const std::string& steam_id() const { return players_[0][0]; }
  const std::string& name() const { return players_[0][1]; }

  std::string state(bool as_xml) {
    std::string items;
    for (const auto& [id, name, mail, address, user] : players_) {
      if (id != steam_id() && below(4) == 0) {
        continue;
      }
      const std::string chat =
          std::string(below(70), '.') +
          fmt::format(" {} at {} or {}", name, below(2) == 0 ? mail : address, id);
      const std::string folder = fmt::format(R"(C:\Users\{}\Saves{})", user, below(2));
      const std::string inner = fmt::format(R"({{"{}":{},"ip":"{}"}})", name, below(2), address);
      items +=
          as_xml
              ? fmt::format(
                    "<p id='{}'><!-- {} "
                    "--><name>{}</name><gold>{}</gold><chat>{}</chat><dir>{}</dir><in>{}</in></p>",
                    id, mail, name, below(3), chat, folder, inner)
              : fmt::format(
                    R"({}{{"id":{},"name":"{}","gold":{},"chat":"{}","dir":{},"in":{},"{}":{}}})",
                    items.empty() ? "" : ",", id, name, below(3), chat, in_quotes(folder),
                    in_quotes(inner), mail, below(2));
    }
    return as_xml ? "<s>" + items + "</s>" : R"({"p":[)" + items + "]}";
  }

  Secrets secrets;

 private:
  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
  std::string word() {
    std::string letters(5, 'a');
    for (char& c : letters) {
      c = static_cast<char>('a' + below(26));
    }
    return letters;
  }

  std::mt19937 random_;
  std::vector<std::array<std::string, 5>> players_;
};

// Each change by what a stand-in keeps: its operation, and the sizes of its path and values.
std::multiset<std::string> shapes_of_changes(const std::string& reports) {
  std::multiset<std::string> shapes;
  std::istringstream lines(reports);
  for (std::string line; std::getline(lines, line);) {
    const nlohmann::json report = nlohmann::json::parse(line);
    for (const nlohmann::json& entry : report.at("entries")) {
      shapes.insert(entry.at("operation").get<std::string>());
      for (const nlohmann::json& change : entry.at("changes")) {
        const auto size = [&](const char* field) {
          return change.at(field).is_null() ? 0 : change.at(field).get<std::string>().size();
        };
        shapes.insert(fmt::format("{} {} {} {}", change.at("operation").get<std::string>(),
                                  size("path"), size("oldValue"), size("newValue")));
      }
    }
  }
  return shapes;
}

}  // namespace

TEST_CASE("after --redact no private value is in any output, and the same changes are reported") {
  for (unsigned seed = 0; seed < (SANITIZED ? 2U : 6U); ++seed) {
    CAPTURE(seed);
    RandomGame game(seed);
    const Scratch scratch;
    const std::string file = "Player_" + game.steam_id() + ".sav";
    for (const std::string side : {"a/", "b/"}) {
      scratch.write(side + file, game.state(seed % 2 == 1));
      scratch.write(side + game.name() + "/more.json", game.state(false));
    }
    scratch.write("b/" + game.name() + ".xml", game.state(true));
    scratch.write("b/log.txt", "joined: " + game.name());
    const std::string pair = fmt::format("a/{0} b/{0}", file);
    const std::string redact = " --redact --private 'p[*].name'";
    for (const std::string& saves :
         {pair, std::string("a b"), std::string("tree:a tree:b"), "--git " + pair}) {
      CAPTURE(saves);
      const Run truth = scratch.savetool("diff --json " + saves);
      const Run hidden = scratch.savetool("diff --json --payloads " + saves + redact);
      CHECK(hidden.exit == truth.exit);
      CHECK(shapes_of_changes(hidden.out) == shapes_of_changes(truth.out));
      check_clean(hidden.out + hidden.err, game.secrets);
      for (const std::string output :
           {"", "--all", "--stat", "--format markdown", "--format html", "--format patch"}) {
        if (output.ends_with("patch") && saves != pair) {
          continue;
        }
        const Run run = scratch.savetool("diff " + saves + ' ' + output + redact);
        CHECK_MESSAGE(run.exit == truth.exit, output, run.err);
        check_clean(run.out + run.err, game.secrets);
        CHECK_CONTAINS(run.out + run.err, "are not detected");
      }
    }
    const Run run = scratch.savetool("redact tree:b --private 'p[*].name' -o tree:out");
    REQUIRE_MESSAGE(run.exit == 0, run.err);
    CHECK_CONTAINS(run.out, "left out  log.txt");
    check_clean(run.out + run.err + scratch.shell("find out; find out -type f -exec cat {} +").out,
                game.secrets);
    CHECK(scratch.savetool("validate tree:out").exit == 0);
  }
}

TEST_CASE("a report shows neither the player's id nor the name, in paths and keys too") {
  const Scratch scratch;
  const std::string before =
      R"({"players":[{"PlayerCode":"76561190000000001","name":"Jane Doe","gold":5}]})";
  scratch.write("Player_76561190000000001/a.json", before);
  scratch.write("Player_76561190000000001/b.json", replaced(before, ":5", ":6"));
  const std::string diff = "diff Player_*/a.json Player_*/b.json --redact ";
  const Run run = scratch.savetool(diff + "--private 'players[*].name'");
  CHECK(run.exit == 1);
  CHECK_CONTAINS(run.out, "5 -> 6");
  check_clean(run.out + run.err, {"76561190000000001", "Jane"});
  CHECK(
      scratch.savetool(diff + "--private '**.name' --ignore 'players[name=Jane Doe].gold'").exit ==
      0);
  const Run mistyped = scratch.savetool(diff + "--private 'players[*].nmae'");
  CHECK(mistyped.exit == 2);
  CHECK(mistyped.out.empty());
  CHECK_CONTAINS(mistyped.err, "matches nothing");
}

TEST_CASE("an error of a redacted run quotes nothing private") {
  const Scratch scratch;
  scratch.write("a/Margaret.xml", "<s><name>Margaret</name></s>");
  scratch.write("b/Margaret.xml", "<s><Unknown></name></s>");
  for (const std::string saves :
       {"b/M* a/M*", "a b", "tree:a tree:b", "--git a/M* b/M*", "a/M* b/76561198012345678"}) {
    for (const std::string output : {"", " --json"}) {
      const Run run = scratch.savetool("diff --redact --private name " + saves + output);
      CHECK(!(run.out + run.err).empty());
      check_clean(run.out + run.err,
                  {saves.ends_with('8') ? "76561198012345678" : "Margaret", "Unknown"});
    }
  }
}

TEST_CASE("a copy takes no backup, private file name or wrapper's header with it") {
  const Scratch scratch;
  const std::string id = "76561198012345678";
  scratch.write("in/" + id + ".json", R"({"owner":)" + id + "}");
  scratch.write("in/" + id + ".json.bak", R"({"mail":"jane@example.org"})");
  scratch.write("in/" + id + ".json.retired", "crate-" + id + "\n");
  const Run run = scratch.savetool("redact in -o out");
  REQUIRE_MESSAGE(run.exit == 0, run.err);
  CHECK_CONTAINS(run.out, "left out  the companion .bak");
  const std::string stand_in =
      scratch.shell("savetool get out/*.json owner").out.substr(0, id.size());
  CHECK(scratch.shell("ls -A out").out == stand_in + ".json\n" + stand_in + ".json.retired\n");
  CHECK(scratch.read("out/" + stand_in + ".json.retired") == "crate-" + stand_in + "\n");

  const Run packed = scratch.shell(
      "gzip -c in/*.json | base64 >p.sav && savetool redact p.sav -o q.sav --json && base64 -d "
      "q.sav | tee q.gz && gzip -dc q.gz");
  CHECK(packed.exit == 0);
  check_clean(run.out + run.err + packed.out, {id, "jane"});
  CHECK(scratch.savetool("redact p.sav -o p.sav --overwrite").exit == 2);
  CHECK(scratch.savetool("redact p.sav -o q.sav").exit == 1);
}
