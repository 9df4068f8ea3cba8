// The limit on size holds for the deflate streams that have no magic number.
#include <string>

#include "support/steps.hpp"

TEST_CASE("raw deflate and zlib as text are unpacked up to the limit and no further") {
  using namespace std::string_literals;
  // A list of 200 bytes, in which "1" is repeated by reference.
  const std::string raw = "\x8B\x56\x32\x1C\x06\x40\x29\x16\x00"s;
  const std::string as_text =
      "\x78\xC2\x9C\xC2\x8B\x56\x32\x1C\x06\x40\x29\x16\x00\x1E\x22\x26\xC2\x81"s;
  for (const std::string& packed : {raw, as_text}) {
    CHECK(save::Document::parse(save::Bytes(packed), {.max_size = 200}));
    CHECK_CONTAINS(error_of(save::Document::parse(save::Bytes(packed), {.max_size = 199})),
                   "larger than the limit of 199 bytes");
  }
}
