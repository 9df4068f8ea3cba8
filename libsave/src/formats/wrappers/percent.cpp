#include "formats/wrappers/percent.hpp"

#include <array>

#include "base/encodings.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

// The marks that each encoder leaves as they are: encodeURIComponent, RFC 3986 and encodeURI.
constexpr std::array<std::string_view, 3> kUnescapedMarks{"-_.~!*'()", "-_.~",
                                                          "-_.~!*'();/?:@&=+$,#"};

std::string escaped_but_for(std::string_view marks, std::string_view text) {
  return percent_encoded(text, [&](char c) {
    return !is_letter(c) && !is_digit(c) && marks.find(c) == std::string_view::npos;
  });
}

// An encoder is chosen only if it reproduces these bytes exactly, so a + is never misread.
std::optional<WrapperBid> open_percent(std::string_view bytes, const ReadOptions& /*options*/) {
  if (!bytes.starts_with("%7B") && !bytes.starts_with("%5B") && !bytes.starts_with("%3C")) {
    return std::nullopt;
  }
  const std::string_view text = trimmed(bytes);
  std::string content = percent_decoded(text);
  for (const std::string_view marks : kUnescapedMarks) {
    if (escaped_but_for(marks, content) == text) {
      const auto wrap = [marks,
                         after = std::string(bytes.substr(text.size()))](std::string_view next) {
        return Result<std::string>(escaped_but_for(marks, next) + after);
      };
      return WrapperBid{Confidence::Complete,
                        UnwrappedLayer{{&kPercent, wrap}, std::move(content)}};
    }
  }
  return std::nullopt;
}

}  // namespace

constinit const Wrapper kPercent{.id = "percent-encoding", .open = open_percent};

}  // namespace save
