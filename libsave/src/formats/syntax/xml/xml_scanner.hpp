// The single pass over XML. It checks that the text is well formed, and reports each part to a
// handler, as spans of the source. Nothing is converted, and a DTD is refused.
//
// A handler has these functions:
//   open(name)               A start tag begins.
//   attribute(name, XmlRun)  The run lies between the quotes.
//   gap(XmlRun)              What stands before a child element. It may be empty.
//   close(XmlRun, end)       The run stands before the end tag, or has no data for `<name/>`.
//   skip(rest, name)         Optional. Where to go on instead of reading this child, or null.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/simd_scan.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_text.hpp"
#include "tree/value/tree.hpp"

namespace save {

/// A stretch of the source that holds no tag, and which kinds of byte it has.
struct XmlRun {
  static constexpr std::uint8_t kNotSpace = 1;
  static constexpr std::uint8_t kLineBreak = 2;
  static constexpr std::uint8_t kMarkup = 4;  ///< A reference, comment, CDATA section or the like.
  static constexpr std::uint8_t kNotPlain = 8;  ///< JSON may need an escape for it.
  static constexpr std::uint8_t kNameStart = 16;
  static constexpr std::uint8_t kName = 32;

  bool has(std::uint8_t wanted) const { return (kinds & wanted) != 0; }

  std::string_view source;
  std::uint8_t kinds;
};

inline constexpr std::array<std::uint8_t, 256> kXmlByteKinds = [] {
  std::array<std::uint8_t, 256> kinds{};
  for (std::size_t byte = 0; byte < kinds.size(); ++byte) {
    const auto is_one_of = [&](std::string_view set) {
      return set.find(static_cast<char>(byte)) != std::string_view::npos;
    };
    const bool starts_name =
        ((byte | 0x20U) >= 'a' && (byte | 0x20U) <= 'z') || byte >= 0x80 || is_one_of("_:");
    kinds[byte] = static_cast<std::uint8_t>(
        (is_one_of(" \t\r\n") ? 0 : XmlRun::kNotSpace) |
        (is_one_of("\r\n") ? XmlRun::kLineBreak : 0) | (is_one_of("&<") ? XmlRun::kMarkup : 0) |
        (byte < 0x20 || is_one_of("\"\\\xED") ? XmlRun::kNotPlain : 0) |  // ED starts a surrogate.
        (starts_name ? XmlRun::kNameStart : 0) |
        (starts_name || is_one_of("0123456789-.") ? XmlRun::kName : 0));
  }
  return kinds;
}();

/// Skip ignores a DOCTYPE that only names a DTD, as that of a plist does.
enum class Doctype : bool { Refuse, Skip };

/// Says that the text is cut short if no tag ends after `offset`, and otherwise `problem`.
Error malformed_xml(std::string_view source, std::size_t offset, std::string_view problem);

template <class Handler>
class XmlScanner {
 public:
  XmlScanner(std::string_view source, Handler& handler)
      : source_(source),
        at_(without_bom(source).data()),
        end_(source.data() + source.size()),
        handler_(handler) {}

  /// An error has a position, and its message starts with the line and column.
  Result<void> scan(Doctype doctype) {
    if (const std::size_t zero = source_.find('\0'); zero != std::string_view::npos) {
      return damage_at(source_, zero, "expected XML, found the byte 0x00");
    }
    SAVE_CHECK(skip_outside());
    if (rest().starts_with("<!")) {
      const std::size_t end = rest().find_first_of("[>");
      if (doctype == Doctype::Refuse || (end != std::string_view::npos && at_[end] == '[')) {
        return damage_at(source_, offset(at_), "it has a DTD, and those are not read");
      }
      at_ = end == std::string_view::npos ? end_ : at_ + end + 1;
      SAVE_CHECK(skip_outside());
    }
    if (!read_root()) {
      return error_;
    }
    SAVE_CHECK(skip_outside());
    return at_ == end_ ? Result<void>() : outside(at_);
  }

 private:
  static std::uint8_t kinds_of(char c) { return kXmlByteKinds[static_cast<unsigned char>(c)]; }
  char peek(std::ptrdiff_t ahead = 0) const { return end_ - at_ > ahead ? at_[ahead] : '\0'; }
  std::string_view rest() const { return {at_, end_}; }
  std::size_t offset(const char* at) const { return static_cast<std::size_t>(at - source_.data()); }

  bool take(char c) {
    const bool there = peek() == c;
    at_ += there ? 1 : 0;
    return there;
  }

  void skip_space() {
    while ((kinds_of(peek()) & XmlRun::kNotSpace) == 0) {
      ++at_;
    }
  }

  // Each step below returns false after putting the reason in `error_`.
  [[gnu::noinline]] bool stop(const char* at, std::string_view problem) {
    error_ = malformed_xml(source_, offset(at), problem);
    return false;
  }

  [[gnu::noinline]] bool stop_too_deep(const char* at) {
    error_ = damage_at(source_, offset(at),
                       fmt::format("nested deeper than the limit of {} levels", kMaxNesting),
                       ErrorCode::Limit);
    return false;
  }

  [[gnu::noinline]] bool stop_at_end_tag(const char* at) {
    return stop(at, fmt::format("expected the end tag </{}>", shortened(open_.back(), 60)));
  }

  Error outside(const char* at) const {
    return damage_at(source_, offset(at), "expected nothing outside the root element");
  }

  Result<void> skip_outside() {
    XmlRun run{};
    if (!read_text(run)) {
      return error_;
    }
    const Result<std::string> text = decode_xml(run.source, XmlPlace::Content);
    return text && trimmed(*text).empty() ? Result<void>() : outside(trimmed(run.source).data());
  }

  std::string_view take_name() {
    const char* begin = at_;
    const char* at = at_;
    if ((kinds_of(peek()) & XmlRun::kNameStart) != 0) {
      while (at != end_ && (kinds_of(*at) & XmlRun::kName) != 0) {
        ++at;
      }
    }
    at_ = at;
    return {begin, at};
  }

  // Returns the kinds of the bytes before the next `last`.
  std::uint8_t skip_to(char last) {
    constexpr std::ptrdiff_t kScalarStretch = 48;
    std::uint8_t kinds = 0;
    for (const char* at = at_;;) {
      const char* const until = at + std::min(end_ - at, kScalarStretch);
      for (; at != until && *at != last; ++at) {
        kinds |= kinds_of(*at);
      }
      if (at != until || at == end_) [[likely]] {
        at_ = at;
        return kinds;
      }
      // Once a text is known not to be blank, ordinary bytes cannot change `kinds`, so they are
      // skipped.
      at += (kinds & XmlRun::kNotSpace) != 0 ? text_run({at, end_}, R"(<&"'\)") : 0;
    }
  }

  // Reads up to the next tag, or to the end.
  bool read_text(XmlRun& run) {
    const char* begin = at_;
    std::uint8_t kinds = skip_to('<');
    while (peek(1) == '!' || peek(1) == '?') {
      const std::size_t size = aside_size(rest());
      if (size == 0) {
        break;
      }
      if (size == std::string_view::npos) {
        return stop(end_, "");
      }
      if (peek(1) == '?' && (kinds_of(peek(2)) & XmlRun::kNameStart) == 0) {
        return stop(at_ + 2, "expected a name after '<?'");
      }
      at_ += size;
      kinds |= XmlRun::kMarkup;
      kinds |= skip_to('<');
    }
    run = {{begin, at_}, kinds};
    return true;
  }

  [[gnu::noinline]] bool check_references(std::string_view text, XmlPlace place) {
    const Result<std::string> decoded = decode_xml(text, place);
    if (!decoded) {
      error_ = damage_at(source_, offset(text.data()) + decoded.error().position->offset,
                         decoded.error().message);
    }
    return static_cast<bool>(decoded);
  }

  [[gnu::flatten]] bool read_root() {
    if (!read_start_tag()) {
      return false;
    }
    while (!open_.empty()) {
      XmlRun run{};
      if (!read_text(run) || (at_ == end_ && !stop(end_, "")) ||
          (run.has(XmlRun::kMarkup) && !check_references(run.source, XmlPlace::Content))) {
        return false;
      }
      const bool closes = peek(1) == '/';
      if (!closes) {
        handler_.gap(run);
      }
      if (!(closes ? read_end_tag(run) : skip_children() || read_start_tag())) {
        return false;
      }
    }
    return true;
  }

  bool skip_children() {
    if constexpr (requires { handler_.skip(rest(), rest()); }) {
      const char* const tag = at_++;
      const char* const next = handler_.skip({tag, end_}, take_name());
      at_ = next == nullptr ? tag : next;
      return next != nullptr;
    } else {
      return false;
    }
  }

  bool read_start_tag() {
    take('<');
    const std::string_view name = take_name();
    if (name.empty()) {
      return stop(at_, "expected an element's name");
    }
    if (open_.size() == kMaxNesting) {
      return stop_too_deep(name.data() - 1);
    }
    handler_.open(name);
    if (peek() != '>' && !read_attributes()) {
      return false;
    }
    const bool closes_itself = take('/');
    if (!take('>')) {
      return stop(at_, "expected an attribute, '>' or '/>'");
    }
    if (closes_itself) {
      handler_.close(XmlRun{}, offset(at_));
    } else {
      open_.emplace_back(name.data(), name.size());
    }
    return true;
  }

  bool read_attributes() {
    names_.clear();
    for (const char* after_last = at_;; after_last = at_) {
      skip_space();
      const std::string_view name = at_ == after_last ? std::string_view() : take_name();
      if (name.empty()) {
        return names_.size() < 2 || check_names_differ();
      }
      skip_space();
      const bool has_sign = take('=');
      skip_space();
      const char quote = peek();
      if (!has_sign || !(take('"') || take('\''))) {
        return stop(at_, "expected '=' and a value in quotes");
      }
      const char* begin = at_;
      const std::uint8_t kinds = skip_to(quote);
      const XmlRun value{{begin, at_}, kinds};
      if (!take(quote)) {
        return stop(end_, "");
      }
      if (value.has(XmlRun::kMarkup) && !check_references(value.source, XmlPlace::DoubleQuoted)) {
        return false;
      }
      names_.push_back(name);
      handler_.attribute(name, value);
    }
  }

  [[gnu::noinline]] bool check_names_differ() {
    std::ranges::sort(names_);
    const auto twin = std::ranges::adjacent_find(names_);
    if (twin != names_.end()) {
      error_ = damage_at(source_, std::max(offset(twin[0].data()), offset(twin[1].data())),
                         fmt::format("the attribute {} appears twice", *twin));
    }
    return twin == names_.end();
  }

  bool read_end_tag(const XmlRun& run) {
    at_ += 2;
    const char* begin = at_;
    const std::string_view name = open_.back();
    // Names are short, so a plain loop is faster than a call of memcmp.
    const bool matches = std::ranges::mismatch(name, rest()).in1 == name.end();
    at_ += matches ? name.size() : 0;
    skip_space();
    if (!matches || !take('>')) {
      return stop_at_end_tag(begin);
    }
    open_.pop_back();
    handler_.close(run, offset(at_));
    return true;
  }

  std::string_view source_;
  const char* at_;
  const char* end_;
  Handler& handler_;
  std::vector<std::string_view> open_;
  std::vector<std::string_view> names_;  // Of the attributes in the current tag.
  Error error_;
};

}  // namespace save
