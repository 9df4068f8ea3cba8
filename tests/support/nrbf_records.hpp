// Spells the records of a BinaryFormatter stream, as [MS-NRBF] defines them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace records {

inline std::string byte(int value) {
  return {static_cast<char>(value)};
}

inline std::string i32(std::int64_t value) {
  std::string bytes;
  for (unsigned shift = 0; shift < 32; shift += 8) {
    bytes += static_cast<char>(static_cast<std::uint64_t>(value) >> shift);
  }
  return bytes;
}

inline std::string text(const std::string& value) {
  std::string length;
  std::size_t size = value.size();
  for (; size >= 0x80; size >>= 7U) {
    length += static_cast<char>(size | 0x80U);
  }
  return length + static_cast<char>(size) + value;
}

/// The root has the id 1.
inline std::string stream(const std::string& body) {
  return byte(0) + i32(1) + i32(-1) + i32(1) + i32(0) + body + byte(11);
}
inline std::string string(int id, const std::string& value) {
  return byte(6) + i32(id) + text(value);
}
inline std::string reference(int id) {
  return byte(9) + i32(id);
}
/// The items follow.
inline std::string objects(int id, std::int64_t length) {
  return byte(16) + i32(id) + i32(length);
}
inline std::string ints(int id, const std::vector<int>& items) {
  std::string bytes = byte(15) + i32(id) + i32(static_cast<std::int64_t>(items.size())) + byte(8);
  for (const int item : items) {
    bytes += i32(item);
  }
  return bytes;
}

struct Field {
  std::string name;
  int primitive;  ///< 8 for an int, and 0 for a value that is a record.
  std::string value;
};

/// An object of a class of the system's library.
inline std::string object(int id, const std::string& name, const std::vector<Field>& fields) {
  std::string names;
  std::string kinds;
  std::string codes;
  std::string values;
  for (const Field& field : fields) {
    names += text(field.name);
    kinds += byte(field.primitive == 0 ? 2 : 0);
    codes += field.primitive == 0 ? "" : byte(field.primitive);
    values += field.value;
  }
  return byte(4) + i32(id) + text(name) + i32(static_cast<std::int64_t>(fields.size())) + names +
         kinds + codes + values;
}

}  // namespace records
