// The second of two similar saves borrows the first one's nodes, and must still behave exactly as
// if it had been read alone.
#include <array>
#include <random>

#include "save/reports.hpp"
#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

// A save as a row of pieces, between which an edit can add, remove or swap whole items.
struct PieceSyntax {
  std::string head;
  std::string tail;
  std::string (*item)(std::size_t id, std::size_t variant);
  std::string (*group)(std::size_t number);  // Ends one list and starts the next.
  std::vector<std::string> splinters;        // What may be typed into it anywhere.
};

std::string json_piece(std::size_t id, std::size_t variant) {
  std::string numbers = "1";
  for (std::size_t i = 0; i < (variant % 17 == 0 ? 600 : 2); ++i) {
    numbers += ',' + std::to_string(i % 7);
  }
  const std::array<std::string, 4> extras{"", R"(,"s":"{\"n\":1}")", R"(,"o":{"e":[],"t":"é"})",
                                          R"(,"l":[)" + numbers + ']'};
  return R"({"id":)" + std::to_string(id) + R"(,"n":)" + std::to_string(variant) +
         extras.at(variant % extras.size()) + "},\n";
}

// An edit may repeat an id or leave a reference with no object, so that only one side is numbered.
std::string numbered_piece(std::size_t id, std::size_t variant) {
  const std::string number = std::to_string(id < 1000 ? id + 2 : 5);
  return R"({"$id":")" + number + R"(","pad":"a line of text, to be of some size","n":)" +
         std::to_string(variant % 3) + (id > 5 ? R"(,"r":{"$ref":"4"})" : "") + "},\n";
}

std::string xml_piece(std::size_t id, std::size_t variant) {
  const std::array<std::string, 5> extras{"", "<s>a &amp; b</s>", "<o k='1'><e/><t>é</t></o>",
                                          "<l>1</l><l>2</l>", "<x/><y/><x/>"};
  return "<item id='" + std::to_string(id) + "'><n>" + std::to_string(variant) + "</n>" +
         extras.at(variant % extras.size()) + "</item>\n";
}

std::vector<PieceSyntax> piece_syntaxes() {
  return {{R"({"v":1,"g0":{"items":[)",
           R"(0]},"z":12})",
           json_piece,
           [](std::size_t number) {
             return R"({"id":-1}]},"g)" + std::to_string(number) + R"(":{"items":[)";
           },
           {"1", ",", " ", "}", "]", "\"", "\\u0041", R"("$id":"1",)", R"("k":2,)"}},
          {"<save v='1'><g0>\n",
           "</g0></save>",
           xml_piece,
           [](std::size_t number) { return "</g0><g0 n='" + std::to_string(number) + "'>\n"; },
           {"1", " ", "<", "&", "<b/>", "<!-- c -->", "text", " xml:space='preserve'", "</item>"}}};
}

std::string text_from(const PieceSyntax& syntax, const std::vector<std::string>& pieces) {
  std::string text = syntax.head;
  for (const std::string& piece : pieces) {
    text += piece;
  }
  return text + syntax.tail;
}

// What a program can see of the second save, beside the first.
std::string view_of_pair(const save::Result<save::Document>& a,
                         const save::Result<save::Document>& b) {
  if (!b) {
    return error_of(b);
  }
  const auto compared = [](const save::Document& first, const save::Document& second) {
    const auto report = save::diff(first, second);
    return report ? save::JsonReports().diff("a", "b", *report) : error_of(report);
  };
  std::string seen = compared(must(a), *b);
  seen += compared(*b, *a) + codes_of(*b);
  const auto values = b->get({"**"});
  for (const auto& value : values ? *values : decltype(must(values))()) {
    seen += value.path + '=' + value.raw.substr(0, 40) + '\n';
  }
  const auto edited = b->set({"**.s"}, "\"new\"");
  return seen + error_of(values) + (edited ? text_of(edited->document) : error_of(edited));
}

}  // namespace

TEST_CASE("a save that is loaded beside a similar one is the same as when it is loaded alone") {
  std::mt19937 random(3);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same saves each time
  const Scratch scratch;
  std::size_t damaged = 0;
  std::vector<PieceSyntax> syntaxes = piece_syntaxes();
  syntaxes.push_back({R"({"$id":"1","items":[)",
                      "{}]}",
                      numbered_piece,
                      [](std::size_t /*number*/) { return std::string("{},"); },
                      {" "}});
  for (const PieceSyntax& syntax : syntaxes) {
    for (int round = 0; round < 120; ++round) {
      std::vector<std::string> pieces(240);
      for (std::size_t id = 0; id < pieces.size(); ++id) {
        pieces[id] = random() % 90 == 0 ? syntax.group(id + 1)
                                        : syntax.item(round % 3 == 0 ? 1 : id, random() % 99);
      }
      scratch.write("a", text_from(syntax, pieces));
      for (std::size_t edits = random() % 5; edits > 0; --edits) {
        const auto at =
            pieces.begin() + static_cast<std::ptrdiff_t>(random() % (pieces.size() - 30));
        switch (random() % 5) {
          case 0: *at = syntax.item(static_cast<std::size_t>(at - pieces.begin()), 100); break;
          case 1: pieces.insert(at, syntax.item(1000 + edits, random() % 99)); break;
          case 2: pieces.erase(at, at + static_cast<std::ptrdiff_t>(1 + random() % 20)); break;
          case 3: std::iter_swap(at, at + 25); break;
          default:
            at->insert(random() % 2 == 0 ? 0 : random() % at->size(),
                       syntax.splinters[random() % syntax.splinters.size()]);
        }
      }
      const std::string text = text_from(syntax, pieces);
      scratch.write("b", round % 25 == 0 ? text.substr(0, text.size() - 1 - random() % 50) : text);
      CAPTURE(round);
      const save::Slot first = slot_at(scratch.path("a"));
      const save::Slot second = slot_at(scratch.path("b"));
      const auto [a, b] = save::load_pair(first, {}, second, {}, 2);
      REQUIRE((view_of_pair(a, b) == view_of_pair(first.load(), second.load())));
      damaged += b ? 0U : 1U;
    }
  }
  CHECK(damaged > 20);
  CHECK(damaged < 120);
}

TEST_CASE("diff refuses a large save that is damaged only where it differs from the other") {
  const Scratch scratch;
  for (const PieceSyntax& syntax : piece_syntaxes()) {
    std::vector<std::string> pieces(45'000);
    for (std::size_t id = 0; id < pieces.size(); ++id) {
      pieces[id] = syntax.item(id, 1);
    }
    const std::string text = text_from(syntax, pieces);
    scratch.write("a", text);
    scratch.write("b", replaced(text, syntax.item(30'000, 1), syntax.item(30'000, 21)));
    scratch.write(
        "c", replaced(text, syntax.item(30'000, 1), syntax.item(30'000, 1).substr(1, 9) + "<"));
    CHECK_CONTAINS(scratch.savetool("diff a b").out, "30000].n");
    const Run refused = scratch.savetool("diff a c");
    CHECK(refused.exit == 2);
    CHECK_CONTAINS(refused.err, "c: line 3000");
  }
}
