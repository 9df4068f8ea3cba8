// The wrappers that a project declares. Python and OpenSSL write what each test expects.
#include "support/steps.hpp"

namespace {

constexpr const char* kCoffer = R"({"hero":"Zoë","gold":5})";
constexpr const char* kRichCoffer = R"({"hero":"Zoë","gold":1000})";

// The game's own code: a Python expression that makes the save from the bytes `b`.
std::string packed_by_game(const Scratch& scratch, const std::string& expression,
                           const std::string& content) {
  scratch.write("content", content);
  scratch.write("game.py", R"(import base64, hashlib, subprocess, sys, zlib
def xor(b): return bytes(c ^ b"sixteen byte key"[i % 16] for i, c in enumerate(b))
def aes(b, *how): return subprocess.check_output(["openssl", "enc", "-K", b"sixteen byte key".hex(), *how], input=b)
def crc(b): return zlib.crc32(b).to_bytes(4, "little")
b = open("content", "rb").read()
sys.stdout.buffer.write()" + expression +
                               ")\n");
  const Run run = scratch.shell("/usr/bin/python3 -IS game.py");
  REQUIRE(run.exit == 0);
  return run.out;
}

void declare(const Scratch& scratch, const std::string& wrappers) {
  scratch.write("key.txt", "sixteen byte key\r\n");
  scratch.write("iv.txt", std::string(32, '7'));
  scratch.write("savetool.json", R"({"root":{"wrappers":[)" + wrappers + "]}}");
}

constexpr const char* kXorAndCrc =
    R"({"type":"crc32","at":"end","of":"content"},{"type":"xor","key":{"file":"key.txt"}})";

}  // namespace

TEST_CASE("an edit in declared wrappers gives the bytes that the game would write") {
  const std::vector<std::pair<std::string, std::string>> games{
      {R"({"type":"header","size":3},{"type":"tail","text":"END"})", "b'm\\0\\1' + b + b'END'"},
      {R"({"type":"header","hex":"ff00"})", "b'\\xff\\0' + b"},
      {R"({"type":"length","size":2,"order":"big"})", "len(b).to_bytes(2, 'big') + b"},
      {R"({"type":"length","size":"varint"},{"type":"md5","at":"end"})",
       "bytes([len(b) + 16]) + b + hashlib.md5(b).digest()"},
      {R"({"type":"header","text":"SV"},{"type":"length","size":4,"of":"content"},{"type":"zlib"})",
       "b'SV' + len(b).to_bytes(4, 'little') + zlib.compress(b)"},
      {R"({"type":"crc32","as":"hex"},{"type":"header","text":"\n"})",
       "b'%08X\\n' % zlib.crc32(b'\\n' + b) + b"},
      {R"({"type":"sha1","as":"hex","at":"end"})", "b + hashlib.sha1(b).hexdigest().encode()"},
      {R"({"type":"sha256","as":"base64"})", "base64.b64encode(hashlib.sha256(b).digest()) + b"},
      {kXorAndCrc, "xor(b) + crc(b)"},
      {R"({"type":"base64url","padding":false},{"type":"xor","key":{"file":"key.txt"}})",
       "base64.urlsafe_b64encode(xor(b)).rstrip(b'=')"},
      {R"({"type":"xor","over":"characters","key":{"file":"key.txt"}})",
       "''.join(chr(ord(c) ^ b'sixteen byte key'[i % 16]) for i, c in "
       "enumerate(b.decode())).encode()"},
      {R"({"type":"base64"},{"type":"aes","mode":"ecb","key":{"file":"key.txt"}})",
       "base64.b64encode(aes(b, '-aes-128-ecb'))"},
      {R"({"type":"aes","key":{"file":"key.txt"}})",
       "b'w' * 16 + aes(b, '-aes-128-cbc', '-iv', '7' * 32)"},
      {R"({"type":"aes","key":{"file":"key.txt"},"iv":{"file":"iv.txt","as":"hex"}})",
       "aes(zlib.compress(b), '-aes-128-cbc', '-iv', '7' * 32)"},
  };
  const Scratch scratch;
  for (const auto& game : games) {
    CAPTURE(game.first);
    declare(scratch, game.first);
    scratch.write("slot", packed_by_game(scratch, game.second, kCoffer));
    const Run run = scratch.savetool("set slot gold 1000 -o -");
    CAPTURE(run.err);
    CHECK(run.out == packed_by_game(scratch, game.second, kRichCoffer));
  }
}

TEST_CASE("a save that its declared checksum does not describe is damaged until it is salvaged") {
  const Scratch scratch;
  declare(scratch, R"({"type":"crc32","at":"end"})");
  scratch.write("slot", replaced(packed_by_game(scratch, "b + crc(b)", kCoffer), ":5", ":1000"));
  const Run found = scratch.savetool("validate slot");
  CHECK(found.exit == 1);
  CHECK_CONTAINS(found.out, "its CRC-32 is stored as");
  CHECK(scratch.savetool("set slot gold 6 -o -").exit == 2);
  CHECK(scratch.savetool("repair slot -o -").out.empty());
  CHECK(scratch.savetool("repair slot --salvage -o -").out ==
        packed_by_game(scratch, "b + crc(b)", kRichCoffer));
}

TEST_CASE("a missing or wrong key and a wrong declaration are named") {
  const Scratch scratch;
  const auto error_with = [&](const std::string& wrappers) {
    declare(scratch, wrappers);
    return scratch.savetool("get slot gold").err;
  };
  scratch.write("slot", packed_by_game(scratch, "xor(b) + crc(b)", kCoffer));
  CHECK_CONTAINS(error_with(R"({"type":"xor","key":{"env":"NO_SUCH_KEY"}})"),
                 "NO_SUCH_KEY, which is missing");
  CHECK_CONTAINS(error_with(R"({"type":"xor","key":{"file":"iv.txt"}})"),
                 "Check the project's wrappers");
  CHECK_CONTAINS(error_with(R"({"type":"xor","key":"secret"})"), "kept outside the project file");
  CHECK_CONTAINS(error_with(R"({"type":"header","text":"SV"})"), R"(it should be "SV")");
  CHECK_CONTAINS(error_with(R"({"type":"header","size":900})"), "it takes 900 bytes");
  CHECK_CONTAINS(error_with(R"({"type":"aes","key":{"file":"key.txt"}})"), "whole blocks");
  CHECK_CONTAINS(error_with(R"({"type":"crc","at":"end"})"), "must be one of header, tail");
  CHECK_CONTAINS(error_with(R"({"type":"md5","order":"big"})"), "unknown key");
}

TEST_CASE("declared wrappers serve a folder and the files of a tree and spare a plain save") {
  const Scratch scratch;
  declare(scratch, kXorAndCrc);
  const std::string wrapped = packed_by_game(scratch, "xor(b) + crc(b)", kCoffer);
  scratch.write("game/one.dat", wrapped);
  scratch.write("old.json", kCoffer);
  const Run same = scratch.savetool("diff old.json game/one.dat");
  CHECK(same.exit == 0);
  CHECK_CONTAINS(scratch.savetool("validate old.json").out, "lacks the wrappers");
  scratch.savetool("wipe game --yes");
  CHECK(scratch.exists("game/one.dat"));

  // A backup from before the game had wrappers must not make a newer save look damaged.
  scratch.savetool("set old.json gold 6 --in-place");
  scratch.write("old.json", wrapped);
  CHECK(scratch.savetool("restore old.json").exit != 0);
  CHECK(scratch.read("old.json") == wrapped);

  scratch.write("savetool.json",
                R"({"packages":{"*.dat":{"wrappers":[)" + std::string(kXorAndCrc) + "]}}}");
  CHECK(scratch.savetool("set tree:game gold 1000 --section one.dat --in-place").exit == 0);
  CHECK(scratch.read("game/one.dat") == packed_by_game(scratch, "xor(b) + crc(b)", kRichCoffer));
}

TEST_CASE("a change in a declared header is a difference") {
  const Scratch scratch;
  declare(scratch, R"({"type":"header","size":2})");
  scratch.write("a", std::string("v1") + kCoffer);
  scratch.write("b", std::string("v2") + kCoffer);
  CHECK(scratch.savetool("diff a b").exit == 1);
}

TEST_CASE("a file that no reader claims is of unknown format and not damaged") {
  using namespace std::string_literals;
  const Scratch scratch;
  const auto verdict = [&](const std::string& bytes) {
    scratch.write("slot.sav", bytes);
    const Run run = scratch.savetool("validate slot.sav --json");
    CHECK(run.exit == 1);
    return run.out;
  };
  for (const auto& [bytes, look] : std::vector<std::pair<std::string, std::string>>{
           {"HERO\3\0\0\0Ann\0\0\0\0\0\7"s, "binary data, and starts with the bytes 4845524f"},
           {"SAVE\1\0\0\0"s + kCoffer, "json data after a header of 8 bytes"},
           {"return {gold = 5}", "a Lua table"},
           {"Day 3, and it rains.", "text that starts with"},
           {"[12:00:01] Loaded\n", "text that starts with"},
           {"7z\xBC\xAF'\x1C", "a 7z archive"},
           {packed_by_game(scratch, "hashlib.shake_128(b).digest(333)", ""),
            "looks encrypted or compressed"}}) {
    const std::string report = verdict(bytes);
    CHECK_CONTAINS(report, "\"unknown-format\"");
    CHECK_CONTAINS(report, look);
  }
  for (const std::string& bytes :
       {"{\"gold\":"s, "{\"g\0\0\0\0"s, "[1,2\0\0"s, "\0\0\0"s, "\x1F\x8B\x08\0"s}) {
    CHECK_CONTAINS(verdict(bytes), "\"damaged\"");
  }
}
