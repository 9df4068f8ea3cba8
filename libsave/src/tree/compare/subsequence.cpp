#include "tree/compare/subsequence.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "tree/compare/long_edits.hpp"

namespace save {
namespace {

using Hashes = std::span<const std::uint64_t>;
using Index = std::ptrdiff_t;

constexpr Index kMostEdits = 1000;

struct Range {
  std::size_t a_size() const { return a_end - a_begin; }
  std::size_t b_size() const { return b_end - b_begin; }

  std::size_t a_begin;
  std::size_t a_end;
  std::size_t b_begin;
  std::size_t b_end;
};

class Subsequence {
 public:
  Subsequence(Hashes a, Hashes b) : a_(a), b_(b), pairing_(b.size(), kUnpaired) {}

  Alignment find() {
    const Range all = trim({0, a_.size(), 0, b_.size()});
    const bool has_many_edits = !myers(all);
    if (has_many_edits && !is_mostly_in_place(all)) {
      search_long(all, 0);
    }
    return {std::move(pairing_), has_many_edits, gave_up_};
  }

 private:
  // This is true, for example, of a grid in which many cells changed.
  bool is_mostly_in_place(const Range& r) const {
    if (r.a_size() != r.b_size()) {
      return false;
    }
    std::size_t differing = 0;
    for (std::size_t i = 0; i < r.a_size(); ++i) {
      differing += a_[r.a_begin + i] != b_[r.b_begin + i] ? 1U : 0U;
    }
    return 16 * differing <= r.a_size();
  }

  // For a range that is past the budget of myers(). Each level uses longer runs as anchors.
  void search_long(const Range& r, std::size_t level) {
    constexpr std::array<std::size_t, 3> kRuns{1, 16, 256};
    const Hashes a = a_.subspan(r.a_begin, r.a_size());
    const Hashes b = b_.subspan(r.b_begin, r.b_size());
    const Anchors found = level < kRuns.size() ? find_anchors(a, b, kRuns.at(level)) : Anchors{};
    if (level == 0 && found.shared == 0) {
      return;
    }
    // If most items repeat, the few unique ones may match by chance, and so make poor anchors.
    const bool are_few = level == 0 && 8 * found.unique < found.shared;
    if (level == 0 ? are_few : level == kRuns.size()) {
      if (const std::optional<Pairing> exact = lopsided_subsequence(a, b, budget_)) {
        for (std::size_t j = 0; j < b.size(); ++j) {
          pairing_[r.b_begin + j] = (*exact)[j] == kUnpaired ? kUnpaired : r.a_begin + (*exact)[j];
        }
        return;
      }
    }
    if (level == kRuns.size()) {
      gave_up_ = gave_up_ || a.size() != b.size();
      return;
    }
    if (are_few || found.places.empty()) {
      search_long(r, level + 1);
      return;
    }
    const auto search = [&](const Range& between) {
      if (const Range rest = trim(between); !myers(rest) && share_items(rest)) {
        search_long(rest, level + 1);
      }
    };
    Range gap = r;
    for (const auto& [i, j] : found.places) {
      search({gap.a_begin, r.a_begin + i, gap.b_begin, r.b_begin + j});
      pairing_[r.b_begin + j] = r.a_begin + i;
      gap.a_begin = r.a_begin + i + 1;
      gap.b_begin = r.b_begin + j + 1;
    }
    search(gap);
  }

  bool share_items(const Range& r) const {
    return find_anchors(a_.subspan(r.a_begin, r.a_size()), b_.subspan(r.b_begin, r.b_size()), 1)
               .shared > 0;
  }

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

  Hashes a_;
  Hashes b_;
  Pairing pairing_;
  std::vector<std::vector<Index>> rows_;
  std::size_t budget_ = 16 * (a_.size() + b_.size()) + (std::size_t{1} << 22U);
  bool gave_up_ = false;
};

}  // namespace

Alignment common_subsequence(Hashes a, Hashes b) {
  return Subsequence(a, b).find();
}

}  // namespace save
