#include "tree/compare/long_edits.hpp"

#include <algorithm>

#include "base/interner.hpp"

namespace save {
namespace {

using Run = std::pair<std::uint64_t, std::size_t>;  // Its hash, and where it starts.

std::vector<Run> sampled_runs(std::span<const std::uint64_t> items, std::size_t length) {
  constexpr std::uint64_t kFactor = 0x9E3779B97F4A7C15;
  std::uint64_t power = 1;
  for (std::size_t i = 0; i < length; ++i) {
    power *= kFactor;
  }
  std::vector<Run> runs;
  std::uint64_t hash = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    hash = (hash + items[i] - (i >= length ? items[i - length] * power : 0)) * kFactor;
    // Runs are sampled by their hash, so that both sides choose the same runs.
    if (i + 1 >= length && (length == 1 || hash >> 62U == 0)) {
      runs.emplace_back(hash, i + 1 - length);
    }
  }
  return runs;
}

// Finds a path from the top left to the bottom right, where diagonal k holds the cells whose index
// in the longer list is k more than that in the shorter.
class LopsidedSearch {
 public:
  LopsidedSearch(std::span<const std::uint64_t> shorter, std::span<const std::uint64_t> longer)
      : shorter_(shorter),
        longer_(longer),
        delta_(std::ssize(longer) - std::ssize(shorter)),
        ends_(shorter.size() + longer.size() + 3, kNone) {}

  // For each item of the shorter list, its partner in the longer.
  std::optional<Pairing> run(std::size_t& budget) {
    constexpr std::size_t kMostSnakes = std::size_t{1} << 22U;
    for (std::ptrdiff_t p = 0; reach(delta_) < std::ssize(longer_); ++p) {
      if (steps_ > budget || snakes_.size() > kMostSnakes + longer_.size()) {
        budget -= std::min(budget, steps_);
        return std::nullopt;
      }
      for (std::ptrdiff_t k = -p; k < delta_; ++k) {
        extend(k);
      }
      for (std::ptrdiff_t k = delta_ + p; k >= delta_; --k) {
        extend(k);
      }
    }
    budget -= std::min(budget, steps_);
    return trace_back();
  }

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  // Equal items on one diagonal, by their indexes in the longer list.
  struct Snake {
    std::uint32_t before;
    std::int32_t diagonal;
    std::int32_t begin;
    std::int32_t end;
  };

  std::uint32_t& last_on(std::ptrdiff_t k) {
    return ends_[static_cast<std::size_t>(k + std::ssize(shorter_) + 1)];
  }
  std::ptrdiff_t reach(std::ptrdiff_t k) {
    return last_on(k) == kNone ? -1 : snakes_[last_on(k)].end;
  }

  void extend(std::ptrdiff_t k) {
    const bool skips_longer = reach(k - 1) + 1 > reach(k + 1);
    const std::ptrdiff_t begin = skips_longer ? reach(k - 1) + 1 : reach(k + 1);
    std::ptrdiff_t end = begin;
    while (end < std::ssize(longer_) && end - k < std::ssize(shorter_) &&
           shorter_[static_cast<std::size_t>(end - k)] == longer_[static_cast<std::size_t>(end)]) {
      ++end;
    }
    steps_ += static_cast<std::size_t>(end - begin) + 1;
    snakes_.push_back({last_on(skips_longer ? k - 1 : k + 1), static_cast<std::int32_t>(k),
                       static_cast<std::int32_t>(begin), static_cast<std::int32_t>(end)});
    last_on(k) = static_cast<std::uint32_t>(snakes_.size() - 1);
  }

  Pairing trace_back() {
    Pairing pairing(shorter_.size(), kUnpaired);
    for (std::uint32_t at = last_on(delta_); at != kNone; at = snakes_[at].before) {
      const Snake& snake = snakes_[at];
      for (std::int32_t j = snake.begin; j < snake.end; ++j) {
        pairing[static_cast<std::size_t>(j - snake.diagonal)] = static_cast<std::size_t>(j);
      }
    }
    // The search takes the first equal item that it meets, which scatters a block of new items
    // among the old ones. Keeping neighbours together where they can be makes it one block again.
    for (std::size_t i = pairing.size(), next = longer_.size(); i-- > 0; next = pairing[i]) {
      if (pairing[i] != kUnpaired && next != kUnpaired && shorter_[i] == longer_[next - 1]) {
        pairing[i] = next - 1;
      }
    }
    return pairing;
  }

  std::span<const std::uint64_t> shorter_;
  std::span<const std::uint64_t> longer_;
  std::ptrdiff_t delta_;
  std::vector<std::uint32_t> ends_;
  std::vector<Snake> snakes_;
  std::size_t steps_ = 0;
};

}  // namespace

Anchors find_anchors(std::span<const std::uint64_t> a, std::span<const std::uint64_t> b,
                     std::size_t length) {
  struct Spread {
    std::size_t operator()(std::uint64_t hash) const { return hash ^ (hash >> 32U); }
  };
  struct Seen {
    std::size_t in_a = 0;
    std::uint32_t times_a = 0;
    std::uint32_t times_b = 0;
  };
  const std::vector<Run> runs_a = sampled_runs(a, length);
  Interner<std::uint64_t, Spread> numbers(runs_a.size());
  std::vector<Seen> seen;
  for (const auto& [hash, i] : runs_a) {
    const std::size_t number = numbers.add(hash);
    seen.resize(std::max(seen.size(), number + 1));
    seen[number].in_a = i;
    ++seen[number].times_a;
  }
  Anchors found;
  std::vector<std::pair<const Seen*, std::size_t>> in_both;
  for (const auto& [hash, j] : sampled_runs(b, length)) {
    if (const std::optional<std::size_t> number = numbers.find(hash)) {
      Seen& run = seen[*number];
      found.shared += ++run.times_b <= run.times_a ? 1U : 0U;
      if (run.times_a == 1 && run.times_b == 1) {
        in_both.emplace_back(&run, j);
      }
    }
  }
  std::erase_if(in_both, [](const auto& each) { return each.first->times_b > 1; });
  found.unique = in_both.size();

  const auto in_a = [&](std::size_t k) { return in_both[k].first->in_a; };
  std::vector<std::size_t> tops;  // The end of the best series of each length.
  std::vector<std::size_t> before(in_both.size());
  for (std::size_t k = 0; k < in_both.size(); ++k) {
    const auto pile = std::ranges::lower_bound(tops, in_a(k), {}, in_a);
    before[k] = pile == tops.begin() ? kUnpaired : *(pile - 1);
    if (pile == tops.end()) {
      tops.push_back(k);
    } else {
      *pile = k;
    }
  }
  for (std::size_t k = tops.empty() ? kUnpaired : tops.back(); k != kUnpaired; k = before[k]) {
    found.places.emplace_back(in_a(k), in_both[k].second);
  }
  std::ranges::reverse(found.places);
  return found;
}

std::optional<Pairing> lopsided_subsequence(std::span<const std::uint64_t> a,
                                            std::span<const std::uint64_t> b, std::size_t& budget) {
  if (b.size() <= a.size()) {
    return LopsidedSearch(b, a).run(budget);
  }
  const std::optional<Pairing> of_a = LopsidedSearch(a, b).run(budget);
  if (!of_a) {
    return std::nullopt;
  }
  Pairing pairing(b.size(), kUnpaired);
  for (std::size_t i = 0; i < a.size(); ++i) {
    if ((*of_a)[i] != kUnpaired) {
      pairing[(*of_a)[i]] = i;
    }
  }
  return pairing;
}

}  // namespace save
