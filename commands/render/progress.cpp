#include "render/progress.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace savetool {

std::string progress_text(std::size_t slots, double fraction, double seconds) {
  constexpr std::size_t kCells = 20;
  fraction = std::clamp(fraction, 0.001, 0.999);
  const auto filled = static_cast<std::size_t>(fraction * kCells);
  const auto left = static_cast<std::size_t>(seconds * (1 - fraction) / fraction) + 1;
  return fmt::format("[{}{}] {}%  {} slots  {:.0f}/s  {}:{:02} left", std::string(filled, '#'),
                     std::string(kCells - filled, '-'), static_cast<int>(100 * fraction), slots,
                     static_cast<double>(slots) / std::max(seconds, 0.001), left / 60, left % 60);
}

}  // namespace savetool
