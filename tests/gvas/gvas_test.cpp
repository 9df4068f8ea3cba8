// Unreal saves. The expected bytes come from the tests' own writer; no real engine judges them.
#include "support/steps.hpp"
#include "support/unreal.hpp"

namespace unreal {
namespace {

std::string seen(const std::string& bytes) {
  return must(document(bytes).get({""})).at(0).json;
}

std::string suffix(char digit) {
  return "_12_" + std::string(32, digit);
}

std::string old_string(const std::string& name, const std::string& value) {
  return old_tag(name, "StrProperty", text(value));
}

std::string old_map(const std::string& key, const std::string& item, const std::string& entry) {
  return old_tag("m", "MapProperty", number(0) + number(entry.empty() ? 0 : 1) + entry,
                 text(key) + text(item));
}

std::string at_version(std::uint32_t version, const std::string& properties) {
  return old_save(old_int("v", version) + properties);
}

std::string after_ops(const std::string& properties, const std::string& ops) {
  return save_after(at_version(1, properties),
                    project(R"({"root":{"versionPath":"v","version":2,"steps":[
                        {"from":1,"to":2,"drops":["**"],"ops":[)" +
                            ops + "]}]}}"));
}

std::string differences(const std::string& a, const std::string& b) {
  const Scratch scratch;
  scratch.write("a.sav", a);
  scratch.write("b.sav", b);
  const Run run = scratch.savetool("diff a.sav b.sav");
  CHECK(run.exit == 1);
  return run.out;
}

std::string refusal(const std::string& bytes) {
  return error_of(save::Document::parse(save::Bytes(bytes)));
}

// A zlib stream of one stored block.
std::string stored_zlib(const std::string& content) {
  std::uint32_t low = 1;
  std::uint32_t high = 0;
  for (const char byte : content) {
    low = (low + static_cast<unsigned char>(byte)) % 65521;
    high = (high + low) % 65521;
  }
  const std::string sum = number(high << 16U | low);
  return "\x78\x9C\1" + number(content.size(), 2) + number(~content.size(), 2) + content +
         std::string(sum.rbegin(), sum.rend());
}

std::string chunk_archive(const std::string& content, std::size_t block_size) {
  std::string table;
  std::string blocks;
  for (std::size_t at = 0; at < content.size(); at += block_size) {
    const std::string plain = content.substr(at, block_size);
    table += number(stored_zlib(plain).size(), 8) + number(plain.size(), 8);
    blocks += stored_zlib(plain);
  }
  return number(0x9E2A83C1, 8) + number(block_size, 8) + number(blocks.size(), 8) +
         number(content.size(), 8) + table + blocks;
}

}  // namespace

TEST_CASE("gvas: each kind of value is seen as JSON") {
  CHECK(seen(old_save(old_tag("a", "Int8Property", "\xFF") +
                      old_tag("a", "UInt64Property", number(~0ULL, 8), "", 2) +
                      old_tag("e", "ByteProperty", text("E::A"), text("E")) +
                      old_tag("w", "StrProperty", number(~1U) + number(0x20AC)) +
                      old_tag("y", "ArrayProperty", number(2) + "xy", text("ByteProperty")) +
                      old_struct("c", "Color", "\1\2\3\4") +
                      old_tag("t", "TextProperty", number(2) + '\xFF' + number(1) + text("Hi")))) ==
        R"({"a":-1,"a[2]":18446744073709551615,"e":"E::A","w":"€","y":"7879",)"
        R"("c":{"B":1,"G":2,"R":3,"A":4},"t":{"Flags":2,"Text":"Hi"}})");
  const std::string vector = type("StructProperty", {type("Vector2D", {type("/Script/Core")})});
  CHECK(seen(new_save(new_tag("p", vector, number(0x3FF8ULL << 48U, 8) + number(0, 8), 8))) ==
        R"({"p":{"X":1.5,"Y":0.0}})");
}

TEST_CASE("gvas: the structs in a map are worked out from its size") {
  const std::string tags = ended(old_int("a", 1));
  const std::string guid = number(1) + number(2) + number(3) + number(0xAB);
  const auto map = [](const std::string& entry) {
    return seen(old_save(old_map("StructProperty", "StructProperty", entry)));
  };
  CHECK(map(guid + tags) == R"({"m":{"000000010000000200000003000000AB":{"a":1}}})");
  CHECK(map(tags + tags) == R"({"m":[{"Key":{"a":1},"Value":{"a":1}}]})");
  CHECK(map(tags + "abcdefgh") == R"({"m":[{"Key":{"a":1},"Value":"6162636465666768"}]})");
  CHECK(map("xyz") == R"({"m":"000000000100000078797a"})");
  CHECK_CONTAINS(after_set(old_save(old_map("IntProperty", "StructProperty", "")), {"m.1"}, "{}"),
                 "does not say how the items");
}

TEST_CASE("gvas: a property that is not read is compared as bytes and blocks nothing") {
  const auto with = [](const std::string& odd, const std::string& name) {
    return old_save(
        old_struct("o", "O", ended(old_struct("x", "Own", odd) + old_string("s", name))));
  };
  CHECK(after_set(with("ab", "A"), {"o.s"}, R"("Bea")") == with("ab", "Bea"));
  CHECK_CONTAINS(differences(with("ab", "A"), with("ac", "A")), "o.x");
  CHECK_CONTAINS(after_set(with("ab", "A"), {"o.x"}, R"("00")"), "its bytes are not read");
}

TEST_CASE("gvas: an edit keeps the stored type or is refused") {
  const std::string bytes = old_save(old_tag("a", "Int8Property", "\1") + old_string("s", "x") +
                                     old_tag("f", "FloatProperty", number(0)) +
                                     old_struct("p", "IntPoint", number(0, 8)));
  CHECK_CONTAINS(after_set(bytes, {"a"}, "128"), "at a: it is stored as Int8Property");
  CHECK_CONTAINS(after_set(bytes, {"s"}, "1"), "StrProperty, which cannot hold 1");
  CHECK_CONTAINS(after_set(bytes, {"f"}, "16777217"), "the nearest is 16777216");
  CHECK_CONTAINS(after_set(bytes, {"p"}, R"({"X":1})"), "its members are X, Y");
  CHECK(after_set(bytes, {"s"}, R"("é")") ==
        replaced(bytes, old_string("s", "x"),
                 old_tag("s", "StrProperty", number(~1U) + number(0xE9))));
}

TEST_CASE("gvas: a longer value corrects each size and the game's own lengths") {
  const auto nested = [](const std::string& name) {
    const std::string body = old_save(
        old_structs("l", "T", 1, ended(old_struct("o", "O", ended(old_string("s", name))))));
    return number(body.size() + 4) + body + "tail";
  };
  CHECK(after_set(nested("A"), {"l[0].o.s"}, R"("Bea")") == nested("Bea"));
  const auto headed = [](const std::string& name) {
    return new_save(new_tag("s", type("StrProperty"), text(name)), text("OWN") + number(3));
  };
  CHECK(after_set(headed("A"), {"s"}, R"("Bea")") == headed("Bea"));
  CHECK(differences(headed("A"), headed("Bea")).find("own bytes") == std::string::npos);
}

TEST_CASE("gvas: Blueprint members are named without their suffix and keep it") {
  const auto items = [](const std::string& name, const std::string& more) {
    return old_structs("l", "T", 2,
                       ended(old_int(name + suffix('A'), 1) + old_int("Hp" + suffix('B'), 2)) +
                           ended(old_int(name + suffix('A'), 3) + more));
  };
  const std::string start = items("Gold", "");
  CHECK(seen(old_save(start)) == R"({"l":[{"Gold":1,"Hp":2},{"Gold":3}]})");
  CHECK(after_ops(start, R"({"op":"rename","path":"l[*].Gold","to":"Coins"})") ==
        at_version(2, items("Coins", "")));
  CHECK(after_ops(start, R"({"op":"default","path":"l[*].Hp","value":9})") ==
        at_version(2, items("Gold", old_int("Hp" + suffix('B'), 9))));
  CHECK_CONTAINS(after_ops(start, R"({"op":"add","path":"l[1].Mp","value":9})"), "its full name");
  CHECK(after_ops(start, R"({"op":"add","path":"l[1].Mp)" + suffix('C') + R"(","value":9})") ==
        at_version(2, items("Gold", old_int("Mp" + suffix('C'), 9))));
}

TEST_CASE("gvas: a new property has a stated or an inferred type") {
  const auto added = [](const std::string& value) {
    return after_ops("", R"({"op":"add","path":"x","value":)" + value + '}');
  };
  CHECK(added("1.5") == at_version(2, old_tag("x", "FloatProperty", number(0x3FC00000))));
  CHECK(added("[true]") ==
        at_version(2, old_tag("x", "ArrayProperty", number(1) + '\1', text("BoolProperty"))));
  CHECK(added(R"({"$type":"Int64Property","$value":5})") ==
        at_version(2, old_tag("x", "Int64Property", number(5, 8))));
  CHECK(added(R"j({"$type":"ArrayProperty(StructProperty(T))","$value":[{"a":1}]})j") ==
        at_version(2, old_structs("x", "T", 1, ended(old_int("a", 1)))));
  CHECK_CONTAINS(added(R"({"a":1})"), "state it as in");
  CHECK_CONTAINS(added(R"({"$type":"StructProperty","$value":{}})"), "not the whole name");
  CHECK_CONTAINS(after_ops("", R"({"op":"add","path":"None","value":1})"), "cannot have the name");
  CHECK_CONTAINS(after_ops(old_int("Gold", 1), R"({"op":"add","path":"gold","value":1})"),
                 "Unreal ignores case");
  CHECK(after_set(new_save(""), {"x"},
                  R"j({"$type":"StructProperty(IntPoint(/S))","$value":{"X":1,"Y":0}})j") ==
        new_save(new_tag("x", type("StructProperty", {type("IntPoint", {type("/S")})}),
                         number(1, 8), 8)));
}

TEST_CASE("gvas: a value keeps its type when it moves between a property and a list") {
  const std::string item = ended(old_tag("w", "Int16Property", number(7, 2)));
  const std::string listed = old_structs("l", "T", 1, item);
  const std::string alone = old_structs("l", "T", 0, "") + old_struct("o", "T", item);
  CHECK(after_ops(listed, R"({"op":"move","from":"l[0]","path":"o"})") == at_version(2, alone));
  CHECK(after_ops(alone, R"({"op":"move","from":"o","path":"l[-]"})") == at_version(2, listed));
  CHECK(after_root_lua(at_version(1, listed), "v", "p.o = table.remove(p.l)") ==
        at_version(2, alone));
  CHECK(after_ops(old_struct("l", "T", item), R"({"op":"wrap","path":"l"})") ==
        at_version(2, listed));
  CHECK(after_ops(listed, R"({"op":"rename","path":"l","to":"all"})") ==
        at_version(2, old_structs("all", "T", 1, item)));
  CHECK(after_ops(alone, R"({"op":"remove","path":"l"})") ==
        at_version(2, old_struct("o", "T", item)));
}

TEST_CASE("gvas: the diff shows a change of type or of the header") {
  const std::string start = old_save(old_int("a", 1));
  for (const std::uint64_t value : {1U, 2U}) {
    CHECK_CONTAINS(differences(start, old_save(old_tag("a", "Int64Property", number(value, 8)))),
                   "was stored as IntProperty, now as Int64Property");
  }
  CHECK_CONTAINS(
      differences(old_save(old_structs("l", "A", 0, "")), old_save(old_structs("l", "B", 0, ""))),
      "now as ArrayProperty(StructProperty(B))");
  CHECK_CONTAINS(differences(start, replaced(start, "/Game/S", "/Game/T")), "now /Game/T");
  CHECK_CONTAINS(differences(start, new_save(new_tag("a", type("IntProperty"), number(1)))),
                 "the engine was Unreal 4.27.2, now 5.4.2");
  CHECK_CONTAINS(differences(start, start + 'x'), "the bytes after the last property differ");
}

TEST_CASE("gvas: the encoding of a string is no difference") {
  const save::Document narrow = document(old_save(old_string("s", "\xE9")));
  const save::Document wide =
      document(old_save(old_tag("s", "StrProperty", number(~1U) + number(0xE9))));
  CHECK_FALSE(must(save::diff(narrow, wide)).has_changes());
}

TEST_CASE("gvas: chunks are packed again as the game divided them") {
  const std::string plain = old_save(old_string("s", "A"));
  const std::string longer(100, 'x');
  const std::string tag = number(0x9E2A83C1, 8);
  for (const bool is_one : {true, false}) {
    const std::string packed =
        is_one ? chunk_archive(plain, 100)
               : chunk_archive(plain.substr(0, 100), 100) + chunk_archive(plain.substr(100), 100);
    const std::string edited = after_set(packed, {"s"}, in_quotes(longer));
    CHECK(seen(edited) == R"({"s":)" + in_quotes(longer) + '}');
    CHECK((edited.rfind(tag) == 0) == is_one);
  }
  CHECK_CONTAINS(after_set(chunk_archive(plain, 200), {"s"}, in_quotes(longer)), "outgrow");
}

TEST_CASE("gvas: Oodle is named and refused") {
  CHECK_CONTAINS(refusal(number(9) + number(2) + "PlM1\x8C\x0A"), "Oodle");
  CHECK_CONTAINS(refusal(number(0x222222229E2A83C1, 8) + '\2' + std::string(40, '\1')), "Oodle");
}

TEST_CASE("gvas: a bomb is refused before it is unpacked") {
  CHECK_CONTAINS(refusal(number(~0U) + number(0) + "PlZ1"), "PlZ: larger than the limit");
  CHECK_CONTAINS(refusal(number(9) + number(0x7FFFFFFF) + "PlZ2"), "PlZ: larger than the limit");
  const std::string stream = stored_zlib(std::string(5000, 'x'));
  CHECK_CONTAINS(refusal(number(9) + number(stream.size()) + "PlZ1" + stream), "9 bytes stated");
  // Each archive is within the limit, and its block would be found damaged if it were unpacked.
  const std::string size = number(600'000'000, 8);
  const std::string sizes = number(stream.size(), 8) + size;
  const std::string archive = number(0x9E2A83C1, 8) + size + sizes + sizes + stream;
  CHECK_CONTAINS(refusal(archive + archive), "Unreal's chunks: larger than the limit");
}

TEST_CASE("gvas: a character is escaped wherever it is inside a string") {
  for (std::size_t at = 0; at < 20; ++at) {
    for (const auto& [stored, shown] :
         {std::pair{"\"", "\\\""}, {"\\", "\\\\"}, {"\n", "\\n"}, {"\xE9", "é"}}) {
      CHECK(seen(old_save(old_string("s", std::string(20, 'x').insert(at, stored)))) ==
            R"({"s":")" + std::string(20, 'x').insert(at, shown) + "\"}");
    }
  }
}

TEST_CASE("gvas: tags that differ only after their name or size are told apart") {
  const std::string one = old_tag("a", "IntProperty", number(1));
  CHECK(seen(old_save(one + one + old_tag("a", "IntProperty", number(2), "", 3) +
                      old_tag("a", "IntProperty", "xy") + old_tag("b", "BoolProperty", "", "\1") +
                      old_tag("b", "BoolProperty", "", std::string(1, '\0')))) ==
        R"({"a":1,"a":1,"a[3]":2,"a":"7879","b":true,"b":false})");
  CHECK_CONTAINS(refusal(old_save(one + text("a") + text("IntProperty") + number(9999, 8) + '\0')),
                 "damaged or cut short");
}

TEST_CASE("gvas: huge counts and deep nesting take no memory") {
  const std::string huge = number(0x7FFFFFFF);
  CHECK_CONTAINS(refusal(old_save(old_tag("l", "ArrayProperty", huge, text("IntProperty")))),
                 "a count of 2147483647 is over the limit");
  CHECK_CONTAINS(refusal(old_save(text("s") + text("StrProperty") + huge)),
                 R"(the property "s" of this Unreal save is damaged or cut short)");
  std::string deep;
  for (int level = 0; level < 300; ++level) {
    deep = old_struct("o", "O", ended(deep));
  }
  CHECK_CONTAINS(refusal(old_save(deep)), "nested deeper than the limit");
}

TEST_CASE("gvas: wipe deletes a save in a folder only if it is matched") {
  const Scratch scratch;
  const std::string plain = old_save(old_int("a", 1));
  scratch.write("saves/a.sav", plain);
  scratch.write("saves/b.sav", chunk_archive(plain, 200));
  scratch.savetool("wipe saves --yes");
  CHECK(scratch.files().size() == 2);
  CHECK(scratch.savetool("wipe saves --yes --match 'a*'").exit == 0);
  CHECK_FALSE(scratch.exists("saves/a.sav"));
}

}  // namespace unreal
