#include "tree/compare/align.hpp"

#include <algorithm>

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
      // At least 1, so that a changed item is preferred to a removal and an addition.
      const std::size_t likeness = 1 + Fingerprints::count_shared(mine, theirs[i + s]);
      best[cell] = std::max(best[cell - width] + likeness, s > 0 ? best[cell - 1] : 0);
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

// In a grid or a row of slots, an item is identified by its position. So compare by position
// whenever that gives fewer changes than alignment does.
template <class AreContainers>
bool is_better_in_place(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                        const Alignment& alignment, const AreContainers& are_containers,
                        const std::function<bool()>& has_empty_slots) {
  if (a.size() != b.size()) {
    return false;
  }
  std::size_t aligned = 0;
  for (const Gap& gap : gaps_of(alignment.pairing, a.size())) {
    aligned += std::max(gap.a_size, gap.b_size);
  }
  for (std::size_t j = 0; j < b.size(); ++j) {
    aligned += alignment.pairing[j] != kUnpaired && a[alignment.pairing[j]] != b[j] ? 1U : 0U;
  }
  std::size_t in_place = 0;
  bool containers = false;
  for (std::size_t i = 0; i < a.size(); ++i) {
    if (a[i] != b[i]) {
      ++in_place;
      containers = containers || are_containers(i);
    }
  }
  // A tie goes to alignment if containers differ, because two unrelated objects would differ in
  // many members where alignment needs one line. Position gets a margin in two cases: among
  // thousands of edits some shifts match by chance, and empty slots are all equal, so they seem to
  // shift whenever one is filled.
  return in_place < aligned || (in_place == aligned && !containers) ||
         (alignment.has_many_edits && in_place < 2 * aligned) ||
         (in_place <= 4 * aligned && has_empty_slots && has_empty_slots());
}

void pair_gap(const Gap& gap, std::span<const std::size_t> shifts, Pairing& pairing) {
  const bool grew = gap.a_size < gap.b_size;
  for (std::size_t i = 0; i < shifts.size(); ++i) {
    pairing[gap.b_begin + i + (grew ? shifts[i] : 0)] = gap.a_begin + i + (grew ? 0 : shifts[i]);
  }
}

// Within each gap, pairs the items that have the same identity but different content.
void pair_identities(std::span<const Value> a, std::span<const Value> b,
                     const std::function<std::uint64_t(Value)>& identity_of, Pairing& pairing) {
  // Known identities are odd, and the unknown ones get an even number that the other side lacks.
  const auto identities = [&](std::span<const Value> items, std::uint64_t unknown) {
    std::vector<std::uint64_t> hashes(items.size());
    std::ranges::transform(items, hashes.begin(), identity_of);
    std::ranges::replace(hashes, std::uint64_t{0}, unknown);
    return hashes;
  };
  for (const Gap& gap : gaps_of(pairing, a.size())) {
    if (gap.a_size == 0 || gap.b_size == 0 || gap.a_size + gap.b_size == 2) {
      continue;
    }
    const std::vector<std::uint64_t> from = identities(a.subspan(gap.a_begin, gap.a_size), 0);
    if (std::ranges::all_of(from, [](std::uint64_t hash) { return hash == 0; })) {
      continue;
    }
    const Pairing inside =
        common_subsequence(from, identities(b.subspan(gap.b_begin, gap.b_size), 2)).pairing;
    for (std::size_t j = 0; j < inside.size(); ++j) {
      pairing[gap.b_begin + j] = inside[j] == kUnpaired ? kUnpaired : gap.a_begin + inside[j];
    }
  }
}

}  // namespace

Alignment align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints,
                const AlignmentHints& hints) {
  Alignment alignment = common_subsequence(hints.hashes_a, hints.hashes_b);
  const auto are_containers = [&](std::size_t i) {
    return a[i].is_container() && b[i].is_container();
  };
  if (hints.identity_of) {
    pair_identities(a, b, hints.identity_of, alignment.pairing);
  }
  if (is_better_in_place(hints.hashes_a, hints.hashes_b, alignment, are_containers,
                         hints.has_empty_slots)) {
    return {pairing_by_index(b.size())};
  }
  for (const Gap& gap : gaps_of(alignment.pairing, a.size())) {
    const auto from_a = a.subspan(gap.a_begin, gap.a_size);
    const auto from_b = b.subspan(gap.b_begin, gap.b_size);
    pair_gap(gap,
             gap.a_size < gap.b_size ? best_shifts(from_a, from_b, fingerprints)
                                     : best_shifts(from_b, from_a, fingerprints),
             alignment.pairing);
  }
  return alignment;
}

Pairing align(std::span<const Value> a, std::span<const Value> b, Fingerprints& fingerprints) {
  return align(a, b, fingerprints, {hashes_of(a, fingerprints), hashes_of(b, fingerprints)})
      .pairing;
}

Alignment align_numbers(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b) {
  Alignment alignment = common_subsequence(a, b);
  if (is_better_in_place(a, b, alignment, [](std::size_t /*i*/) { return false; }, {})) {
    return {pairing_by_index(b.size())};
  }
  // All unequal numbers are equally unlike, so the items of each gap are paired in order.
  for (const Gap& gap : gaps_of(alignment.pairing, a.size())) {
    pair_gap(gap, std::vector<std::size_t>(std::min(gap.a_size, gap.b_size)), alignment.pairing);
  }
  return alignment;
}

}  // namespace save
