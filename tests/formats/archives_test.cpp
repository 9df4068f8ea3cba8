// Zips as other programs write them, and those that must be refused.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

// Runs Python with a function that writes a zip from (name, content) pairs.
void write_with_python(const Scratch& scratch, const std::string& code) {
  scratch.write("make.py", R"(
import gzip, io, struct, warnings, zipfile, zlib
warnings.simplefilter("ignore")
def write(name, entries, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(name, "w", method) as archive:
        for path, content in entries:
            archive.writestr(path, content)
def patch(name, old, new):
    data = open(name, "rb").read()
    assert old in data
    open(name, "wb").write(data.replace(old, new))
FILES = [("Game.json", '{"day":1}'), ("Players/0/Wallet.json", '{"gold":50}'), ("shot.png", b"\x89PNG\0")]
)" + code);
  const Run run = scratch.shell("/usr/bin/python3 -IS make.py");
  REQUIRE_MESSAGE(run.exit == 0, run.err);
}

save::Result<save::Document> zip_in(const Scratch& scratch, const std::string& name) {
  return save::Document::parse(scratch.read(name), {.name = name});
}

std::string file_ids(const save::Document& saved) {
  std::string ids;
  for (const save::Section& section : saved.sections()) {
    ids += section.id + ';';
  }
  return ids;
}

}  // namespace

TEST_CASE("zips of every make are the same save, and other programs read our edits") {
  const Scratch scratch;
  scratch.write("Slot/Game.json", R"({"day":1})");
  scratch.write("Slot/Players/0/Wallet.json", R"({"gold":50})");
  scratch.write("Slot/shot.png", std::string("\x89PNG\0", 5));
  REQUIRE(
      scratch
          .shell("zip -qr top.zip Slot && zip -qr0 stored.zip Slot && zip -qr -fz wide.zip Slot "
                 "&& zip -qr - Slot | cat >piped.zip && cd Slot && zip -qrD ../inside.zip .")
          .exit == 0);
  write_with_python(scratch, R"(
write("python.zip", FILES)
write("dotted.zip", [("./", "")] + [("./" + path, content) for path, content in FILES])
write("windows.zip", [("Slot\\" + path.replace("/", "\\"), content) for path, content in FILES])
write("mac.zip", [("Slot/" + path, content) for path, content in FILES] +
      [("__MACOSX/", ""), ("__MACOSX/Slot/._Game.json", b"\0\5\x16\7")])
class Pipe(io.FileIO):
    def seek(self, *_): raise OSError
with zipfile.ZipFile(Pipe("wide-piped.zip", "w"), "w", zipfile.ZIP_DEFLATED) as archive:
    for path, content in FILES:
        with archive.open(path, "w", force_zip64=True) as entry:
            entry.write(content.encode() if isinstance(content, str) else content)
zipfile.ZIP64_LIMIT = zipfile.ZIP_FILECOUNT_LIMIT = 1
write("all-wide.zip", FILES)
)");
  const save::Document tree =
      must(must(must(save::Store::open("tree:" + scratch.path("Slot"))).slot()).load());
  const save::Address day{"day", "Game.json"};
  const std::string longer = "\"a value that is longer, and so moves the other entries\"";
  for (const std::string name : {"top", "stored", "wide", "piped", "inside", "python", "dotted",
                                 "windows", "mac", "wide-piped", "all-wide"}) {
    CAPTURE(name);
    const save::Document saved = must(zip_in(scratch, name + ".zip"));
    CHECK(saved.format() == "zip");
    CHECK(file_ids(saved) == "Game.json;Players/0/Wallet.json;shot.png;");
    const save::SaveDiffReport report = must(save::diff(tree, saved));
    CHECK_FALSE(report.has_changes());
    CHECK(report.findings.empty());
    const save::Document edited = must(saved.set(day, longer)).document;
    scratch.write("edited.zip", text_of(edited));
    CHECK(scratch.shell("unzip -tq edited.zip").exit == 0);
    CHECK(scratch.shell("unzip -p edited.zip '*Game.json' -x '__MACOSX/*'").out ==
          "{\"day\":" + longer + '}');
    CHECK(must(edited.set(day, "1")).document.bytes() == saved.bytes());
  }
}

TEST_CASE("a zip's names are read in each encoding") {
  const Scratch scratch;
  write_with_python(scratch, R"(
write("flagged.zip", [("Bär.json", "1")])
for name, stored in [("unflagged", "Bär".encode()), ("dos", b"B\x84r")]:
    write(name + ".zip", [("x" * len(stored) + ".json", "1")])
    patch(name + ".zip", b"x" * len(stored) + b".", stored + b".")
info = zipfile.ZipInfo("B_r.json")
info.extra = struct.pack("<HHBI", 0x7075, 14, 1, zlib.crc32(b"B_r.json")) + "Bär.json".encode()
write("extra.zip", [(info, "1")])
)");
  for (const std::string name : {"flagged", "unflagged", "dos", "extra"}) {
    CHECK(file_ids(must(zip_in(scratch, name + ".zip"))) == "Bär.json;");
  }
}

TEST_CASE("each file of a zip is read and written in its own format and wrappers") {
  const Scratch scratch;
  write_with_python(scratch, R"(
write("a.zip", [("a.sav", gzip.compress(b'{"n":1}')), ("b.xml", "<s><n>1</n></s>"),
                ("c.json", '{"n":1}'.encode("utf-16")), ("d.bin", b"\x82\xa1n\x01\xa1m\x02")])
)");
  const save::Document saved = must(zip_in(scratch, "a.zip"));
  save::Document edited = saved;
  for (const save::Section& file : saved.sections()) {
    edited = must(edited.set({"n", file.id}, "7")).document;
  }
  CHECK(must(save::diff(saved, edited)).count(save::SaveDiffOperation::Modified) == 4);
  scratch.write("b.zip", text_of(edited));
  CHECK(scratch
            .shell("unzip -q b.zip && gunzip <a.sav && cat b.xml && iconv -f utf-16 c.json && "
                   "cat d.bin")
            .out == "{\"n\":7}<s><n>7</n></s>{\"n\":7}\x82\xA1n\x07\xA1m\x02");
}

TEST_CASE("two zips differ in whatever a file or the zip itself holds") {
  const Scratch scratch;
  write_with_python(scratch, R"(
assert zlib.crc32(b"plumless") == zlib.crc32(b"buckeroo")
PAIRS = [([("a", "plumless")], [("a", "buckeroo")]),
         ([("a.json", '["plumless"]')], [("a.json", '["buckeroo"]')]),
         ([("a.png", b"\x89\0")], [("a.png", b"\x89\1")]),
         ([("a.json", "[1]")], [("a.json", "[1")]),
         ([("a.xml", "<a>1</a>")], [("a.xml", "<b>1</b>")]),
         ([("a", "1")], [("A", "1")]),
         ([("a", "1")], [("a", "1"), ("b", "")]),
         ([("a", "1")], [("a", "1"), ("b/", "")]),
         ([("a", "1")], [("a", "1")])]
for number, (first, second) in enumerate(PAIRS):
    write(f"{number}a.zip", first)
    write(f"{number}b.zip", second)
with zipfile.ZipFile("8b.zip", "a") as archive:
    archive.comment = b"day 2"
)");
  for (int number = 0; number < 9; ++number) {
    CAPTURE(number);
    const save::Document a = must(zip_in(scratch, std::to_string(number) + "a.zip"));
    const save::Document b = must(zip_in(scratch, std::to_string(number) + "b.zip"));
    CHECK(must(save::diff(a, b, {}, {.ignore_noise = true})).has_changes());
    CHECK(must(save::diff(b, a, {}, {.ignore_noise = true})).has_changes());
  }
}

TEST_CASE("only a file that should parse is damaged, and a diff does not parse equal files") {
  const Scratch scratch;
  write_with_python(scratch, R"(
write("inner.zip", FILES)
OTHERS = [("game.log", "[12:00] started"), ("empty", ""), ("old.zip", open("inner.zip", "rb").read())]
write("sound.zip", FILES + OTHERS)
write("cut.zip", FILES + [("cut.json", '{"a":'), ("cut.sav", '{"a":')])
write("binary.zip", FILES + [("cut.sav", b"GVAS\2\0\0\0")])
write("deep.zip", FILES + [("deep.json", "[" * 2000 + "]" * 2000)])
)");
  const save::Document sound = must(zip_in(scratch, "sound.zip"));
  CHECK(codes_of(sound).empty());
  CHECK_CONTAINS(error_of(sound.get({"a", "shot.png"})), "compared byte for byte");
  const save::Document cut = must(zip_in(scratch, "cut.zip"));
  CHECK(codes_of(cut) == "error damaged-payload;error damaged-payload;");
  CHECK_CONTAINS(error_of(save::repair(cut.bundle())), "section cut.json");
  CHECK(codes_of(must(zip_in(scratch, "binary.zip"))) == "error damaged-payload;");
  const save::Document deep = must(zip_in(scratch, "deep.zip"));
  CHECK(error_of(save::validate(deep, {})).starts_with("limit"));
  CHECK(save::diff(deep, must(deep.set({"day", "Game.json"}, "2")).document));
}

TEST_CASE("a zip that no folder could hold, or that we cannot open, is refused with the cause") {
  const Scratch scratch;
  write_with_python(scratch, R"(
for name, path in [("up", "a/../../b"), ("up-windows", "a\\..\\..\\b"), ("rooted", "/b"),
                   ("drive", "C:\\b"), ("twice", "./Game.json"), ("both", "Game.json/a")]:
    write(name + ".zip", FILES + [("Game.json.1", ""), (path, "1")])
write("bzip2.zip", FILES, zipfile.ZIP_BZIP2)
write("flipped.zip", FILES, zipfile.ZIP_STORED)
patch("flipped.zip", b":50", b":51")
with zipfile.ZipFile("shared.zip", "w") as archive:
    archive.writestr("a", "1")
    archive.filelist.append(archive.filelist[0])
)");
  REQUIRE(
      scratch
          .shell("ln -s make.py link && zip -qy link.zip link && zip -qP word locked.zip make.py"
                 " && head -c -9 bzip2.zip >cut.zip")
          .exit == 0);
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{"up", "\"a/../../b\" leads out"},
                                          {"up-windows", "leads out"},
                                          {"rooted", "leads out"},
                                          {"drive", "leads out"},
                                          {"twice", "two entries are called \"Game.json\""},
                                          {"both", "two entries are called \"Game.json\""},
                                          {"bzip2", "method 12"},
                                          {"flipped", "\"Players/0/Wallet.json\" is damaged"},
                                          {"shared", "shares its bytes"},
                                          {"link", "\"link\" is a link"},
                                          {"locked", "is encrypted"},
                                          {"cut", "cut short"}}) {
    CAPTURE(name);
    const Run run = scratch.savetool("convert-backend " + name + ".zip tree:out/slot --unchecked");
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, cause);
    CHECK_FALSE(scratch.exists("out"));
  }
}

TEST_CASE("the limits of a zip are on the number of its files and on their unpacked sum") {
  const Scratch scratch;
  write_with_python(scratch, R"(
write("large.zip", [(name, " " * 6000) for name in "ab"])
write("nested.zip", [(name, gzip.compress(b"[1]" + b" " * 6000)) for name in "ab"])
write("one.zip", [("a", "")])
data = open("one.zip", "rb").read()
start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
listing = data[start:end] * 100_001
open("many.zip", "wb").write(data[:start] + listing + b"PK\5\6" + struct.pack(
    "<4H2IH", 0, 0, 100_001 % 65536, 100_001 % 65536, len(listing), start, 0))
)");
  for (const std::string name : {"large.zip", "nested.zip"}) {
    CHECK(scratch.savetool("validate " + name + " --max-size 13000").exit == 0);
    const Run run = scratch.savetool("validate " + name + " --max-size 11000");
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, "unpacked");
  }
  CHECK_CONTAINS(error_of(zip_in(scratch, "many.zip")), "limit of 100,000 files");
}
