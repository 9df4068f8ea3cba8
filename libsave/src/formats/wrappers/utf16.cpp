#include "formats/wrappers/utf16.hpp"

#include <bit>
#include <utility>

#include "base/utf16.hpp"

namespace save {
namespace {

template <std::endian Order>
std::optional<WrapperBid> open_utf16(std::string_view bytes, const ReadOptions& /*options*/) {
  if (utf16_order(bytes) != Order) {
    return std::nullopt;
  }
  UnwrappedLayer opened{
      {Order == std::endian::little ? &kUtf16Little : &kUtf16Big,
       [](std::string_view text) { return Result<std::string>(utf16_from_utf8(text, Order)); }},
      utf8_from_utf16(bytes, Order)};
  // An odd number of zeros at the end is left for the text's own diagnosis.
  if (bytes.size() % 2 != 0 && !bytes.ends_with(std::string_view("\0\0\0", 3))) {
    opened.note_cut(bytes.size(), "the UTF-16 ends with half a character");
  }
  return WrapperBid{Confidence::Likely, std::move(opened)};
}

}  // namespace

constinit const Wrapper kUtf16Little{
    .id = "UTF-16LE", .open = open_utf16<std::endian::little>, .is_primary = true};
constinit const Wrapper kUtf16Big{
    .id = "UTF-16BE", .open = open_utf16<std::endian::big>, .is_primary = true};

}  // namespace save
