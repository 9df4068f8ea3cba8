// LZString is LZW over UTF-16 units. Code 0 announces a literal of 8 bits, 1 one of 16 bits, and 2
// the end. Bits are read from the top of each byte, and the first bit of a code is its lowest.
#include "formats/wrappers/lz_string.hpp"

#include <bit>
#include <unordered_map>
#include <vector>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "formats/content.hpp"

namespace save {
namespace {

constexpr std::uint32_t kEndCode = 2;

// Wide enough for the entry that is about to be added.
unsigned code_width(std::size_t entries) {
  return static_cast<unsigned>(std::bit_width(entries));
}

struct LzText {
  enum class End : std::uint8_t { Marked, Cut, Damaged, TooLarge };

  std::string units{};  // In UTF-16LE.
  End end = End::Cut;
};

class LzDecoder {
 public:
  explicit LzDecoder(std::string_view bytes) : bytes_(bytes) {}

  // Without `keeps`, it only counts, so that a bomb takes no memory.
  LzText run(std::size_t most_bytes, bool keeps = true) {
    struct Entry {
      std::size_t begin = 0;
      std::size_t size = 0;
    };
    LzText out;
    std::string& units = out.units;
    std::vector<Entry> entries(kEndCode + 1);
    for (Entry last; last.begin + last.size <= most_bytes;) {
      const std::uint32_t code = take(code_width(entries.size()));
      const std::uint32_t literal = code < kEndCode ? take(code == 0 ? 8 : 16) : 0;
      if (at_ > 8 * bytes_.size()) {
        return out;
      }
      if (code == kEndCode || code > entries.size() || (code == entries.size() && last.size == 0)) {
        out.end =
            code == kEndCode && has_only_padding() ? LzText::End::Marked : LzText::End::Damaged;
        return out;
      }
      const Entry next{last.begin + last.size, code < kEndCode         ? 2
                                               : code < entries.size() ? entries[code].size
                                                                       : last.size + 2};
      if (code < kEndCode) {
        entries.push_back(next);
      }
      if (keeps && code < kEndCode) {
        units += {static_cast<char>(literal & 0xFFU), static_cast<char>(literal >> 8U)};
      } else if (keeps && code < entries.size()) {
        units.append(units, entries[code].begin, next.size);
      } else if (keeps) {
        units.append(units, last.begin, last.size);
        units.append(units, last.begin, 2);
      }
      if (last.size > 0) {
        entries.push_back({last.begin, last.size + 2});
      }
      last = next;
    }
    out.end = LzText::End::TooLarge;
    return out;
  }

 private:
  std::uint32_t take(unsigned width) {
    std::uint32_t value = 0;
    for (unsigned bit = 0; bit < width; ++bit, ++at_) {
      const unsigned byte =
          at_ / 8 < bytes_.size() ? static_cast<unsigned char>(bytes_[at_ / 8]) : 0U;
      value |= ((byte >> (7 - at_ % 8)) & 1U) << bit;
    }
    return value;
  }

  bool has_only_padding() {
    constexpr std::size_t kMostPadding = 24;
    return 8 * bytes_.size() - at_ <= kMostPadding && take(kMostPadding) == 0;
  }

  std::string_view bytes_;
  std::size_t at_ = 0;  // In bits.
};

class LzEncoder {
 public:
  // It pads to 16 bits as lz-string 1.3 does, which later releases read too.
  std::string run(std::string_view units) {
    std::uint32_t phrase = 0;
    for (std::size_t at = 0; at + 1 < units.size(); at += 2) {
      const std::uint32_t unit =
          static_cast<unsigned char>(units[at]) |
          static_cast<std::uint32_t>(static_cast<unsigned char>(units[at + 1])) << 8U;
      const auto [single, is_new] = codes_.try_emplace(unit, next_code_);
      const std::uint32_t own = single->second;
      if (is_new) {
        unannounced_.emplace(next_code_++, unit);
      }
      if (phrase == 0) {
        phrase = own;
        continue;
      }
      const auto [longer, is_unknown] =
          codes_.try_emplace(std::uint64_t{phrase} << 16U | unit, next_code_);
      if (is_unknown) {
        ++next_code_;
        put_phrase(phrase);
      }
      phrase = is_unknown ? own : longer->second;
    }
    if (phrase != 0) {
      put_phrase(phrase);
    }
    put(kEndCode, code_width(entries_));
    put(0, static_cast<unsigned>(16 - bits_ % 16));
    return std::move(bytes_);
  }

 private:
  void put(std::uint32_t value, unsigned width) {
    for (unsigned bit = 0; bit < width; ++bit, ++bits_) {
      bytes_.resize(bits_ / 8 + 1);
      bytes_.back() = static_cast<char>(static_cast<unsigned char>(bytes_.back()) |
                                        ((value >> bit) & 1U) << (7 - bits_ % 8));
    }
  }

  void put_phrase(std::uint32_t code) {
    const bool is_first = bits_ == 0;
    if (const auto literal = unannounced_.extract(code)) {
      const bool is_wide = literal.mapped() > 0xFF;
      put(is_wide ? 1 : 0, code_width(entries_++));
      put(literal.mapped(), is_wide ? 16 : 8);
    } else {
      put(code, code_width(entries_));
    }
    entries_ += is_first ? 0 : 1;
  }

  std::unordered_map<std::uint64_t, std::uint32_t> codes_;  // By a phrase's code and one more unit.
  std::unordered_map<std::uint32_t, std::uint32_t> unannounced_;
  std::uint32_t next_code_ = kEndCode + 1;
  std::size_t entries_ = kEndCode + 1;  // As many as the decoder has at this point.
  std::string bytes_;
  std::size_t bits_ = 0;
};

bool opens_document(std::string_view units) {
  using namespace std::string_view_literals;
  const std::string_view first = units.substr(0, 2);
  return first == "{\0"sv || first == "[\0"sv || first == "<\0"sv || first == "\xFF\xFE";
}

std::optional<WrapperBid> open_lz_string(std::string_view bytes, const ReadOptions& options) {
  constexpr std::size_t kShortestCut = 16;
  const std::optional<std::string> head = from_base64(bytes.substr(0, 4));
  if (!head || !opens_document(LzDecoder(*head).run(2).units)) {
    return std::nullopt;
  }
  const std::string_view digits = trimmed(bytes);
  // Later releases of lz-string can end within a byte, so the last group is filled with zeros.
  std::string groups(digits.substr(0, digits.find_last_not_of('=') + 1));
  const std::size_t whole_bytes = (6 * groups.size() + 7) / 8;
  groups.append((4 - groups.size() % 4) % 4, 'A');
  const std::optional<std::string> packed = from_base64(groups);
  if (!packed || holds_any_of(digits, " \t\r\n")) {
    return std::nullopt;
  }
  const std::string_view stream = std::string_view(*packed).substr(0, whole_bytes);
  const std::size_t most = 2 * std::min(options.max_size, SIZE_MAX / 4);
  if (LzDecoder(stream).run(most, false).end == LzText::End::TooLarge) {
    return WrapperBid{Confidence::Certain,
                      within("unpacked from LZString", too_large(options.max_size))};
  }
  const LzText text = LzDecoder(stream).run(most);
  std::string content = utf8_from_utf16(text.units, std::endian::little);
  const bool is_whole = text.end == LzText::End::Marked;
  if (!starts_like_text(content) || (!is_whole && content.size() < kShortestCut)) {
    return std::nullopt;
  }
  if (text.end == LzText::End::Damaged) {
    return WrapperBid{Confidence::Complete,
                      fail(ErrorCode::Damaged, "its LZString is damaged after {} of text",
                           counted(content.size(), "byte"))};
  }
  const auto wrap = [after = std::string(bytes.substr(digits.size()))](std::string_view next) {
    return Result<std::string>(
        to_base64(LzEncoder().run(utf16_from_utf8(next, std::endian::little))) + after);
  };
  UnwrappedLayer opened{{&kLzString, wrap}, std::move(content)};
  if (!is_whole || digits.size() % 4 != 0) {
    opened.note_cut(bytes.size(), "the LZString does not end");
  }
  return WrapperBid{Confidence::Complete, std::move(opened)};
}

}  // namespace

constinit const Wrapper kLzString{.id = "LZString", .open = open_lz_string, .ending = ".rpgsave"};

}  // namespace save
