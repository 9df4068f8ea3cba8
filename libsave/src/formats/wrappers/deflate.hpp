// gzip and zlib. A rewrite keeps the header, with its name, time and level.
#pragma once

#include "formats/wrappers/layer.hpp"

namespace save {

extern const Wrapper kGzip;
extern const Wrapper kZlib;
extern const Wrapper kRawDeflate;
extern const Wrapper kZlibAsText;

/// `content` in gzip, with no name and no time.
std::string gzipped(std::string_view content);

}  // namespace save
