#include "base/delta.hpp"

#include <zstd.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <new>

namespace save {
namespace {

// With these arguments, zstd fails only when memory runs out.
std::size_t zstd_size(std::size_t result) {
  if (ZSTD_isError(result) != 0) {
    throw std::bad_alloc();
  }
  return result;
}

}  // namespace

std::string delta_from(std::string_view base, std::string_view text) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> packer(ZSTD_createCCtx(),
                                                                    ZSTD_freeCCtx);
  if (!packer) {
    throw std::bad_alloc();
  }
  // The window has to reach back over all of the base.
  const ZSTD_bounds window = ZSTD_cParam_getBounds(ZSTD_c_windowLog);
  ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_windowLog,
                         std::clamp(static_cast<int>(std::bit_width(base.size() + text.size())),
                                    window.lowerBound, window.upperBound));
  ZSTD_CCtx_setParameter(packer.get(), ZSTD_c_enableLongDistanceMatching, 1);
  ZSTD_CCtx_refPrefix(packer.get(), base.data(), base.size());
  std::string delta(ZSTD_compressBound(text.size()), '\0');
  return delta.substr(0, zstd_size(ZSTD_compress2(packer.get(), delta.data(), delta.size(),
                                                  text.data(), text.size())));
}

std::string with_delta(std::string_view base, std::string_view delta) {
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> unpacker(ZSTD_createDCtx(),
                                                                      ZSTD_freeDCtx);
  if (!unpacker) {
    throw std::bad_alloc();
  }
  ZSTD_DCtx_refPrefix(unpacker.get(), base.data(), base.size());
  std::string text(ZSTD_getFrameContentSize(delta.data(), delta.size()), '\0');
  zstd_size(
      ZSTD_decompressDCtx(unpacker.get(), text.data(), text.size(), delta.data(), delta.size()));
  return text;
}

}  // namespace save
