// Long lists of numbers, which are not read into nodes until something enters them.
#include <rapidcheck.h>

#include <array>
#include <thread>

#include "support/random_json.hpp"
#include "support/steps.hpp"

namespace {

std::vector<std::string> tiles(std::size_t count) {
  std::vector<std::string> items(count);
  for (std::size_t i = 0; i < count; ++i) {
    items[i] = std::to_string(i * i % 7 + i / 100);
  }
  return items;
}

std::string list_text(const std::vector<std::string>& items, const std::string& comma = ",") {
  std::string text;
  for (const std::string& item : items) {
    text += (text.empty() ? "" : comma) + item;
  }
  return '[' + text + ']';
}

// Each change with its values.
std::string tile_changes(const std::string& a, const std::string& b) {
  std::string lines;
  for (const save::SaveDiffEntry& entry : must(save::diff(document(a), document(b))).entries) {
    for (const save::Change& change : entry.changes) {
      lines += change.path + ' ' + change.old_value.value_or("") + '>' +
               change.new_value.value_or("") + ';';
    }
  }
  return lines;
}

}  // namespace

TEST_CASE("a long list of numbers differs exactly as it does with other items after it") {
  CHECK(rc::check([] {
    std::vector<std::string> a = tiles(510 + pick_below(8) * pick_below(30));
    std::vector<std::string> b = a;
    for (std::size_t edits = pick_below(5); edits > 0; --edits) {
      const std::array<std::size_t, 3> places{0, b.size() - 1, pick_below(b.size())};
      const auto at = b.begin() + static_cast<std::ptrdiff_t>(places[pick_below(3)]);
      const std::array<std::string, 5> values{*at + "1", *at + ".0", "1" + std::to_string(edits),
                                              "-2e3", "NaN"};
      const std::string& value =
          values[at->find_first_not_of("0123456789") == std::string::npos && *at != "0"
                     ? pick_below(5)
                     : 3];
      switch (pick_below(3)) {
        case 0: *at = value; break;
        case 1: b.insert(at, value); break;
        default: b.erase(at);
      }
    }
    const std::string comma = pick_below(2) == 0 ? "," : " ,\n ";
    const std::string unread = tile_changes(list_text(a), list_text(b, comma));
    RC_ASSERT(unread.empty() == (a == b));
    a.emplace_back("null");
    b.emplace_back("null");
    RC_ASSERT(unread == tile_changes(list_text(a), list_text(b, comma)));
  }));
}

TEST_CASE("long lists of numbers are matched as items, and values after them are found") {
  const std::string row = list_text(tiles(600));
  const std::string other = replaced(row, "[0,1,", "[0,9,");
  CHECK(tile_changes('[' + row + ',' + row + ",5]", '[' + row + ',' + other + ",6]") ==
        "[1][1] 1>9;[2] 5>6;");
  const std::string with_ids =
      R"({"$id":"1","rows":)" + row + R"(,"o":{"$id":"2"},"r":{"$ref":"2"}})";
  CHECK(tile_changes(with_ids, replaced(replaced(with_ids, "\"2\"", "\"3\""), "\"2\"", "\"3\""))
            .empty());
}

TEST_CASE("a long list of numbers can be read and edited") {
  std::vector<std::string> items = tiles(2000);
  const std::string payload = R"({"t":)" + list_text(items) + R"(,"n":1})";
  const save::Document saved = document(payload);
  std::string from_thread;
  std::thread other([&] { from_thread = must(saved.get({"t[1999]"})).at(0).json; });
  CHECK(must(saved.get({"t[1000]"})).at(0).json == items[1000]);
  other.join();
  CHECK(from_thread == items[1999]);
  items[1500] = "77";
  const std::string edited = R"({"t":)" + list_text(items) + R"(,"n":1})";
  CHECK(after_set(payload, {"t[1500]"}, "77") == edited);
  CHECK(after_lua(payload, "p.t[1501] = 77") == edited);
  CHECK_CONTAINS(after_lua(payload, "table.remove(p.t)"), "data-loss");
}

TEST_CASE("damage far into a long list of numbers is named") {
  const std::string text = list_text(tiles(900));
  CHECK_CONTAINS(
      error_of(save::Document::parse(save::Bytes(text.substr(0, text.size() - 1) + ",01]"))),
      "expected ',' or ']'");
  CHECK_CONTAINS(error_of(save::Document::parse(save::Bytes(text.substr(0, text.size() - 1)))),
                 "cut short");
}
