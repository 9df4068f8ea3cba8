#include "tree/value/splice.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "os/memory.hpp"

namespace save {
namespace {

template <class Any>
std::string spliced(std::string_view source, const std::vector<Any>& splices) {
  std::size_t size = source.size();
  for (const Any& splice : splices) {
    size = size + splice.text.size() - (splice.end - splice.begin);
  }
  std::string out;
  out.reserve(size);
  os::expect_to_fill(out.data(), size);
  std::size_t copied = 0;
  for (const Any& splice : splices) {
    out += source.substr(copied, splice.begin - copied);
    out += splice.text;
    copied = splice.end;
  }
  out += source.substr(copied);
  return out;
}

}  // namespace

void put_in_order(std::vector<Splice>& splices) {
  // At one position, insertions come first, and then the widest span, which covers the others.
  const auto rank = [](const Splice& splice) {
    return std::tuple(splice.begin, splice.end != splice.begin, ~splice.end);
  };
  const auto unsorted = std::ranges::is_sorted_until(splices, {}, rank);
  std::ranges::stable_sort(unsorted, splices.end(), {}, rank);
  std::ranges::inplace_merge(splices, unsorted, {}, rank);
  std::size_t covered = 0;
  std::erase_if(splices, [&](const Splice& splice) {
    const bool inside = splice.begin < covered;
    covered = inside ? covered : splice.end;
    return inside;
  });
}

std::string apply_splices(std::string_view source, const std::vector<Splice>& splices) {
  return spliced(source, splices);
}

std::string apply_splices(std::string_view source, const std::vector<BorrowedSplice>& splices) {
  return spliced(source, splices);
}

}  // namespace save
