#include "support/unreal.hpp"

namespace unreal {
namespace {

std::string engine_header(const std::string& versions, std::uint64_t major, std::uint64_t minor) {
  return "GVAS" + versions + number(major, 2) + number(minor, 2) + number(2, 2) + number(7) +
         text("Main") + number(3) + number(1) + std::string(16, 'g') + number(9) + text("/Game/S");
}

// `code` turns the bytes `b` into `o`.
std::string python_filter(const std::string& code) {
  return "/usr/bin/python3 -ISc 'import sys,zlib,struct\nb=sys.stdin.buffer.read()\n" + code +
         "\nsys.stdout.buffer.write(o)'";
}

}  // namespace

std::string number(std::uint64_t value, std::size_t size) {
  std::string bytes;
  for (; size > 0; --size, value >>= 8U) {
    bytes += static_cast<char>(value);
  }
  return bytes;
}

std::string text(const std::string& characters) {
  return number(characters.size() + 1) + characters + '\0';
}

std::string ended(const std::string& properties) {
  return properties + text("None");
}

std::string old_tag(const std::string& name, const std::string& type, const std::string& value,
                    const std::string& details, std::uint32_t index) {
  return text(name) + text(type) + number(value.size()) + number(index) + details + '\0' + value;
}

std::string old_int(const std::string& name, std::uint32_t value) {
  return old_tag(name, "IntProperty", number(value));
}

std::string old_struct(const std::string& name, const std::string& type, const std::string& value) {
  return old_tag(name, "StructProperty", value, text(type) + std::string(16, '\0'));
}

std::string old_structs(const std::string& name, const std::string& type, std::size_t count,
                        const std::string& items) {
  return old_tag(name, "ArrayProperty", number(count) + old_struct(name, type, items),
                 text("StructProperty"));
}

std::string old_save(const std::string& properties) {
  return engine_header(number(2) + number(522), 4, 27) + ended(properties) + number(0);
}

std::string type(const std::string& name, const std::vector<std::string>& parts) {
  std::string bytes = text(name) + number(parts.size());
  for (const std::string& part : parts) {
    bytes += part;
  }
  return bytes;
}

std::string new_tag(const std::string& name, const std::string& type_tree, const std::string& value,
                    std::uint8_t flags) {
  return text(name) + type_tree + number(value.size()) + number(flags, 1) + value;
}

std::string new_save(const std::string& properties, const std::string& own_header) {
  const std::string body = '\0' + ended(properties) + number(0);
  return engine_header(number(3) + number(522) + number(1012), 5, 4) +
         (own_header.empty() ? "" : own_header + number(body.size())) + body;
}

std::vector<FormatSample> samples() {
  // A new struct needs a stated type.
  const StepArea area{.version_path = "v", .can_nest = false};
  const std::string list = number(3) + number(3) + number(4) + number(5);
  const std::string integer = type("IntProperty");
  const std::string old_map = old_tag(
      "m", "MapProperty", number(0) + number(1) + std::string(16, 'k') + ended(old_int("a", 1)),
      text("StructProperty") + text("StructProperty"));
  return {
      {.format = "gvas",
       .bytes =
           old_save(old_int("v", 1) + old_int("n", 1) + old_tag("s", "StrProperty", text("ab")) +
                    old_struct("o", "O", ended(old_int("k", 2))) +
                    old_tag("l", "ArrayProperty", list, text("IntProperty"))),
       .steps = area,
       .overhead = 2},
      {.format = "gvas",
       .bytes = new_save(new_tag("v", integer, number(1)) + new_tag("n", integer, number(1)) +
                             new_tag("s", type("StrProperty"), text("ab")) +
                             new_tag("o", type("StructProperty", {type("O", {type("/G")})}),
                                     ended(new_tag("k", integer, number(2)))) +
                             new_tag("l", type("ArrayProperty", {integer}), list) +
                             new_tag("b", type("BoolProperty"), "", 16),
                         number(1)),
       .steps = area,
       .overhead = 3},
      {.format = "gvas",
       .bytes = old_save(old_tag("b", "BoolProperty", "", "\1") + old_map +
                         old_structs("l", "T", 1, ended(old_tag("s", "NameProperty", text("x")))) +
                         old_struct("p", "IntPoint", number(1) + number(2)) +
                         old_tag("r", "OddProperty", "xy")),
       .overhead = 4},
  };
}

WrapperSample palworld_sample() {
  return {"PlZ",
          python_filter(
              R"(z=zlib.compress(b);o=struct.pack("<II",len(b),len(z))+b"PlZ2"+zlib.compress(z))"),
          python_filter(R"(z=zlib.decompress(b[12:]);o=zlib.decompress(z)
assert b[:12]==struct.pack("<II",len(o),len(z))+b"PlZ2")")};
}

WrapperSample chunks_sample() {
  return {"Unreal chunks", python_filter(R"(z=zlib.compress(b)
o=struct.pack("<6Q",0x9E2A83C1,1<<17,*[len(z),len(b)]*2)+z)"),
          python_filter(R"(o=zlib.decompress(b[48:])
assert b[16:48]==struct.pack("<4Q",*[len(b)-48,len(o)]*2))")};
}

}  // namespace unreal
