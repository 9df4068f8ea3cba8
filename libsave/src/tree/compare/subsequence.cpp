#include "tree/compare/subsequence.hpp"

#include <algorithm>
#include <unordered_map>
#include <utility>

namespace save {
namespace {

using Hashes = std::span<const std::uint64_t>;
using Index = std::ptrdiff_t;

constexpr Index kMostEdits = 1000;

struct Range {
  std::size_t a_begin;
  std::size_t a_end;
  std::size_t b_begin;
  std::size_t b_end;
};

class Subsequence {
 public:
  Subsequence(Hashes a, Hashes b) : a_(a), b_(b), pairing_(b.size(), kUnpaired) {}

  Pairing find() {
    const Range all = trim({0, a_.size(), 0, b_.size()});
    if (!myers(all)) {
      Range gap = all;
      for (const auto& [in_a, in_b] : anchors(all)) {
        myers(trim({gap.a_begin, in_a, gap.b_begin, in_b}));
        pairing_[in_b] = in_a;
        gap.a_begin = in_a + 1;
        gap.b_begin = in_b + 1;
      }
      myers(trim(gap));
    }
    return std::move(pairing_);
  }

 private:
  Range trim(Range r) {
    while (r.a_begin < r.a_end && r.b_begin < r.b_end && a_[r.a_begin] == b_[r.b_begin]) {
      pairing_[r.b_begin++] = r.a_begin++;
    }
    while (r.a_begin < r.a_end && r.b_begin < r.b_end && a_[r.a_end - 1] == b_[r.b_end - 1]) {
      pairing_[--r.b_end] = --r.a_end;
    }
    return r;
  }

  // rows_[d][(k + d) / 2] is how far along `a` diagonal k reaches with d edits.
  Index reach(Index d, Index k) const {
    return rows_[static_cast<std::size_t>(d)][static_cast<std::size_t>((k + d) / 2)];
  }

  bool came_down(Index d, Index k) const {
    return k == -d || (k != d && reach(d - 1, k - 1) < reach(d - 1, k + 1));
  }

  // Where diagonal k starts after its d-th edit.
  Index entry(Index d, Index k) const {
    if (d == 0) {
      return 0;
    }
    return came_down(d, k) ? reach(d - 1, k + 1) : reach(d - 1, k - 1) + 1;
  }

  // False, with nothing paired, if the range needs more edits than the budget allows.
  bool myers(const Range& r) {
    const auto n = static_cast<Index>(r.a_end - r.a_begin);
    const auto m = static_cast<Index>(r.b_end - r.b_begin);
    if (n == 0 || m == 0) {
      return true;
    }
    rows_.clear();
    for (Index d = 0; d <= kMostEdits; ++d) {
      rows_.emplace_back();
      for (Index k = -d; k <= d; k += 2) {
        Index x = entry(d, k);
        while (x < n && x - k < m &&
               a_[r.a_begin + static_cast<std::size_t>(x)] ==
                   b_[r.b_begin + static_cast<std::size_t>(x - k)]) {
          ++x;
        }
        rows_.back().push_back(x);
        if (x >= n && x - k >= m) {
          trace_back(r, d, k);
          return true;
        }
      }
    }
    return false;
  }

  void trace_back(const Range& r, Index d, Index k) {
    for (; d >= 0; --d) {
      for (Index x = entry(d, k); x < reach(d, k); ++x) {
        pairing_[r.b_begin + static_cast<std::size_t>(x - k)] =
            r.a_begin + static_cast<std::size_t>(x);
      }
      k += d > 0 && came_down(d, k) ? 1 : -1;
    }
  }

  // The longest rising run among the hashes that occur once on each side.
  std::vector<std::pair<std::size_t, std::size_t>> anchors(const Range& r) const {
    struct Seen {
      std::size_t in_a = 0;
      std::size_t times_a = 0;
      std::size_t times_b = 0;
    };
    std::unordered_map<std::uint64_t, Seen> seen(r.a_end - r.a_begin + r.b_end - r.b_begin);
    for (std::size_t i = r.a_begin; i < r.a_end; ++i) {
      Seen& hash = seen[a_[i]];
      hash.in_a = i;
      ++hash.times_a;
    }
    for (std::size_t j = r.b_begin; j < r.b_end; ++j) {
      ++seen[b_[j]].times_b;
    }
    std::vector<std::pair<std::size_t, std::size_t>>
        tops;  // The end of the best run of each length.
    std::vector<std::size_t> before(r.b_end, kUnpaired);
    for (std::size_t j = r.b_begin; j < r.b_end; ++j) {
      const Seen& hash = seen[b_[j]];
      if (hash.times_a != 1 || hash.times_b != 1) {
        continue;
      }
      const auto pile = std::ranges::lower_bound(tops, std::pair(hash.in_a, j));
      before[j] = pile == tops.begin() ? kUnpaired : (pile - 1)->second;
      if (pile == tops.end()) {
        tops.emplace_back(hash.in_a, j);
      } else {
        *pile = {hash.in_a, j};
      }
    }
    for (std::size_t length = tops.size(); length > 1; --length) {
      const std::size_t j = before[tops[length - 1].second];
      tops[length - 2] = {seen[b_[j]].in_a, j};
    }
    return tops;
  }

  Hashes a_;
  Hashes b_;
  Pairing pairing_;
  std::vector<std::vector<Index>> rows_;
};

}  // namespace

Pairing common_subsequence(Hashes a, Hashes b) {
  return Subsequence(a, b).find();
}

}  // namespace save
