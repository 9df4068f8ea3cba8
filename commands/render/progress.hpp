// The progress bar of a long run.
#pragma once

#include <cstddef>
#include <string>

namespace savetool {

/// Such as "[#####---------------] 25%  250000 slots  8300/s  1:30 left".
std::string progress_text(std::size_t slots, double fraction, double seconds);

}  // namespace savetool
