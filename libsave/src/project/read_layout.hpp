// Reads the `layout` and `layouts` of a package. docs/reference/wyrd.md has the syntax.
#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include "formats/payload_layout.hpp"
#include "project/config.hpp"

namespace save {

Result<std::map<std::optional<std::uint32_t>, Layout>> read_layouts(const Config& config,
                                                                    Value package);

}  // namespace save
