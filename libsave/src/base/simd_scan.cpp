#include "base/simd_scan.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "base/simd_block.hpp"

#ifdef SAVE_VECTORS

namespace save {
namespace {

using simd::Block;
using simd::kBlock;
using simd::Mask;

bool has_vectors() {
  static const bool has = [] {
    const char* choice =
        std::getenv("SAVETOOL_VECTORS");  // NOLINT(concurrency-mt-unsafe): we set none
    return simd::is_supported() && (choice == nullptr || std::string_view(choice) != "off");
  }();
  return has;
}

// For each 8-bit mask, the shuffle that moves the selected bytes of eight to the front.
constexpr std::array<std::uint64_t, 256> kGather = [] {
  std::array<std::uint64_t, 256> table{};
  for (unsigned chosen = 0; chosen < table.size(); ++chosen) {
    for (unsigned byte = 8; byte-- > 0;) {
      table[chosen] = ((chosen >> byte) & 1U) != 0 ? (table[chosen] << 8U) | byte : table[chosen];
    }
  }
  return table;
}();

// The processor's own prefetching does not keep up with these loops.
SAVE_VECTORS Block block_at(std::string_view text, std::size_t at) {
  constexpr std::size_t kAhead = 2048;
  __builtin_prefetch(text.data() + std::min(at + kAhead, text.size()));
  return Block(text.data() + at);
}

// Writes the bytes of the block that `kept` marks. Those that `newlines` marks are the n of a \n
// escape, and are written as line feeds.
SAVE_VECTORS void gather(const char* block, Mask kept, Mask newlines, char* out) {
  char* next = out;
#pragma GCC unroll 8
  for (unsigned at = 0; at < kBlock; at += 8) {
    const auto chosen = static_cast<std::uint8_t>(kept >> at);
    simd::shuffle(block + at, kGather[chosen], next);
    next += std::popcount(chosen);
  }
  for (; newlines != 0; newlines &= newlines - 1) {
    out[std::popcount(kept & (newlines - 1) & ~newlines)] = '\n';
  }
}

// The bits below the lowest that is set.
Mask before_first(Mask stops) {
  return (stops - 1) & ~stops;
}

template <bool Writes>
SAVE_VECTORS StringRun vector_string_run(std::string_view rest, std::size_t most_text, char* out) {
  constexpr Mask kOddPlaces = 0xAAAAAAAAAAAAAAAA;
  StringRun run;
  // 1 if the run so far ends with the backslash of an escape. It is carried over, so that the next
  // block can be loaded before this one has been analysed.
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
        (quotes & ~escaped) | block.below(' ') | (escaped & ~(quotes | backslashes | newlines));
    const Mask taken = before_first(stops);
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

SAVE_VECTORS std::size_t vector_plain_run(std::string_view rest) {
  std::size_t at = 0;
  for (; rest.size() - at >= kBlock; at += kBlock - 1) {
    const Block block = block_at(rest, at);
    if (const Mask others = ~block.below(0x80) | (block.equal('\\') & (block.equal('u') >> 1U));
        others != 0) {
      return at + static_cast<std::size_t>(std::countr_zero(others));
    }
  }
  return at;
}

// Each block starts just after a comma, and counts up to its last comma.
SAVE_VECTORS IntegerRun vector_integer_run(std::string_view rest) {
  IntegerRun run;
  while (rest.size() - run.size >= kBlock) {
    const Block block = block_at(rest, run.size);
    const Mask digits = block.below('9' + 1) & ~block.below('0');
    const Mask commas = block.equal(',');
    const Mask signs = block.equal('-');
    const Mask spaces = block.equal(' ') & (commas << 1U | 1U);
    const Mask after_digit = digits << 1U;
    const Mask leading_zeros = block.equal('0') & ~after_digit & (digits >> 1U);
    const Mask ends =
        commas & before_first(~(digits | commas | signs | spaces) | leading_zeros |
                              (commas & ~after_digit) | (signs & (after_digit | signs << 1U)));
    if (ends == 0) {
      break;
    }
    run.size += kBlock - static_cast<std::size_t>(std::countl_zero(ends));
    run.count += static_cast<std::size_t>(std::popcount(ends));
  }
  return run;
}

SAVE_VECTORS std::size_t vector_text_run(std::string_view rest, std::string_view stops) {
  std::size_t at = 0;
  for (; rest.size() - at >= kBlock; at += kBlock) {
    const Block block = block_at(rest, at);
    Mask others = block.below(' ') | ~block.below(0x80);
    for (const char stop : stops) {
      others |= block.equal(stop);
    }
    if (others != 0) {
      return at + static_cast<std::size_t>(std::countr_zero(others));
    }
  }
  return at;
}

SAVE_VECTORS std::size_t vector_run_without(std::string_view rest, std::string_view wanted) {
  const std::size_t last = wanted.size() - 1;
  std::size_t at = 0;
  for (; rest.size() - at >= kBlock + last; at += kBlock) {
    Mask starts = block_at(rest, at).equal(wanted.front()) &
                  Block(rest.data() + at + last / 2).equal(wanted[last / 2]) &
                  Block(rest.data() + at + last).equal(wanted.back());
    for (; starts != 0; starts &= starts - 1) {
      const std::size_t start = at + static_cast<std::size_t>(std::countr_zero(starts));
      if (rest.substr(start).starts_with(wanted)) {
        return start;
      }
    }
  }
  return at;
}

}  // namespace

std::size_t run_without(std::string_view rest, std::string_view wanted) {
  return has_vectors() && !wanted.empty() ? vector_run_without(rest, wanted) : 0;
}

IntegerRun integer_run(std::string_view rest) {
  return has_vectors() ? vector_integer_run(rest) : IntegerRun();
}

std::size_t text_run(std::string_view rest, std::string_view stops) {
  return has_vectors() ? vector_text_run(rest, stops) : 0;
}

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

#else

namespace save {

std::size_t run_without(std::string_view /*rest*/, std::string_view /*wanted*/) {
  return 0;
}

IntegerRun integer_run(std::string_view /*rest*/) {
  return {};
}

std::size_t text_run(std::string_view /*rest*/, std::string_view /*stops*/) {
  return 0;
}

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
