#include "base/hash.hpp"

#include <fmt/compile.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace save {

std::uint64_t hash_bytes(std::string_view bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

std::string digest(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format(FMT_COMPILE("{:016x}{:016x}"), hash.high64, hash.low64);
}

std::string digest(const Bundle& bundle) {
  if (bundle.parts.size() == 1 && bundle.find(Bundle::kMain) != nullptr) {
    return digest(bundle.data().view());
  }
  std::string lines;
  for (const auto& [part, bytes] : bundle.parts) {
    lines += digest(bytes.view()) + ' ' + part + '\n';
  }
  return digest(std::string_view(lines));
}

}  // namespace save
