#include "formats/table.hpp"

#include <algorithm>
#include <array>

#include "formats/archives/syntax.hpp"
#include "formats/games/bksavegame/layout.hpp"
#include "formats/games/cocoflow/cocoflow.hpp"
#include "formats/games/es3/es3.hpp"
#include "formats/games/wyrd/syntax.hpp"
#include "formats/games/zoa/zoa.hpp"
#include "formats/syntax/godot/containers.hpp"
#include "formats/syntax/godot/syntax.hpp"
#include "formats/syntax/godot_text/syntax.hpp"
#include "formats/syntax/gvas/containers.hpp"
#include "formats/syntax/gvas/syntax.hpp"
#include "formats/syntax/ini/syntax.hpp"
#include "formats/syntax/json/syntax.hpp"
#include "formats/syntax/msgpack/syntax.hpp"
#include "formats/syntax/nrbf/syntax.hpp"
#include "formats/syntax/prefs/syntax.hpp"
#include "formats/syntax/xml/syntax.hpp"
#include "formats/wrappers/aes.hpp"
#include "formats/wrappers/base64.hpp"
#include "formats/wrappers/declared.hpp"
#include "formats/wrappers/deflate.hpp"
#include "formats/wrappers/framing.hpp"
#include "formats/wrappers/lz4.hpp"
#include "formats/wrappers/lz_string.hpp"
#include "formats/wrappers/percent.hpp"
#include "formats/wrappers/utf16.hpp"
#include "formats/wrappers/zstd.hpp"

namespace save {
namespace {

constexpr std::array kWrappers{
    &kGzip,
    &kZstd,
    &kLz4,
    &kZlibAsText,
    &kZlib,
    &gvas::kPalworld,
    &gvas::kChunks,
    &godot::kCompressed,
    &godot::kEncrypted,
    &kUtf16Little,
    &kUtf16Big,
    &kLzString,
    &kUrlSafeBase64,
    &kBase64,
    &kPercent,
    &kLengthPrefix,
    &kHeaderLine,
    &kClosingZero,
    &kRawDeflate,
    &kAes,
};

constexpr std::array kSyntaxes{
    &kJsonSyntax,         &kXmlSyntax,   &prefs::kSyntax, &wyrd::kSyntax,
    &msgpack::kSyntax,    &kZipSyntax,   &gvas::kSyntax,  &nrbf::kSyntax,
    &godot_text::kSyntax, &ini::kSyntax, &godot::kSyntax,
};

constexpr std::array kLayouts{
    &kZoaLayout, &kCocoflowLayout, &kEasySaveLayout, &kBksavegameLayout, &kTreeLayout,
};

SyntaxBid surest_among(std::string_view bytes, bool only_text) {
  SyntaxBid best{kSyntaxes.front(), Confidence::No};
  for (const Syntax* syntax : kSyntaxes) {
    const Confidence bid = only_text && !syntax->is_text ? Confidence::No : syntax->bid(bytes);
    if (bid > best.confidence) {
      best = {syntax, bid};
    }
  }
  return best;
}

}  // namespace

std::span<const Wrapper* const> all_wrappers() {
  return kWrappers;
}

std::span<const SaveLayout* const> all_layouts() {
  return kLayouts;
}

const std::vector<KnownFormat>& all_formats() {
  static const std::vector<KnownFormat> all = [] {
    std::vector<KnownFormat> found;
    for (const Syntax* syntax : kSyntaxes) {
      for (const SaveLayout* layout : kLayouts) {
        if (layout->syntax == syntax) {
          found.push_back({&layout->format, syntax});
        }
      }
      found.push_back({&syntax->format, syntax});
    }
    return found;
  }();
  return all;
}

const KnownFormat* find_format(std::string_view id) {
  const auto found =
      std::ranges::find(all_formats(), id, [](const KnownFormat& each) { return each.format->id; });
  return found == all_formats().end() ? nullptr : &*found;
}

SyntaxBid surest_syntax(std::string_view bytes) {
  return surest_among(bytes, false);
}

const Syntax& syntax_of_text(std::string_view text) {
  return *surest_among(text, true).syntax;
}

std::vector<FormatInfo> formats() {
  std::vector<FormatInfo> all;
  for (const KnownFormat& known : all_formats()) {
    all.push_back({known.format->id, known.format->has_sections});
  }
  return all;
}

std::vector<std::string_view> wrapper_names() {
  std::vector<std::string_view> all(kWrappers.size());
  std::ranges::transform(kWrappers, all.begin(), &Wrapper::id);
  for (const DeclarableType& declarable : declarable_types()) {
    if (std::ranges::count(all, declarable.wrapper->id) == 0) {
      all.push_back(declarable.wrapper->id);
    }
  }
  return all;
}

}  // namespace save
