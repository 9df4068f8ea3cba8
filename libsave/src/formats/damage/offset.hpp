// The error for damage in binary data, which has offsets but no lines.
#pragma once

#include <cstddef>
#include <string_view>

#include "base/error.hpp"

namespace save {

/// Returns an error whose message starts with the offset. For text, use damage_at().
inline Error damage_at_offset(std::size_t offset, std::string_view problem,
                              ErrorCode code = ErrorCode::Damaged) {
  return {code, fmt::format("offset {}: {}", offset, problem), {}, Position{offset, 0, 0}};
}

}  // namespace save
