// Bytes as Godot's store_var writes them, and its samples for the contract.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/format_samples.hpp"

namespace godot {

inline std::string words(const std::vector<std::uint32_t>& numbers) {
  std::string bytes;
  for (const std::uint32_t number : numbers) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
      bytes += static_cast<char>(number >> shift);
    }
  }
  return bytes;
}
inline std::string stored(const std::string& bytes) {
  return words({static_cast<std::uint32_t>(bytes.size())}) + bytes;
}
inline std::string text(const std::string& bytes) {
  return words({4}) + stored(bytes) + std::string((0 - bytes.size()) % 4, '\0');
}

// The second has no padding, and marks the byte of each count whose top bit the engine ignores.
inline std::vector<FormatSample> samples() {
  const std::string four =
      stored(words({27, 2}) + text("spot") + words({5, 0x3FC00000, 0x40000000, 2, 7}) +
             words({0x1001C, 2, 1, 2, 9}));
  std::string marks(four.size(), ' ');
  marks[11] = marks[55] = 'c';
  return {{.format = "godot",
           .bytes = stored(words({18, 5}) + text("v") + words({2, 1}) + text("n") + words({2, 1}) +
                           text("s") + text("ab") + text("o") + words({18, 1}) + text("k") +
                           words({2, 2}) + text("l") + words({19, 3, 2, 3, 2, 4, 2, 5})),
           .steps = StepArea{"v"},
           .overhead = 6,
           .is_for_edits_only = true},
          {.format = "godot", .bytes = four, .overhead = 4, .marks = marks}};
}

inline std::string python(const std::string& code) {
  return "/usr/bin/python3 -ISc 'import sys,zlib,struct,hashlib,subprocess\n"
         "b=sys.stdin.buffer.read();md5=lambda b:hashlib.md5(b).digest()\n" +
         code + "\nsys.stdout.buffer.write(o)'";
}

inline WrapperSample compression_sample() {
  return {"Godot compression", python(R"(z=zlib.compress(b)
o=b"GCPF"+struct.pack("<4I",1,1<<20,len(b),len(z))+z+b"GCPF")"),
          python("o=zlib.decompress(b[20:-4])")};
}

// In the form of Godot 4.
inline WrapperSample encryption_sample() {
  const std::string aes = R"(aes=lambda way,iv,b:subprocess.check_output(["openssl","enc",way,
"-aes-256-cfb","-K",md5(b"example").hex().encode().hex(),"-iv",iv.hex()],input=b)
)";
  return {"Godot encryption", python(aes + R"(iv=bytes(range(16))
o=b"GDEC"+md5(b)+struct.pack("<Q",len(b))+iv+aes("-e",iv,b+bytes(-len(b)%16)))"),
          python(aes + R"(o=aes("-d",b[28:44],b[44:])[:struct.unpack("<Q",b[20:28])[0]]
assert md5(o)==b[4:20])")};
}

}  // namespace godot
