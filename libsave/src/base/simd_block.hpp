// 64 bytes in the processor's vector registers, for simd_scan.cpp alone: AVX2 on x86-64, and NEON
// on arm64. Elsewhere SAVE_VECTORS stays undefined.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__GNUC__) && defined(__x86_64__)
#include <immintrin.h>
#define SAVE_VECTORS [[gnu::target("avx2,popcnt")]]
#elif defined(__GNUC__) && defined(__AARCH64EL__)
#include <arm_neon.h>
#define SAVE_VECTORS
#endif

// NOLINTBEGIN(portability-simd-intrinsics)
namespace save::simd {

using Mask = std::uint64_t;  ///< A bit for each byte of a block, the first byte's lowest.
inline constexpr std::size_t kBlock = 64;

#if defined(SAVE_VECTORS) && defined(__x86_64__)

inline bool is_supported() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
}

class Block {
 public:
  SAVE_VECTORS explicit Block(const char* at)
      : low_(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(at))),
        high_(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(at + kBlock / 2))) {}

  SAVE_VECTORS Mask equal(char c) const {
    const __m256i wanted = _mm256_set1_epi8(c);
    return top_bits(_mm256_cmpeq_epi8(low_, wanted), _mm256_cmpeq_epi8(high_, wanted));
  }
  /// Marks the bytes below `limit`, which is at most 0x80. A saturating add of 0x80 - limit sets
  /// the top bit of exactly the other bytes.
  SAVE_VECTORS Mask below(unsigned char limit) const {
    const __m256i lift = _mm256_set1_epi8(static_cast<char>(0x80 - limit));
    return ~top_bits(_mm256_adds_epu8(low_, lift), _mm256_adds_epu8(high_, lift));
  }

 private:
  SAVE_VECTORS static Mask top_bits(__m256i first, __m256i second) {
    return static_cast<std::uint32_t>(_mm256_movemask_epi8(first)) |
           (Mask{static_cast<std::uint32_t>(_mm256_movemask_epi8(second))} << 32U);
  }

  __m256i low_;
  __m256i high_;
};

/// Writes eight bytes: out[i] is from[n], where n is byte i of `places`.
SAVE_VECTORS inline void shuffle(const char* from, std::uint64_t places, char* out) {
  _mm_storel_epi64(reinterpret_cast<__m128i*>(out),
                   _mm_shuffle_epi8(_mm_loadl_epi64(reinterpret_cast<const __m128i*>(from)),
                                    _mm_cvtsi64_si128(static_cast<long long>(places))));
}

#elif defined(SAVE_VECTORS)

inline bool is_supported() {
  return true;
}

class Block {
 public:
  explicit Block(const char* at) : bytes_(vld1q_u8_x4(reinterpret_cast<const std::uint8_t*>(at))) {}

  Mask equal(char c) const {
    const uint8x16_t wanted = vdupq_n_u8(static_cast<std::uint8_t>(c));
    return bits_of([&](uint8x16_t part) { return vceqq_u8(part, wanted); });
  }
  Mask below(unsigned char limit) const {
    return bits_of([&](uint8x16_t part) { return vcltq_u8(part, vdupq_n_u8(limit)); });
  }

 private:
  // Each byte keeps one bit of its own, and three rounds of adding neighbours pack them.
  template <class Test>
  Mask bits_of(Test test) const {
    const uint8x16_t weights = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    const auto part = [&](int i) { return vandq_u8(test(bytes_.val[i]), weights); };
    const uint8x16_t sums = vpaddq_u8(vpaddq_u8(part(0), part(1)), vpaddq_u8(part(2), part(3)));
    return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
  }

  uint8x16x4_t bytes_;
};

inline void shuffle(const char* from, std::uint64_t places, char* out) {
  vst1_u8(reinterpret_cast<std::uint8_t*>(out),
          vtbl1_u8(vld1_u8(reinterpret_cast<const std::uint8_t*>(from)), vcreate_u8(places)));
}

#endif

}  // namespace save::simd
// NOLINTEND(portability-simd-intrinsics)
