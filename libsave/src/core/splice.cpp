#include "core/splice.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace save {

void put_in_order(std::vector<Splice>& splices) {
  // At one position, insertions come first, and then the widest span, which covers the others.
  std::ranges::stable_sort(splices, {}, [](const Splice& splice) {
    return std::tuple(splice.begin, splice.end != splice.begin, ~splice.end);
  });
  std::vector<Splice> kept;
  kept.reserve(splices.size());
  for (Splice& splice : splices) {
    if (kept.empty() || splice.begin >= kept.back().end) {
      kept.push_back(std::move(splice));
    }
  }
  splices = std::move(kept);
}

std::string apply_splices(std::string_view source, const std::vector<Splice>& splices) {
  std::size_t size = source.size();
  for (const Splice& splice : splices) {
    size = size + splice.text.size() - (splice.end - splice.begin);
  }
  std::string out;
  out.reserve(size);
  std::size_t copied = 0;
  for (const Splice& splice : splices) {
    out += source.substr(copied, splice.begin - copied);
    out += splice.text;
    copied = splice.end;
  }
  out += source.substr(copied);
  return out;
}

}  // namespace save
