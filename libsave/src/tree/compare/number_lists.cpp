#include "tree/compare/number_lists.hpp"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tree/compare/align.hpp"
#include "tree/compare/fingerprint.hpp"
#include "tree/value/builder.hpp"
#include "tree/value/walk.hpp"

namespace save {
namespace {

// Takes whole items that are the same bytes from both ends. Returns how many it took in front.
std::size_t trim_equal_items(std::string_view& a, std::string_view& b) {
  const std::string_view same(a.begin(), std::ranges::mismatch(a, b).in1);
  const std::size_t front = same.rfind(',') + 1;  // 0 without a comma.
  a.remove_prefix(front);
  b.remove_prefix(front);
  const std::string_view tail(
      std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first.base(), a.end());
  const std::size_t back = tail.size() - std::min(tail.find(','), tail.size());
  a.remove_suffix(back);
  b.remove_suffix(back);
  return static_cast<std::size_t>(std::ranges::count(same, ','));
}

std::vector<std::uint64_t> number_hashes(std::string_view text) {
  std::vector<std::uint64_t> hashes(static_cast<std::size_t>(std::ranges::count(text, ',')) + 1);
  for (std::uint64_t& hash : hashes) {
    hash = Fingerprints::of_number(take_number(text));
  }
  return hashes;
}

// Iterates over the numbers of one list, and collects those that are passed to keep().
class NumberCollector {
 public:
  NumberCollector(Value list, std::string_view text, std::size_t first)
      : rest_(text), first_(first), builder_(list.rules()) {
    builder_.open(Kind::Array);
  }

  std::string_view take() {
    ++taken_;
    return take_number(rest_);
  }
  // For the item that was just taken. Returns its place among the kept ones.
  std::size_t keep(std::string_view number) {
    builder_.scalar(number);
    indexes_.push_back(first_ + taken_ - 1);
    return indexes_.size() - 1;
  }
  void keep_until(std::size_t item) {
    while (taken_ < item) {
      keep(take());
    }
  }

  Result<DifferingNumbers::Side> finish() {
    builder_.close();
    SAVE_TRY(items, builder_.finish());
    return DifferingNumbers::Side{std::move(items), std::move(indexes_)};
  }

 private:
  std::string_view rest_;
  std::size_t first_;
  std::size_t taken_ = 0;
  TreeBuilder builder_;
  std::vector<std::size_t> indexes_;
};

}  // namespace

Result<DifferingNumbers> differing_numbers(Value a, Value b) {
  std::string_view text_a = a.json();
  std::string_view text_b = b.json();
  const std::size_t first = trim_equal_items(text_a, text_b);
  const std::vector<std::uint64_t> hashes_a = number_hashes(text_a);
  const Alignment aligned = align_numbers(hashes_a, number_hashes(text_b));
  NumberCollector from(a, text_a, first);
  NumberCollector to(b, text_b, first);
  Pairing pairing;
  for (const std::size_t partner : aligned.pairing) {
    const std::string_view now = to.take();
    if (partner == kUnpaired) {
      to.keep(now);
      pairing.push_back(kUnpaired);
      continue;
    }
    from.keep_until(partner);
    if (const std::string_view before = from.take(); before != now) {
      to.keep(now);
      pairing.push_back(from.keep(before));
    }
  }
  from.keep_until(hashes_a.size());
  SAVE_TRY(side_a, from.finish());
  SAVE_TRY(side_b, to.finish());
  return DifferingNumbers{std::move(side_a), std::move(side_b), std::move(pairing),
                          aligned.gave_up};
}

}  // namespace save
