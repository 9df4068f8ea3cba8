// Wyrd.Ecs worlds as documents: layouts, edits, ladders by hash, and matching entities.
#include <algorithm>
#include <random>

#include "support/saves.hpp"

namespace {

using namespace save::wyrd;
using namespace std::string_literals;

save::Project layouts() {
  return project(fixture("wyrd/savetool.json"));
}

save::Document world(const std::string& bytes, const save::Project& rules = {}) {
  return must(save::Document::parse(bytes, {.project = rules}));
}

std::string one_record(const std::string& payload, std::optional<std::uint32_t> hash = {}) {
  return write_checkpoint({1, {{.entity = {0, 1}, .type = "T", .hash = hash, .payload = payload}}});
}

save::Address in_record(const std::string& path) {
  return {path, EntityId{0, 1}.text() + "/T"};
}

save::Project with_layout(const std::string& layout) {
  return project(R"({"packages":{"T":{"layout":)" + layout + "}}}");
}

std::string decoded(const std::string& payload, const std::string& layout) {
  const auto values = world(one_record(payload), with_layout(layout)).get(in_record(""));
  return values ? values->at(0).json : error_of(values);
}

Record component(std::uint64_t entity, std::string_view type, std::string_view payload) {
  return {.entity = {0, entity}, .type = type, .payload = payload};
}

save::SaveDiffReport compared(const std::vector<Record>& a, const std::vector<Record>& b,
                              const save::DiffOptions& options = {}) {
  return must(
      save::diff(world(write_checkpoint({1, a})), world(write_checkpoint({1, b})), {}, options));
}

}  // namespace

TEST_CASE("the binary flavour decodes to what the JSON flavour says") {
  const auto report = must(save::diff(world(fixture("wyrd/binary/before-save.bin"), layouts()),
                                      world(fixture("wyrd/json/before-save.json"), layouts()), {},
                                      {.ignore_noise = true}));
  CHECK_FALSE(report.has_changes());
  CHECK(report.count(save::SaveDiffOperation::Unchanged) == 16);
}

TEST_CASE("a layout hides no byte") {
  const std::string flags = R"({"a":"bool","t":"u16"})";
  CHECK(decoded("\1\0\2\1"s, flags) == R"({"a":true,"t":258})");
  CHECK(decoded("\7\xAA\2\1"s, flags) == R"({"a":7,"t":258,"$padding":"aa"})");
  CHECK(decoded("\1\2\1"s, R"({"a":"bool","t":"u16@1","$size":3})") == R"({"a":true,"t":258})");
  CHECK(
      decoded("\xFF\0\0\xC0\xFF\1\0\xC0\x7F"s, R"({"i":"i8","x":"f32@1","y":"f32@5","$size":9})") ==
      R"({"i":-1,"x":NaN,"y":"NaN:7fc00001"})");
  CHECK(decoded("\1\0\0\0\xEB\0\xFF\xFF\xFF\xFF\1\0\0\0\5\0\6\0"s,
                R"({"s":"string","n":"string","l":[{"a":"u8","b":"i16"}]})") ==
        R"({"s":"ë","n":null,"l":[{"a":5,"b":6}]})");
  CHECK_CONTAINS(decoded("\1\0\2\1\0"s, flags), "leaves 1 over");
  CHECK_CONTAINS(decoded("\xFF\xFF\xFF\x7F", R"({"l":"u8[]"})"), "needs more");
  CHECK_CONTAINS(error_of(save::Project::parse(R"({"packages":{"T":{"layout":{"x":"float"}}}})")),
                 "unknown type \"float\"");
}

TEST_CASE("a payload with no layout or a wrong one is compared as bytes") {
  CHECK(changes_in(must(save::diff(world(one_record("\1")), world(one_record("\2"))))) == "~bytes");
  const save::Project wrong = with_layout(R"({"x":"i32"})");
  const auto report =
      must(save::diff(world(one_record("\1"), wrong), world(one_record("\2"), wrong), wrong));
  CHECK(report.has_changes());
  CHECK(report.findings.at(0).code == "damaged-payload");
  CHECK(codes_of(world(one_record("\1"), wrong), wrong) == "error damaged-payload;");
}

TEST_CASE("set changes one field of a binary payload and keeps the other bytes") {
  const save::Project rules =
      with_layout(R"({"wide":"string","n":"u8","text":"string","p":{"a":"u8","b":"u16"}})");
  const save::Document saved = world(one_record("\1\0\0\0A\0"
                                                "\5"
                                                "\0\0\0\0"
                                                "\1\xAA\2\0"s),
                                     rules);
  CHECK(text_of(must(saved.set(in_record("n"), "6")).document) == one_record("\1\0\0\0A\0"
                                                                             "\6"
                                                                             "\0\0\0\0"
                                                                             "\1\xAA\2\0"s));
  CHECK(text_of(must(saved.set(in_record("text"), "\"ë😀\"")).document) ==
        one_record("\1\0\0\0A\0"
                   "\5"
                   "\xF9\xFF\xFF\xFF\3\0\0\0ë😀"
                   "\1\xAA\2\0"s));
  for (const std::string value : {"256", "-1", "1.5", "\"6\"", "null"}) {
    CHECK_CONTAINS(error_of(saved.set(in_record("n"), value)), "its type in the layout is u8");
  }
  CHECK_CONTAINS(error_of(saved.set(in_record("m"), "1")), "no place for the field m");
  CHECK_CONTAINS(error_of(saved.set({"tick"}, "9")), "only its records");
  CHECK(text_of(must(world(one_record("\1")).set(in_record("bytes"), "\"0203\"")).document) ==
        one_record("\2\3"));
  CHECK(text_of(
            must(world(one_record(R"({"a":"\u00EB","n":1})")).set(in_record("n"), "2")).document) ==
        one_record(R"({"a":"\u00EB","n":2})"));
}

TEST_CASE("a ladder goes from hash to hash in any direction and changes the layout") {
  const std::string ladder = R"({"packages":{"T":{"version":"0x10","steps":[
      {"from":"0xF0","to":"0x20","ops":[{"op":"rename","path":"hp","to":"health"}]},
      {"from":"0x20","to":"0x10","ops":[{"op":"add","path":"max","value":9}]},
      {"from":"0x1","to":"0x2","ops":[]},{"from":"0x2","to":"0x1","ops":[]}],
      "layouts":{"0xF0":{"hp":"u8"},"0x10":{"max":"u8","health":"i16"}}}}})";
  const auto migrated = [](const std::string& bytes, const std::string& text) {
    const auto report = must(save::migrate(world(bytes, project(text)), project(text)));
    return report.document ? text_of(*report.document) : report.sections.at(0).detail;
  };
  CHECK(migrated(one_record("\5", 0xF0), ladder) == one_record("\x09\0\5\0"s, 0x10));
  CHECK(migrated(one_record(R"({"hp":5.0})", 0xF0), ladder) ==
        one_record(R"({"health":5.0,"max":9})", 0x10));
  CHECK(migrated(one_record("\5"), ladder) == one_record("\5"));
  CHECK_CONTAINS(migrated(one_record("\5", 0x77), ladder), "no step from version 0x00000077");
  CHECK_CONTAINS(migrated(one_record("\5", 1), ladder), "circle");
  CHECK_CONTAINS(migrated(one_record("\5", 0xF0), replaced(ladder, R"(,"health":"i16")", "")),
                 "would be lost");
}

TEST_CASE("a world that was loaded and saved again is the same") {
  const auto report = must(save::diff(world(fixture("wyrd/binary/before-save.bin")),
                                      world(fixture("wyrd/binary/before-reloaded-save.bin"))));
  CHECK_FALSE(report.has_changes());
  CHECK(report.findings.at(0).code == "entities-matched");
}

TEST_CASE("random worlds full of twins equal their reloads and differ after any edit") {
  std::mt19937_64 random(7);  // NOLINT(cert-msc32-c,cert-msc51-cpp): seeded on purpose
  for (int round = 0; round < 200; ++round) {
    CAPTURE(round);
    std::vector<Record> records;
    for (std::uint64_t entity = 1; entity <= 40; ++entity) {
      records.push_back(component(entity, "T", random() % 4 == 0 ? "a" : "b"));
      if (entity > 1 && random() % 3 != 0) {
        records.push_back(
            {RecordKind::Relation, {0, entity}, {0, 1 + random() % (entity - 1)}, "Owes"});
      }
    }
    std::vector<Record> reloaded = records;
    std::ranges::shuffle(reloaded, random);
    for (Record& record : reloaded) {
      record.entity = {1, record.entity.low * 37 % 41};
      record.target = record.kind == RecordKind::Relation ? EntityId{1, record.target.low * 37 % 41}
                                                          : EntityId{};
    }
    CHECK_FALSE(compared(records, reloaded).has_changes());
    reloaded[random() % reloaded.size()].payload = "c";
    CHECK(compared(records, reloaded).has_changes());
  }
}

TEST_CASE("entities of two runs are matched by the component that the user names") {
  const std::vector<Record> a{component(1, "Name", "ann"), component(1, "Hp", "1"),
                              component(1, "Xp", "1"),     component(2, "Name", "bob"),
                              component(2, "Hp", "2"),     component(2, "Xp", "2")};
  const std::vector<Record> b{component(3, "Name", "ann"), component(3, "Hp", "2"),
                              component(3, "Xp", "2"),     component(4, "Name", "bob"),
                              component(4, "Hp", "1"),     component(4, "Xp", "1")};
  CHECK(compared(a, b).entries_for_package("Name").at(0)->operation ==
        save::SaveDiffOperation::Modified);
  const auto report = compared(a, b, {.entity_key = "Name"});
  CHECK(report.entries_for_package("Name").at(0)->operation == save::SaveDiffOperation::Unchanged);
  CHECK(report.entries_for_package("Hp").at(0)->old_section == EntityId{0, 1}.text() + "/Hp");
  CHECK_CONTAINS(report.findings.at(0).message, "by Name (2)");
  CHECK_CONTAINS(error_of(save::diff(world(write_checkpoint({1, a})),
                                     world(write_checkpoint({1, b})), {}, {.entity_key = "Nmae"})),
                 "did you mean");
}

TEST_CASE("a hash or a tick or a kind that differs is a difference") {
  CHECK(must(save::diff(world(one_record("a")), world(one_record("a", 0)))).has_changes());
  CHECK(changes_in(must(save::diff(world(write_checkpoint({1})), world(write_checkpoint({2}))))) ==
        "~tick(timestamp)");
  for (const std::string_view payload : {"", "{}"}) {
    CHECK(
        compared({component(1, "T", payload)}, {{RecordKind::Tag, {0, 1}, {}, "T"}}).has_changes());
  }
}

TEST_CASE("a float field never rounds what it is given") {
  const save::Document saved = world(one_record("\0\0\0\0"s), with_layout(R"({"v":"f32"})"));
  CHECK_CONTAINS(error_of(saved.set(in_record("v"), "16777217")), "the nearest f32 is 16777216.0");
  for (const std::string tenth : {"0.1", "0.10000000149011612"}) {
    CHECK(text_of(must(saved.set(in_record("v"), tenth)).document) ==
          one_record("\xCD\xCC\xCC\x3D"));
  }
}

TEST_CASE("a string whose stated length is wrong is a damaged payload") {
  const save::Project rules = with_layout(R"({"s":"string"})");
  const save::Document sound = world(one_record("\xFD\xFF\xFF\xFF\x02\0\0\0hi"s), rules);
  const save::Document wrong = world(one_record("\xFD\xFF\xFF\xFF\x03\0\0\0hi"s), rules);
  CHECK(must(sound.get(in_record("s"))).at(0).raw == "hi");
  CHECK_CONTAINS(error_of(wrong.get(in_record("s"))), "the length that its header gives");
  CHECK(must(save::diff(sound, wrong)).has_changes());
}

TEST_CASE("unchanged records that are only counted still give their entities' names") {
  for (const std::uint64_t later : {0U, 100U}) {
    const auto records = [](std::uint64_t first, std::string_view health) {
      std::vector<Record> all;
      for (const char* name : {R"({"n":"Ash"})", R"({"n":"Elm"})", R"({"n":"Oak"})"}) {
        all.push_back(component(++first, "Game.Name", name));
        all.push_back(component(first, "Health", R"({"hp":1})"));
      }
      all.back().payload = health;
      return all;
    };
    const auto a = records(0, R"({"hp":1})");
    const auto b = records(later, R"({"hp":2})");
    for (const char* key : {"", "Game.Name"}) {
      const auto whole = compared(a, b, {.entity_key = key});
      const auto brief = compared(a, b, {.entity_key = key, .lists_unchanged_records = false});
      CHECK(whole.unlisted_count == 0);
      CHECK(brief.unlisted_count == 3);
      CHECK(brief.count(save::SaveDiffOperation::Unchanged) == 5);
      CHECK(changes_in(brief) == changes_in(whole));
      CHECK(brief.entries_by_operation(save::SaveDiffOperation::Modified).at(0)->entity_label ==
            "Oak");
      CHECK_FALSE(
          compared(a, a, {.entity_key = key, .lists_unchanged_records = false}).has_changes());
    }
  }
}

TEST_CASE("a tag and a component of one type on one entity are a repeated section") {
  const save::Document both = world(write_checkpoint(
      {1, {component(1, "T", "{}"), {.kind = RecordKind::Tag, .entity = {0, 1}, .type = "T"}}}));
  CHECK_CONTAINS(codes_of(both), "duplicate-section");
  CHECK_CONTAINS(error_of(save::diff(both, both, {}, {.lists_unchanged_records = false})),
                 "two sections have the id");
}
