#include "base/simd_scan.hpp"

#ifdef __x86_64__

#include <immintrin.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>

// NOLINTBEGIN(portability-simd-intrinsics)
namespace save {
namespace {

using Mask = std::uint64_t;  // A bit for each byte of a block.
constexpr std::size_t kBlock = 64;

bool has_vectors() {
  static const bool has = [] {
    const char* choice =
        std::getenv("SAVETOOL_VECTORS");  // NOLINT(concurrency-mt-unsafe): we set none
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt") &&
           (choice == nullptr || std::string_view(choice) != "off");
  }();
  return has;
}

// For each choice of eight bytes, the shuffle that gathers the chosen ones at the front.
constexpr std::array<std::uint64_t, 256> kGather = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned chosen = 0; chosen < table.size(); ++chosen) {
    for (unsigned byte = 8; byte-- > 0;) {
      table[chosen] = ((chosen >> byte) & 1U) != 0 ? (table[chosen] << 8U) | byte : table[chosen];
    }
  }
  return table;
}();

#define SAVE_AVX2 [[gnu::target("avx2,popcnt")]]

struct Block {
  SAVE_AVX2 explicit Block(const char* at)
      : low(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(at))),
        high(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(at + kBlock / 2))) {}

  SAVE_AVX2 static Mask top_bits(__m256i first, __m256i second) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(first)) |
           (Mask{static_cast<std::uint32_t>(_mm256_movemask_epi8(second))} << 32U);
  }
  SAVE_AVX2 Mask equal(char c) const {
    const __m256i wanted = _mm256_set1_epi8(c);
    return top_bits(_mm256_cmpeq_epi8(low, wanted), _mm256_cmpeq_epi8(high, wanted));
  }
  // Adding this much sets the top bit of a space and of all above it.
  SAVE_AVX2 Mask controls() const {
    const __m256i lift = _mm256_set1_epi8(0x80 - ' ');
    return ~top_bits(_mm256_adds_epu8(low, lift), _mm256_adds_epu8(high, lift));
  }

  __m256i low;
  __m256i high;
};

// The processor's own prefetching does not keep up with these loops.
SAVE_AVX2 Block block_at(std::string_view text, std::size_t at) {
  constexpr std::size_t kAhead = 2048;
  __builtin_prefetch(text.data() + std::min(at + kAhead, text.size()));
  return Block(text.data() + at);
}

// Writes the block's `kept` bytes, of which the `newlines` are the letter of a \n.
SAVE_AVX2 void gather(const char* block, Mask kept, Mask newlines, char* out) {
  char* next = out;
#pragma GCC unroll 8
  for (unsigned at = 0; at < kBlock; at += 8) {
    const auto chosen = static_cast<std::uint8_t>(kept >> at);
    const __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(block + at));
    _mm_storel_epi64(
        reinterpret_cast<__m128i*>(next),
        _mm_shuffle_epi8(bytes, _mm_cvtsi64_si128(static_cast<long long>(kGather[chosen]))));
    next += std::popcount(chosen);
  }
  for (; newlines != 0; newlines &= newlines - 1) {
    out[std::popcount(kept & (newlines - 1) & ~newlines)] = '\n';
  }
}

template <bool Writes>
SAVE_AVX2 StringRun vector_string_run(std::string_view rest, std::size_t most_text, char* out) {
  constexpr Mask kOddPlaces = 0xAAAAAAAAAAAAAAAA;
  StringRun run;
  // 1 if the run so far ends with the backslash of an escape. It is carried over, so that the next
  // block can be loaded before this one is understood.
  Mask in_escape = 0;
  const auto has_room = [&] {
    return rest.size() - run.size >= kBlock && most_text - run.text_size >= kBlock;
  };
  for (; has_room(); run.size += kBlock) {
    const Block block = block_at(rest, run.size);
    const Mask backslashes = block.equal('\\');
    const Mask quotes = block.equal('"');
    // In a row of backslashes every other one starts an escape. The subtraction borrows along each
    // row, and so flips the pattern of odd places for just those rows that start on an even one.
    const Mask rows = backslashes & ~in_escape;
    const Mask escapers = ((((rows << 1U) | kOddPlaces) - rows) ^ kOddPlaces) & rows;
    const Mask escaped = (escapers << 1U) | in_escape;
    const Mask newlines = escaped & block.equal('n');
    const Mask stops =
        (quotes & ~escaped) | block.controls() | (escaped & ~(quotes | backslashes | newlines));
    const Mask taken = (stops - 1) & ~stops;
    if constexpr (Writes) {
      gather(rest.data() + run.size, taken & ~escapers, taken & newlines, out + run.text_size);
    }
    run.text_size += static_cast<std::size_t>(std::popcount(taken & ~escapers));
    if (stops != 0) {
      run.size += static_cast<std::size_t>(std::popcount(taken));
      in_escape = (escaped & (taken + 1)) != 0 ? 1 : 0;
      break;
    }
    in_escape = escapers >> (kBlock - 1);
  }
  run.size -= in_escape;
  return run;
}

SAVE_AVX2 std::size_t vector_plain_run(std::string_view rest) {
  std::size_t at = 0;
  for (; rest.size() - at >= kBlock; at += kBlock - 1) {
    const Block block = block_at(rest, at);
    if (const Mask others =
            Block::top_bits(block.low, block.high) | (block.equal('\\') & (block.equal('u') >> 1U));
        others != 0) {
      return at + static_cast<std::size_t>(std::countr_zero(others));
    }
  }
  return at;
}

}  // namespace

StringRun string_run(std::string_view rest, std::size_t most_text) {
  return has_vectors() ? vector_string_run<false>(rest, most_text, nullptr) : StringRun();
}

StringRun unescape_run(std::string_view rest, char* out) {
  return has_vectors() ? vector_string_run<true>(rest, std::string_view::npos, out) : StringRun();
}

std::size_t plain_run(std::string_view rest) {
  return has_vectors() ? vector_plain_run(rest) : 0;
}

}  // namespace save
// NOLINTEND(portability-simd-intrinsics)

#else

namespace save {

StringRun string_run(std::string_view /*rest*/, std::size_t /*most_text*/) {
  return {};
}

StringRun unescape_run(std::string_view /*rest*/, char* /*out*/) {
  return {};
}

std::size_t plain_run(std::string_view /*rest*/) {
  return 0;
}

}  // namespace save

#endif
