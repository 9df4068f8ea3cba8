// Saves in encodings and wrappers that other programs made, and must be able to open again.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

struct Wrapping {
  std::string pack;
  std::string unpack;
};

Wrapping through_python(const std::string& pack, const std::string& unpack) {
  const auto filter = [](const std::string& call) {
    return "/usr/bin/python3 -c 'import sys,zlib; sys.stdout.buffer.write(" + call +
           "(sys.stdin.buffer.read()))'";
  };
  return {filter(pack), filter(unpack)};
}

Wrapping through_iconv(const std::string& encoding) {
  return {"iconv -f UTF-8 -t " + encoding, "iconv -t UTF-8 -f " + encoding};
}

// The key for the password "example" and this IV.
Wrapping through_aes() {
  const std::string cipher =
      "openssl enc -aes-128-cbc -K 9ead060d1d9e40419633ee081f86fa45 -iv "
      "000102030405060708090a0b0c0d0e0f";
  return {R"({ printf '\x00\x01\x02\x03\x04\x05\x06\x07\x08\x09\x0a\x0b\x0c\x0d\x0e\x0f'; )" +
              cipher + "; }",
          "tail -c +17 | " + cipher + " -d"};
}

Wrapping operator>>(const Wrapping& inner, const Wrapping& outer) {
  return {inner.pack + " | " + outer.pack, outer.unpack + " | " + inner.unpack};
}

std::vector<Wrapping> all_wrappings() {
  const Wrapping gzip{"gzip -9", "gzip -d"};
  const Wrapping zlib = through_python("zlib.compress", "zlib.decompress");
  const Wrapping base64{"base64", "base64 -d"};
  const Wrapping bom{R"({ printf '\xef\xbb\xbf'; cat; })", "tail -c +4"};
  const Wrapping little = through_iconv("UTF-16LE");
  const Wrapping big = through_iconv("UTF-16BE");
  return {bom,
          little,
          big,
          bom >> little,
          bom >> big,
          {R"(sed 's/$/\r/')", R"(tr -d '\r')"},
          gzip,
          zlib,
          base64,
          {"base64 -w0", "base64 -d"},
          little >> gzip,
          gzip >> base64,
          zlib >> base64 >> little,
          through_aes(),
          gzip >> through_aes(),
          through_aes() >> base64};
}

}  // namespace

TEST_CASE("each format reads alike in each wrapper and a set changes one value alone") {
  const Scratch scratch;
  for (const auto& [name, path] : std::vector<std::pair<std::string, std::string>>{
           {"zoa/after.json", "vitals.health --section com.zoa.player-state"},
           {"cocoflow/v1-after/savegame_slot_0.json", "metadata.added"},
           {"bksavegame/after.xml", "@added"},
           {"xml/colony.xml", "player.money"},
           {"es3/SaveFile.es3", "cash.value"}}) {
    const std::string text = fixture(name);
    scratch.write("clean", text.substr(text.find_first_of("<{")));
    REQUIRE(
        scratch.shell("tr -d '\\r' <clean >plain; savetool set plain " + path + " 7 -o - >edited")
            .exit == 0);
    for (const Wrapping& wrapping : all_wrappings()) {
      CAPTURE(name);
      CAPTURE(wrapping.pack);
      const Run run =
          scratch.shell("set -eo pipefail; export SAVETOOL_PASSWORD=example; cat plain | " +
                        wrapping.pack + " >save; savetool diff plain save; savetool set save " +
                        path + " 7 -o - | " + wrapping.unpack + " | cmp - edited");
      CAPTURE(run.err);
      CHECK(run.exit == 0);
    }
  }
}

TEST_CASE("a wrapped save that needs no change keeps its bytes and an edited one its header") {
  const Scratch scratch("zoa");
  REQUIRE(scratch
              .shell("gzip -k after.json; savetool migrate after.json.gz -o new; savetool migrate "
                     "new -o again")
              .exit == 0);
  CHECK(scratch.read("new") == scratch.read("again"));
  CHECK(scratch.read("new").substr(0, 21) == scratch.read("after.json.gz").substr(0, 21));
  CHECK_CONTAINS(scratch.savetool("inspect new").out, "zoa v2 in gzip");
}

TEST_CASE("a missing password and a wrong one and damage inside each get their own message") {
  const Scratch scratch;
  scratch.write("right", "example\r\n");
  REQUIRE(scratch
              .shell(R"(printf '{"n":{"__type":"int","value":7}}' | )" + through_aes().pack +
                     " >a.es3; printf '{\"n\":oops, \"and\":\"more\"}' | " + through_aes().pack +
                     " >bad.es3; head -c 48 a.es3 >cut.es3")
              .exit == 0);
  CHECK(scratch.shell("tail -c 16 a.es3 | od -An -tx1 | tr -d ' '").out ==
        "7f651d9190ad289825b95df52081059c\n");
  CHECK(scratch.savetool("get a.es3 n.value --password-file right").out == "7\n");
  CHECK_CONTAINS(scratch.savetool("get a.es3 n").err, "may be encrypted");
  const Run wrong = scratch.shell("SAVETOOL_PASSWORD=hunter2 savetool validate a.es3");
  CHECK(wrong.exit == 2);
  CHECK(wrong.err.find("hunter2") == std::string::npos);
  CHECK_CONTAINS(wrong.err, "the password does not open it");
  CHECK_CONTAINS(scratch.savetool("get bad.es3 n --password-file right").err,
                 "inside its AES: line 1, column 6, in n: expected a value");
  CHECK_CONTAINS(scratch.savetool("get cut.es3 n --password-file right").err,
                 "the password is right");
}

TEST_CASE("a password does not open bytes that decrypt to a bracket by chance") {
  using namespace std::string_literals;
  const Scratch scratch;
  const std::string zlib =
      "\x78\x9c\xab\x56\x2a\x49\xad\x28\x51\xb2\x52\x8a\xca\x3f\xbc\x5a\x49\x47\xa9\x38\xb3\x2a"
      "\x55\xc9\xca\xd0\xd2\xb0\x16\x00\x7a\xfa\x08\xb7"s;
  scratch.write("password", "example");
  scratch.write("sound.bin", zlib);
  scratch.write("cut.bin", zlib.substr(0, 32));
  CHECK(scratch.savetool("get sound.bin size --password-file password").out == "191\n");
  CHECK_CONTAINS(scratch.savetool("get cut.bin size --password-file password").err,
                 "the zlib stream does not end");
}

TEST_CASE("a damaged wrapper is repaired or salvaged in the same wrapper") {
  const Scratch scratch;
  REQUIRE(scratch
              .shell("{ echo '{\"l\":['; seq -s, 30000; echo ']}'; } | gzip >whole; { cat whole; "
                     "echo old; } >tail; head -c 9000 whole >cut")
              .exit == 0);
  CHECK_CONTAINS(scratch.savetool("inspect tail").err, "followed by 4 stray bytes");
  CHECK(
      scratch.shell("savetool repair tail --in-place && gzip -t <tail && savetool diff tail whole")
          .exit == 0);
  CHECK(scratch.savetool("repair cut --in-place").exit == 1);
  CHECK_CONTAINS(scratch.savetool("repair cut --in-place --salvage").out, "gone");
  CHECK(
      scratch
          .shell(
              "gzip -t <cut && savetool get cut 'l[999]' && savetool restore cut -q && wc -c <cut")
          .out == "1000\n9000\n");
}

TEST_CASE("a damaged save points to the sound backups beside it") {
  const Scratch scratch;
  scratch.write("slot.json", R"({"hp":)");
  scratch.write("slot-Backup.json", "{}");
  scratch.write("slot.json_old", "{");
  const std::string said = scratch.savetool("inspect slot.json").err;
  CHECK_CONTAINS(said, "slot-Backup.json beside it is intact");
  CHECK(said.find("_old") == std::string::npos);
}

TEST_CASE("locale and time zone and odd folders and a Windows project file change no result") {
  const Scratch scratch("zoa");
  const std::string work =
      "savetool migrate after.json -q -o -; savetool diff before.json after.json --all --tolerance "
      "1.5E-9; "
      "savetool inspect after.json --sizes; savetool validate .";
  const std::string clean = scratch.shell(work).out;
  REQUIRE(scratch
              .shell(R"(d='Spiel stände İ & (100%)'; mkdir "$d" locales; cp *.json "$d"
      for l in de_DE tr_TR; do localedef -i $l -f UTF-8 locales/$l.UTF-8 || exit; done
      { printf '\xef\xbb\xbf// Grüße\n'; cat savetool.json; } | sed 's/$/\r/' | iconv -t UTF-16LE -f UTF-8 >"$d/savetool.json")")
              .exit == 0);
  for (const std::string locale : {"de_DE", "tr_TR"}) {
    const std::string setup =
        "export LOCPATH=$PWD/locales LC_ALL=" + locale + ".UTF-8 TZ=NPT-5:45; cd Spiel*; ";
    CHECK(scratch.shell(setup + "locale decimal_point").out == ",\n");
    CHECK(scratch.shell(setup + work).out == clean);
  }
}

TEST_CASE("bombs are refused under a cap on memory") {
  const Scratch scratch;
  scratch.write("brackets", std::string(100'000, '['));
  std::string xml;
  for (int i = 0; i < 1'000'000; ++i) {
    xml += "<a>";
  }
  scratch.write("xml", xml);
  scratch.write("frame", save::wyrd::write_checkpoint({}) + "\xFF\xFF\xFF\x7F" + "body");
  REQUIRE(
      scratch
          .shell(
              "head -c 10M /dev/zero | gzip >piece; for i in {1..1000}; do cat piece; done >gzip")
          .exit == 0);
  // A sanitizer reserves terabytes of addresses, and has its own cap.
  const std::string cap =
      SANITIZED ? "export ASAN_OPTIONS=hard_rss_limit_mb=2000; " : "ulimit -v 2000000; ";
  for (const auto& [name, message] : std::map<std::string, std::string>{
           {"gzip", "unpacked from gzip: larger than the limit of 1073741824 bytes"},
           {"brackets", "limit of 1000"},
           {"xml", "limit of 1000"},
           {"frame", "no complete record"}}) {
    const Run run = scratch.shell(cap + "savetool inspect " + name);
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, message);
  }
}

TEST_CASE("zeros after a wrapped save or after a cut in it never become data") {
  const Scratch scratch;
  std::string list = "0";
  for (int i = 1; i < 60; ++i) {
    list += ',' + std::to_string(i * 7919 % 1000);
  }
  const std::string text = R"({"l":[)" + list + "]}";
  scratch.write("plain", text);
  const save::ReadOptions options{.password = "example"};
  for (const std::string& pack : {std::string("gzip"), std::string("base64 -w0"),
                                  through_aes().pack, through_iconv("UTF-16LE").pack}) {
    CAPTURE(pack);
    const std::string whole = scratch.shell("cat plain | " + pack).out;
    const std::string zeros(33, '\0');
    CHECK(must(must(save::repair(whole + zeros, options)).document.get({""})).at(0).json == text);
    std::size_t salvaged = 0;
    for (std::size_t size = 1; size < whole.size(); ++size) {
      if (const auto rest = save::repair(whole.substr(0, size) + zeros, options, true)) {
        const std::string kept = must(rest->document.get({"l"})).at(0).json;
        CHECK(('[' + list + ',').starts_with(kept.substr(0, kept.size() - 1) + ','));
        ++salvaged;
      }
    }
    CHECK(salvaged > 50);
  }
}

TEST_CASE("another document after a compressed one is kept unless a salvage is asked for") {
  const Scratch scratch;
  for (const std::string more : {"head -c 4 /dev/zero; echo [2] | gzip", "echo [2]",
                                 R"(printf '\x78\x9c\x8b\x36\x8a\x05\x00\x01\xd5\x00\xeb')"}) {
    INFO(more);
    scratch.shell("(echo [1] | gzip; " + more + ") >a.gz");
    const Run refused = scratch.savetool("repair a.gz --in-place");
    CHECK(refused.exit == 1);
    CHECK_CONTAINS(refused.err, "may be another document");
    CHECK_CONTAINS(scratch.savetool("repair a.gz --salvage --in-place").out, "kept the first");
    CHECK(scratch.shell("zcat a.gz").out == "[1]\n");
  }
}

TEST_CASE("base64 around UTF-16 is found wherever a character of two units lies") {
  const Scratch scratch;
  for (std::size_t before = 0; before < 12; ++before) {
    INFO(before);
    scratch.write("a.txt", "\xEF\xBB\xBF[\"" + std::string(before, 'x') + "😀\",7]");
    CHECK(scratch.shell("iconv -f UTF-8 -t UTF-16LE a.txt | base64 | savetool get - /1").out ==
          "7\n");
  }
}
