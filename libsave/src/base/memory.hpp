// Large buffers. For a save of many megabytes, taking its pages from the system one by one costs as
// much as parsing it.
#pragma once

#include <cstddef>
#include <memory>

namespace save::os {

/// Asks for huge pages behind a buffer that is about to be filled. A small one is left alone.
void expect_to_fill(void* buffer, std::size_t size);

/// Not zeroed, unlike a vector.
std::shared_ptr<char> new_buffer(std::size_t size);

}  // namespace save::os
