#include "formats/wrappers/layer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/strings.hpp"
#include "formats/content.hpp"
#include "formats/table.hpp"

namespace save {

void UnwrappedLayer::note_tail(std::size_t end, std::size_t size) {
  flaw = Flaw::Tail;
  damage = fmt::format("offset {}: complete {} data is followed by {}", end, layer.wrapper->id,
                       counted(size - end, "stray byte"));
}

void UnwrappedLayer::note_cut(std::size_t size, std::string_view evidence) {
  flaw = Flaw::Cut;
  damage = fmt::format("offset {}: cut short: {}", size, evidence);
}

bool tail_may_be_data(std::string_view tail) {
  tail.remove_prefix(
      std::min(tail.find_first_not_of(std::string_view("\0 \t\r\n", 5)), tail.size()));
  // A game may put a separator or a length between two documents.
  constexpr std::size_t kLongestSeparator = 64;
  constexpr std::size_t kShortestDocument = 7;
  for (std::size_t at = 1; at <= kLongestSeparator && at + kShortestDocument <= tail.size(); ++at) {
    if (starts_like_content(tail.substr(at))) {
      return true;
    }
  }
  return content_confidence(tail) >= Confidence::Likely ||
         std::ranges::any_of(all_wrappers(), [&](const Wrapper* wrapper) {
           return !wrapper->magic.empty() && tail.find(wrapper->magic) != std::string_view::npos;
         });
}

}  // namespace save
