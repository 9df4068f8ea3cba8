// Generates random stand-ins. Each has the same byte length as its original and the same
// punctuation in the same places, so substituting it never changes a length field or an escape.
#pragma once

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "save/redact.hpp"

namespace save::redaction {

/// Whether `text` is a number as JSON writes it.
bool is_number(std::string_view text);

class StandIns {
 public:
  /// A random text of the form of `original`. Both are in lower case.
  std::string draw(PrivateKind kind, std::string_view original);

 private:
  std::uint64_t between(std::uint64_t least, std::uint64_t most);
  std::string integer(std::string_view original);
  std::string fraction(std::string_view original);
  std::string ipv4(std::string_view original);
  std::string date(std::string_view original);
  std::string characters(std::string_view original, bool is_hex);

  // std::random_device takes microseconds for each number, so it only provides the seed. A stand-in
  // depends only on the form of its original, so a predictable one reveals nothing.
  std::mt19937_64 entropy_{std::uint64_t{std::random_device()()} << 32U | std::random_device()()};
};

}  // namespace save::redaction
