// What is particular to Zstandard, with the zstd program as the oracle. The contract for formats
// has the laws that all wrappers share.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

// Several blocks, so that a cut leaves some whole.
constexpr const char* kLongList = R"({ echo '{"n":1,"l":['; seq -s, 90000; echo ']}'; })";

std::string skippable_frame(const std::string& data, char first = '\x53') {
  return std::string{first, '\x2A', '\x4D', '\x18', static_cast<char>(data.size()), 0, 0, 0} + data;
}

std::string zstd_of(const std::string& text, const std::string& flags = "") {
  const Scratch scratch;
  scratch.write("text", text);
  return scratch.shell("zstd -c " + flags + " text").out;
}

}  // namespace

TEST_CASE("zstd: a rewrite has a checksum and a content size only if the save had them") {
  for (const std::string flags :
       {"", "--no-check", "--no-content-size", "--no-check --no-content-size"}) {
    CAPTURE(flags);
    const std::string edited = after_set(zstd_of(R"({"n":1})", flags), {"n"}, "22");
    constexpr std::size_t kDescriptor = 4;
    CHECK(edited[kDescriptor] == zstd_of(R"({"n":22})", flags)[kDescriptor]);
    CHECK(must(document(edited).get({"n"})).at(0).json == "22");
  }
}

TEST_CASE("zstd: frames in a row are one save and skippable frames are kept and compared") {
  const Scratch scratch;
  const std::string frames = zstd_of(R"({"n":)") + zstd_of("1}");
  scratch.write("a", skippable_frame("slot 1") + frames + skippable_frame("end"));
  scratch.write("b", skippable_frame("slot 2") + frames + skippable_frame("end"));
  CHECK(scratch.shell("savetool set a n 7 -q -o edited && zstd -dc edited").out == R"({"n":7})");
  CHECK(scratch.read("edited").starts_with(skippable_frame("slot 1")));
  CHECK(scratch.read("edited").ends_with(skippable_frame("end")));
  CHECK(scratch.savetool("diff a b").exit == 1);
  CHECK_CONTAINS(error_of(save::Document::parse(frames + skippable_frame("end").substr(0, 9))),
                 "cut short");
  CHECK_CONTAINS(error_of(save::Document::parse(frames + "\x28\xB5")), "cut short");
}

TEST_CASE("zstd: skippable frames that describe the other frames never go stale") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell(std::string(kLongList) +
                     " >plain; pzstd -q plain -o a; savetool set a n 7654321 -o b")
              .exit == 0);
  CHECK(scratch.shell("pzstd -dc b | savetool get - n").out == "7654321\n");
  CHECK(scratch.shell("savetool set b n 1 -o - | savetool diff a -").exit == 0);
  const std::string seekable = zstd_of("[1]") + skippable_frame("table\xB1\xEA\x92\x8F", '\x5E');
  CHECK_CONTAINS(after_set(seekable, {"[0]"}, "2"), "seek table");
}

TEST_CASE("zstd: a tail is repaired and a cut is salvaged and neither is read") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell(std::string(kLongList) + R"( | zstd >whole; { cat whole; echo old; } >tail
      { cat whole; head -c 9 /dev/zero; cat whole; } >two; head -c -3000 whole >cut
      { cat cut; head -c 4096 /dev/zero; } >zeros)")
              .exit == 0);
  CHECK_CONTAINS(scratch.savetool("inspect tail").err, "followed by 4 stray bytes");
  CHECK(scratch.shell("savetool repair tail --in-place && zstd -t tail && savetool diff tail whole")
            .exit == 0);
  CHECK_CONTAINS(scratch.savetool("repair two --in-place").err, "may be another document");
  for (const std::string name : {"cut", "zeros"}) {
    CAPTURE(name);
    CHECK_CONTAINS(scratch.savetool("inspect " + name).err, "the zstd stream does not end");
    CHECK(scratch.savetool("repair " + name + " --in-place").exit == 1);
    CHECK(scratch.savetool("repair " + name + " --in-place --salvage").exit == 0);
    const std::string kept = scratch.shell("zstd -dc " + name).out;
    CHECK(kept.size() > 100'000);
    CHECK(scratch.shell(kLongList).out.starts_with(kept.substr(0, kept.size() - 2) + ','));
  }
}

TEST_CASE("zstd: a wrong checksum and a dictionary and a bomb each get their own message") {
  std::string flipped = zstd_of("[1]");
  flipped.back() ^= 1;
  CHECK_CONTAINS(error_of(save::Document::parse(flipped)), "checksum");
  // The descriptor announces a dictionary id of one byte, which comes before the content's size.
  std::string with_dictionary = zstd_of("[1]").insert(5, "\7");
  with_dictionary[4] |= 1;
  CHECK_CONTAINS(error_of(save::Document::parse(with_dictionary)), "with a dictionary");

  const Scratch scratch;
  REQUIRE(scratch.shell("head -c 10M /dev/zero | zstd >piece; cat $(yes piece | head -1000) >bomb")
              .exit == 0);
  const Run run =
      scratch.shell(std::string(SANITIZED ? "" : "ulimit -v 1000000; ") + "savetool inspect bomb");
  CHECK(run.exit == 2);
  CHECK_CONTAINS(run.err, "unpacked from zstd: larger than the limit of 1073741824 bytes");
  CHECK(scratch.shell("echo [1] | zstd --long=30 | savetool get - /0").out == "1\n");
  CHECK(save::Document::parse(zstd_of("[1234]"), {.max_size = 6}));
  CHECK_FALSE(save::Document::parse(zstd_of("[1234]"), {.max_size = 5}));
}

TEST_CASE("zstd: commands on a folder read such a save but change it only when it is selected") {
  const Scratch scratch("zoa");
  REQUIRE(
      scratch
          .shell("mkdir saves; for f in a.sav b.json.zst; do zstd -q after.json -o saves/$f; done")
          .exit == 0);
  const auto before = scratch.files();
  CHECK(scratch.shell("savetool validate saves --json | wc -l").out == "2\n");
  scratch.shell("savetool wipe saves --yes; savetool migrate saves --in-place");
  CHECK(scratch.files() == before);
  CHECK(scratch.savetool("wipe saves --yes --match '*'").exit == 0);
  CHECK_FALSE(scratch.exists("saves/a.sav"));
  CHECK_FALSE(scratch.exists("saves/b.json.zst"));
}
