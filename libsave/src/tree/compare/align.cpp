#include "tree/compare/align.hpp"

#include <algorithm>
#include <numeric>

#include "tree/compare/subsequence.hpp"

namespace save {
namespace {

using Features = std::vector<std::uint64_t>;

// A stretch of both lists in which no item has an equal partner.
struct Gap {
  std::size_t a_begin;
  std::size_t a_size;
  std::size_t b_begin;
  std::size_t b_size;
};

std::vector<Gap> gaps_of(const Pairing& pairing, std::size_t a_size) {
  std::vector<Gap> gaps;
  std::size_t a_begin = 0;
  std::size_t b_begin = 0;
  for (std::size_t j = 0; j <= pairing.size(); ++j) {
    const std::size_t i = j < pairing.size() ? pairing[j] : a_size;
    if (i == kUnpaired) {
      continue;
    }
    if (i > a_begin || j > b_begin) {
      gaps.push_back({a_begin, i - a_begin, b_begin, j - b_begin});
    }
    a_begin = i + 1;
    b_begin = j + 1;
  }
  return gaps;
}

// At least 1, so that a changed item is preferred to a removal and an addition.
std::size_t likeness(const Features& a, const Features& b) {
  std::size_t shared = 1;
  for (auto x = a.begin(), y = b.begin(); x != a.end() && y != b.end();) {
    const std::uint64_t first = *x;
    const std::uint64_t second = *y;
    shared += first == second ? 1 : 0;
    x += first <= second ? 1 : 0;
    y += second <= first ? 1 : 0;
  }
  return shared;
}

// Gives every item of the shorter list a partner in the longer, in order, with the greatest total
// likeness. Returns for each item how many items of the longer list were skipped before it.
std::vector<std::size_t> best_shifts(std::span<const Value> shorter, std::span<const Value> longer,
                                     Fingerprints& fingerprints) {
  constexpr std::size_t kCellsPerItem = 32;
  const std::size_t width = longer.size() - shorter.size() + 1;
  std::vector<std::size_t> shifts(shorter.size());
  if (width == 1 || shorter.empty() || shorter.size() * width > kCellsPerItem * longer.size()) {
    return shifts;
  }
  std::vector<Features> theirs(longer.size());
  std::ranges::transform(longer, theirs.begin(), [&](Value v) { return fingerprints.features(v); });
  // best[(i + 1) * width + s]: the best total for items up to i, with none shifted by more than s.
  std::vector<std::size_t> best((shorter.size() + 1) * width);
  for (std::size_t i = 0; i < shorter.size(); ++i) {
    const Features mine = fingerprints.features(shorter[i]);
    for (std::size_t s = 0, cell = (i + 1) * width; s < width; ++s, ++cell) {
      best[cell] =
          std::max(best[cell - width] + likeness(mine, theirs[i + s]), s > 0 ? best[cell - 1] : 0);
    }
  }
  std::size_t s = width - 1;
  for (std::size_t i = shorter.size(); i > 0; --i) {
    while (s > 0 && best[i * width + s] == best[i * width + s - 1]) {
      --s;
    }
    shifts[i - 1] = s;
  }
  return shifts;
}

std::vector<std::uint64_t> hashes_of(std::span<const Value> items, Fingerprints& fingerprints) {
  std::vector<std::uint64_t> hashes(items.size());
  std::ranges::transform(items, hashes.begin(), [&](Value item) { return fingerprints.of(item); });
  return hashes;
}

// `shifts_in` chooses the partners within a gap, as best_shifts() does.
template <class AreContainers, class ShiftsIn>
Pairing align_hashes(std::span<const std::uint64_t> hashes_a,
                     std::span<const std::uint64_t> hashes_b, const AreContainers& are_containers,
                     const ShiftsIn& shifts_in) {
  Pairing pairing = common_subsequence(hashes_a, hashes_b);
  const std::vector<Gap> gaps = gaps_of(pairing, hashes_a.size());

  // In a grid or a row of slots, an item is identified by its position. So compare by position
  // whenever that gives fewer changes than alignment does.
  if (hashes_a.size() == hashes_b.size()) {
    std::size_t aligned = 0;
    for (const Gap& gap : gaps) {
      aligned += std::max(gap.a_size, gap.b_size);
    }
    std::size_t in_place = 0;
    bool containers = false;
    for (std::size_t i = 0; i < hashes_a.size(); ++i) {
      if (hashes_a[i] != hashes_b[i]) {
        ++in_place;
        containers = containers || are_containers(i);
      }
    }
    // On a tie, two unrelated objects would differ in many members where alignment needs one line.
    if (in_place < aligned || (in_place == aligned && !containers)) {
      std::iota(pairing.begin(), pairing.end(), 0);
      return pairing;
    }
  }

  for (const Gap& gap : gaps) {
    const bool grew = gap.a_size < gap.b_size;
    const std::vector<std::size_t> shifts = shifts_in(gap);
    for (std::size_t i = 0; i < shifts.size(); ++i) {
      pairing[gap.b_begin + i + (grew ? shifts[i] : 0)] = gap.a_begin + i + (grew ? 0 : shifts[i]);
    }
  }
  return pairing;
}

}  // namespace

Pairing align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints) {
  return align_hashes(
      hashes_of(a, fingerprints), hashes_of(b, fingerprints),
      [&](std::size_t i) { return a[i].is_container() && b[i].is_container(); },
      [&](const Gap& gap) {
        const auto from_a = a.subspan(gap.a_begin, gap.a_size);
        const auto from_b = b.subspan(gap.b_begin, gap.b_size);
        return gap.a_size < gap.b_size ? best_shifts(from_a, from_b, fingerprints)
                                       : best_shifts(from_b, from_a, fingerprints);
      });
}

Pairing align_numbers(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
  // No two different numbers are more alike than any others.
  return align_hashes(
      a, b, [](std::size_t /*i*/) { return false; },
      [](const Gap& gap) { return std::vector<std::size_t>(std::min(gap.a_size, gap.b_size)); });
}

}  // namespace save
