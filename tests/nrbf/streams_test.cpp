// BinaryFormatter streams that are spelled record by record: what differs, and what is refused.
#include "support/nrbf_records.hpp"
#include "support/steps.hpp"

namespace {

std::string stream_with(const records::Field& field, const std::string& rest = "") {
  return records::stream(records::object(1, "Save", {field}) + rest);
}

std::string stream_json(const std::string& bytes) {
  const auto read = save::Document::parse(save::Bytes(bytes));
  return read ? must(read->get({""})).at(0).json : error_of(read);
}

Run stream_diff(const std::string& a, const std::string& b) {
  const Scratch scratch;
  scratch.write("a", a);
  scratch.write("b", b);
  return scratch.savetool("diff a b");
}

std::string list_of_ints(int id, int size, const std::vector<int>& slots, int version) {
  return records::object(id, "System.Collections.Generic.List`1[[System.Int32, mscorlib]]",
                         {{"_items", 0, records::reference(id + 1)},
                          {"_size", 8, records::i32(size)},
                          {"_version", 8, records::i32(version)}}) +
         records::ints(id + 1, slots);
}

}  // namespace

TEST_CASE("nrbf: ids and a list's capacity and shared text and padding are no difference") {
  using namespace records;
  const auto save_with = [](int id, const std::string& second, const std::string& list) {
    return stream(objects(1, 4) + reference(id) + reference(id) + string(30, "a") + second + list);
  };
  const std::string a = save_with(2, reference(30), list_of_ints(2, 1, {7}, 1));
  const std::string b = save_with(8, string(31, "a"), list_of_ints(8, 1, {7, 9, 0}, 5));
  CHECK(stream_json(a) == R"([{"$id":"2","$values":[7]},{"$ref":"2"},"a","a"])");
  CHECK(stream_diff(a, b + std::string(20, '\0')).exit == 0);
  CHECK(stream_diff(a,
                    stream(objects(1, 4) + reference(2) + reference(4) + string(30, "a") +
                           reference(30) + list_of_ints(2, 1, {7}, 1) + list_of_ints(4, 1, {7}, 1)))
            .exit == 1);
}

TEST_CASE("nrbf: a change of type is a difference") {
  using namespace records;
  const auto check = [](const std::string& a, const std::string& b, const std::string& sentence) {
    const Run run = stream_diff(a, b);
    CHECK(run.exit == 1);
    CHECK_CONTAINS(run.out, sentence);
  };
  const std::string plain = stream_with({"x", 8, i32(1)});
  const auto with_enum = [](const std::string& name) {
    return stream_with({"x", 0, object(-2, name, {{"value__", 8, i32(1)}})});
  };
  check(plain, stream_with({"x", 15, i32(1)}), "1 was stored as int, now as uint");
  check(plain, with_enum("Rank"), "now as an enum");
  check(with_enum("Rank"), with_enum("Mood"), "x was stored as Rank of int, now as Mood of int");
  check(plain, stream_with({"<x>k__BackingField", 8, i32(1)}), "now as <x>k__BackingField");
  check(stream_with({"x", 0, reference(2)}, ints(2, {7})),
        stream_with({"x", 0, reference(2)}, list_of_ints(2, 1, {7}, 0)),
        "x was stored as int[], now as System.Collections.Generic.List`1[[System.Int32]]");
  check(stream_with({"x", 0, byte(10)}),
        replaced(stream_with({"x", 0, byte(10)}), text("x") + byte(2), text("x") + byte(1)),
        "are declared with other types");
  check(plain, plain + "old", "the bytes after the last stream differ");
  check(stream(objects(1, 2) + string(2, "a") + string(3, "b")),
        stream(string(1, "a")) + stream(string(1, "b")), "it had 1 stream, and now has 2");
}

TEST_CASE("nrbf: streams in a row are a list and what follows them is kept") {
  using namespace records;
  const std::string first = stream(string(1, "head"));
  for (const std::string& tail : {std::string(), std::string(9, '\0'), std::string("old\v")}) {
    const std::string bytes = first + stream_with({"x", 8, i32(1)}) + tail;
    CHECK(stream_json(bytes) == R"(["head",{"$type":"Save","x":1}])");
    CHECK(after_set(bytes, {"[1].x"}, "2") == first + stream_with({"x", 8, i32(2)}) + tail);
    CHECK(after_set(bytes, {"[0]"}, R"("top")") ==
          stream(string(1, "top")) + bytes.substr(first.size()));
    CHECK_CONTAINS(after_set(bytes, {"[-]"}, R"("more")"), "several streams in a row");
    CHECK(codes_of(document(bytes)) == (tail.starts_with("old") ? "warning trailing-data;" : ""));
  }
}

TEST_CASE("nrbf: damage is an error that names its place") {
  using namespace records;
  CHECK_CONTAINS(stream_json(stream(objects(1, 1) + reference(5))),
                 "offset 26: no record has the id 5");
  CHECK_CONTAINS(stream_json(stream(objects(1, 1) + string(1, "a"))), "two records have the id 1");
  CHECK_CONTAINS(stream_json(stream(string(1, "a") + string(2, "b"))), "nothing refers to");
  CHECK_CONTAINS(stream_json(stream(objects(1, 1) + byte(13) + byte(2))), "does not fit its array");
  CHECK_CONTAINS(stream_json(stream(objects(1, -1))), "expected a count, found -1");
  CHECK_CONTAINS(stream_json(stream(byte(3))), "without its members' types");
  CHECK_CONTAINS(stream_json(stream_with({"x", 1, byte(2)})), "these bytes are not a valid bool");
}

TEST_CASE("nrbf: huge counts and deep nesting and heavy sharing are refused") {
  using namespace records;
  constexpr int kHuge = 0x7FFFFFFF;
  CHECK_CONTAINS(stream_json(stream(byte(15) + i32(1) + i32(kHuge) + byte(8))), "cut short");
  CHECK_CONTAINS(stream_json(stream(byte(4) + i32(1) + text("C") + i32(kHuge))), "cut short");
  CHECK_CONTAINS(stream_json(stream(objects(1, kHuge) + byte(14) + i32(kHuge))), "limit: ");
  std::string nested;
  std::string chained;
  std::string doubled;
  for (int id = 1; id <= 1500; ++id) {
    nested += objects(id, 1);
    chained += objects(id, 1) + reference(id + 1);
    doubled += id <= 100 ? objects(id, 2) + reference(id + 1) + reference(id + 1) : "";
  }
  CHECK_CONTAINS(stream_json(stream(nested + byte(10))), "nested deeper than the limit");
  CHECK_CONTAINS(stream_json(stream(chained + objects(1501, 0))), "nested deeper than the limit");
  CHECK(stream_json(stream(doubled + objects(101, 0))).size() < 10'000);
  std::string shared = objects(1, 5000) + string(2, std::string(500'000, 'x'));
  for (int use = 1; use < 5000; ++use) {
    shared += reference(2);
  }
  CHECK_CONTAINS(stream_json(stream(shared)), "limit: ");
}

TEST_CASE("nrbf: wipe deletes a stream only with --match") {
  const Scratch scratch;
  scratch.write("game/slot.sav", stream_with({"x", 8, records::i32(1)}));
  scratch.shell("base64 game/slot.sav > game/text.dat");
  const auto before = scratch.files();
  CHECK_CONTAINS(scratch.savetool("get game/text.dat x").out, "1");
  scratch.savetool("wipe game --yes");
  CHECK(scratch.files() == before);
  CHECK(scratch.savetool("wipe game --yes --match slot.sav").exit == 0);
  CHECK_FALSE(scratch.exists("game/slot.sav"));
}
