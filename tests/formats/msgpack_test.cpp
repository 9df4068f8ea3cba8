// MessagePack, with Python's msgpack as the oracle for what an edit leaves.
#include <random>

#include "support/steps.hpp"

namespace {

// From pairs of hex digits and from 'text', with any spaces between them.
std::string packed(std::string_view spelling) {
  std::string bytes;
  for (std::size_t at = 0; at < spelling.size(); ++at) {
    if (spelling[at] == '\'') {
      const std::size_t end = spelling.find('\'', at + 1);
      bytes += static_cast<char>(0xA0 + end - at - 1);
      bytes += spelling.substr(at + 1, end - at - 1);
      at = end;
    } else if (spelling[at] != ' ') {
      bytes += static_cast<char>(std::stoi(std::string(spelling.substr(at++, 2)), nullptr, 16));
    }
  }
  return bytes;
}

save::Result<save::Document> as_msgpack(const std::string& bytes) {
  return save::Document::parse(save::Bytes(bytes), {.format = "msgpack"});
}

std::string seen_as(std::string_view spelling) {
  return must(must(as_msgpack(packed(spelling))).get({""})).at(0).json;
}

std::string with_x(const std::string& value) {
  return packed("81 'x'" + value);
}

std::string x_after(const std::string& value, const std::string& json) {
  return after_set(with_x(value), {"x"}, json);
}

std::string msgpack_summaries(const std::string& a, const std::string& b) {
  std::string all;
  for (const save::SaveDiffEntry& entry : must(save::diff(document(a), document(b))).entries) {
    for (const save::Change& change : entry.changes) {
      all += change.path + ": " + change.summary + ';';
    }
  }
  return all;
}

bool is_taken_for_msgpack(const std::string& bytes) {
  const auto read = save::Document::parse(save::Bytes(bytes));
  return read && read->format() == "msgpack";
}

}  // namespace

TEST_CASE("each kind of MessagePack value is seen as JSON") {
  CHECK(seen_as("96 c0 c3 e0 d0 80 cf ffffffffffffffff d3 8000000000000000") ==
        "[null,true,-32,-128,18446744073709551615,-9223372036854775808]");
  CHECK(seen_as("93 ca 3dcccccd cb 3fb999999999999a ca 7f800000") == "[0.1,0.1,Infinity]");
  CHECK(seen_as("93 c4 02 00ff d5 07 7071 da 0001 22") == R"(["00ff","7:7071","\""])");
  CHECK(seen_as("92 d6 ff 5a4af6a5 c7 0c ff 3b9ac9ff ffffffffffffffff") ==
        R"(["2018-01-02T03:04:05Z","1969-12-31T23:59:59.999999999Z"])");
  CHECK(seen_as("83 07 01 92 01 02 02 c3 03") == R"({"7":1,"[1,2]":2,"true":3})");
  CHECK(seen_as("6d 81 'a' 01") == R"([109,{"a":1}])");
}

TEST_CASE("an edit of MessagePack keeps the type, or is refused") {
  CHECK(x_after("d2 00000001", "-2") == with_x("d2 fffffffe"));
  CHECK(x_after("cd 0100", "5") == with_x("cd 0005"));
  CHECK(x_after("01", "200") == with_x("cc c8"));
  CHECK(x_after("d0 01", "200") == with_x("d1 00c8"));
  CHECK(x_after("cc 01", "-129") == with_x("d1 ff7f"));
  CHECK(x_after("d0 01", "18446744073709551615") == with_x("cf ffffffffffffffff"));
  CHECK(x_after("ca 3fc00000", "2") == with_x("ca 40000000"));
  CHECK(x_after("cb 3ff8000000000000", "2") == with_x("cb 4000000000000000"));
  CHECK(x_after("c5 0001 00", R"("abcd")") == with_x("c5 0002 abcd"));
  CHECK(x_after("d6 ff 00000000", R"("1970-01-01T00:00:01.000000001Z")") ==
        with_x("d7 ff 0000000400000001"));
  CHECK(x_after("82 'f' ca 3fc00000 07 d0 01", R"({"7":2,"f":1,"8":0.5})") ==
        with_x("83 07 d0 02 'f' ca 3f800000 08 ca 3f000000"));
  CHECK_CONTAINS(error_of(must(as_msgpack(with_x("d4 07 00"))).set({"x"}, R"("42")")),
                 "write it as TYPE:HEX");
  CHECK_CONTAINS(x_after("01", "1.5"), "stored as an integer");
  CHECK_CONTAINS(x_after("01", "18446744073709551616"), "stored as an integer");
  CHECK_CONTAINS(x_after("ca 3fc00000", "0.123456789"), "the nearest is 0.12345679");
  CHECK_CONTAINS(x_after("c4 01 00", R"("xyz")"), "write them in hex");
  CHECK_CONTAINS(x_after("d6 ff 00000000", R"("1970-02-30T00:00:00Z")"), "stored as a timestamp");
}

TEST_CASE("a MessagePack list that grows gets a longer count, and Python reads it") {
  const std::string fifteen = "9f 000102030405060708090a0b0c0d0e";
  const std::string grown = after_set(with_x(fifteen), {"x[-]"}, R"({"é":[1.25,-40000]})");
  CHECK(grown.starts_with(with_x("dc 0010 00")));
  const Scratch scratch;
  scratch.write("a", grown);
  CHECK(
      scratch
          .shell(
              R"(/usr/bin/python3 -c 'import msgpack; print(ascii(msgpack.load(open("a", "rb"))["x"][14:]))')")
          .out == "[14, {'\\xe9': [1.25, -40000]}]\n");
}

TEST_CASE("a moved MessagePack value keeps its own bytes beside an equal one") {
  const std::string before = packed("84 'v' 01 'a' 91 d0 01 'b' 91 d2 00000001 'w' 80");
  const std::string after = packed("83 'v' 02 'a' 91 d0 01 'w' 81 'b' 91 d2 00000001");
  CHECK(after_root_lua(before, "v", "p.w.b = p.b; p.b = nil") == after);
  CHECK(
      save_after(
          before,
          project(
              R"({"root":{"version":2,"versionPath":"v","steps":[{"from":1,"to":2,"ops":[{"op":"move","from":"b","path":"w.b"}]}]}})")) ==
      after);
  CHECK(after_root_lua(before, "v", "p.w.b = p.b; p.b = nil; p.w.b[1] = 3") ==
        packed("83 'v' 02 'a' 91 d0 01 'w' 81 'b' 91 d2 00000003"));
}

TEST_CASE("what Lua moves keeps its MessagePack type, also in a new table or in a sorted list") {
  const std::string f32 = "ca 3dcccccd";
  const std::string f64 = "cb 3fb999999999999a";
  const std::string record = "83 'x'" + f64 + "'y' c4 01 09 01 07";
  const auto after = [](const std::string& members, const std::string& body) {
    return after_root_lua(packed("83 'v' 01" + members), "v", body);
  };
  const std::string both = "'s'" + f32 + "'o'" + record;
  CHECK(after(both, "p.c = {inner = {p.o}}; p.o = nil") ==
        packed("83 'v' 02 's'" + f32 + "'c' 81 'inner' 91" + record));
  CHECK(after(both, "p.t = p.o.x; p.o.x = nil") ==
        packed("84 'v' 02 's'" + f32 + "'o' 82 'y' c4 01 09 01 07 't'" + f64));
  CHECK(after(both, "p.t = {p.o.y}").ends_with(packed("'t' 91 c4 01 09")));
  CHECK(after(both, "p.t = p.s * 2").ends_with(packed("'t' cb 3fc999999999999a")));
  CHECK_CONTAINS(after(both, "p.a = p.s; p.b = p.o.x"),
                 "s (float32) and o.x (float64) are the same value");
  CHECK_CONTAINS(after(both, "p.s = p.s * 3"), "at s: it is stored as a float of 32 bits");
  CHECK(after("'a' 91" + f32 + "'b' 92 01" + f64, "p.a, p.b = p.b, p.a") ==
        packed("83 'v' 02 'a' 92 01" + f64 + "'b' 91" + f32));
  CHECK(after("'n' c0 'l' 93 03 d0 01" + f32, "table.sort(p.l)") ==
        packed("83 'v' 02 'n' c0 'l' 93" + f32 + "d0 01 03"));
}

TEST_CASE("log and a patch do not hide a change of a MessagePack type") {
  const Scratch scratch;
  scratch.write("a.bin", with_x("c4 01 ab"));
  scratch.write("b.bin", with_x("'ab'"));
  CHECK_CONTAINS(scratch.savetool("log x a.bin b.bin").out, "stored as another type");
  CHECK_CONTAINS(scratch.savetool("diff a.bin b.bin --format patch").err, "as different types");
}

TEST_CASE("a folder lists MessagePack saves by their content, and a wipe leaves them") {
  const Scratch scratch;
  const std::string marked = packed("6d 83 'a' 01 'b' 02 'c' 03");
  scratch.write("saves/world.bytes", marked);
  CHECK(scratch.savetool("validate saves").exit == 0);
  scratch.savetool("wipe saves --yes");
  CHECK(scratch.read("saves/world.bytes") == marked);
  CHECK_CONTAINS(after_set(marked, {"[0]"}, "200"), "a header of 1 byte");
  CHECK_CONTAINS(error_of(save::Document::parse(save::Bytes(marked.substr(0, marked.size() - 1)))),
                 "cut short");
}

TEST_CASE("the diff reports a MessagePack value or key that only changed its type") {
  CHECK(msgpack_summaries(with_x("d2 00000005"), with_x("cc 05")) ==
        "x: 5 was stored as int32, now as uint8;");
  CHECK(msgpack_summaries(with_x("91 'ab'"), with_x("91 c4 01 ab")) ==
        R"(x[0]: "ab" was stored as text, now as bytes;)");
  CHECK(msgpack_summaries(with_x("81 01 90"), with_x("81 '1' 90")) ==
        "x.1: its name was stored as fixint, now as text;");
  CHECK(msgpack_summaries(with_x("91 'ab'"), with_x("dc 0001 d9 02 6162")).empty());
}

TEST_CASE("damaged MessagePack is named, and other bytes are not taken for it") {
  const std::string whole = packed("84 'a' 01 'b' 02 'c' 03 'd' cd 0102");
  CHECK_CONTAINS(error_of(save::Document::parse(save::Bytes(whole.substr(0, whole.size() - 1)))),
                 "offset 12: cut short");
  CHECK_CONTAINS(error_of(save::Document::parse(save::Bytes(whole + "\n"))),
                 "followed by 1 stray byte");
  CHECK_CONTAINS(error_of(as_msgpack(packed("dd ffffffff"))), "cut short");
  CHECK_CONTAINS(error_of(as_msgpack(std::string(1001, '\x91') + '\0')), "limit: ");
  CHECK_FALSE(is_taken_for_msgpack(packed("80 04 95")));  // The start of a Python pickle.
  std::mt19937 random(1);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same bytes each time
  int taken = 0;
  for (std::size_t i = 0; i < 3000; ++i) {
    std::string bytes(32 + i % 100, '\0');
    for (char& byte : bytes) {
      byte = static_cast<char>(random());
    }
    bytes[0] = static_cast<char>(0x80 + i % 32);
    taken += is_taken_for_msgpack(bytes) ? 1 : 0;
  }
  CHECK(taken == 0);
}
