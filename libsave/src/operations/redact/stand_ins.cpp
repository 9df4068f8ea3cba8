#include "operations/redact/stand_ins.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

#include "base/binary.hpp"
#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "operations/redact/forms.hpp"

namespace save::redaction {
namespace {

// A 9 in `shape` stands for any digit.
bool starts_in_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text.substr(0, shape.size()), shape, [](char c, char want) {
    return want == '9' ? is_digit(c) : c == want;
  });
}

bool is_hex_id(std::string_view text) {
  return text.size() >= 8 && text.find_first_not_of("0123456789abcdef-:{}") == std::string::npos;
}

}  // namespace

bool is_number(std::string_view text) {
  const auto take_digits = [&] {
    const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
    text.remove_prefix(count);
    return count;
  };
  const auto take = [&](std::string_view any) {
    const bool is_there = !text.empty() && any.find(text[0]) != std::string_view::npos;
    text.remove_prefix(is_there ? 1 : 0);
    return is_there;
  };
  take("-");
  if ((!take("0") && take_digits() == 0) || (take(".") && take_digits() == 0)) {
    return false;
  }
  if (take("eE")) {
    take("+-");
    return take_digits() > 0 && text.empty();
  }
  return text.empty();
}

std::uint64_t StandIns::between(std::uint64_t least, std::uint64_t most) {
  return std::uniform_int_distribution<std::uint64_t>(least, most)(entropy_);
}

// The stand-in needs as many bits as the original, so that it fits the game's field and is stored
// in the same width.
std::string StandIns::integer(std::string_view original) {
  const bool negative = original.starts_with('-');
  const std::string_view digits = original.substr(negative ? 1 : 0);
  const std::optional<std::uint64_t> value = parse_integer<std::uint64_t>(digits);
  if (!value) {
    std::string drawn = characters(original, false);
    drawn[negative ? 1 : 0] = static_cast<char>(between('2', '9'));
    return drawn;
  }
  std::uint64_t least = digits.size() == 1 ? 0 : 1;
  for (std::size_t i = 1; i < digits.size(); ++i) {
    least *= 10;
  }
  std::uint64_t most = digits.size() == 20 ? std::numeric_limits<std::uint64_t>::max()
                                           : std::max<std::uint64_t>(least, 1) * 10 - 1;
  for (const unsigned bits : {5U, 7U, 8U, 15U, 16U, 31U, 32U, 53U, 63U}) {
    const std::uint64_t first = (std::uint64_t{1} << bits) + (negative ? 1 : 0);
    if (bits > 5 || negative) {
      least = *value >= first ? std::max(least, first) : least;
      most = *value < first ? std::min(most, first - 1) : most;
    }
  }
  return (negative ? "-" : "") +
         std::to_string(between(std::max<std::uint64_t>(least, negative), most));
}

// If the original is exact as a 32-bit or 64-bit float, the stand-in is too.
std::string StandIns::fraction(std::string_view original) {
  constexpr int kMostTries = 2000;
  const std::size_t width = exact_float_bits(original, 4)   ? 4
                            : exact_float_bits(original, 8) ? 8
                                                            : 0;
  const std::size_t end = std::min(original.find('e'), original.size());
  const std::size_t point = std::min(original.find('.'), end);
  std::string drawn;
  for (int tries = 0; tries < kMostTries; ++tries) {
    drawn = characters(original.substr(0, end), false).append(original.substr(end));
    const std::size_t first = original.starts_with('-') ? 1 : 0;
    if (point - first > 1 || original[first] != '0') {
      drawn[first] = static_cast<char>(between('1', '9'));
    } else {
      drawn[first] = '0';
    }
    // A 32-bit float that was printed as a double has many digits, and random digits would almost
    // never be such a float. Round to one instead.
    if (const auto bits = float_bits(drawn, 4); width == 4 && end - first > 10 && bits) {
      const std::string wide = fmt::format(
          "{}", static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(*bits))));
      drawn = wide.size() == drawn.size() ? wide : drawn;
    }
    if (width == 0 || exact_float_bits(drawn, width)) {
      break;
    }
  }
  return drawn;
}

std::string StandIns::ipv4(std::string_view original) {
  constexpr std::array<std::uint64_t, 4> kFirst{1, 10, 100, 224};
  std::string drawn;
  while (!is_ipv4(drawn)) {
    drawn.clear();
    for (std::string_view rest = original; !rest.empty();) {
      const std::size_t digits = take_until(rest, '.').size();
      drawn += (drawn.empty() ? "" : ".") +
               std::to_string(between(kFirst.at(digits - 1), kFirst.at(digits) - 1));
    }
  }
  return drawn;
}

// The game must still be able to parse it. A time zone stays.
std::string StandIns::date(std::string_view original) {
  std::string drawn =
      fmt::format("{}-{:02}-{:02}", between(1971, 2020), between(1, 12), between(1, 28));
  std::string_view rest = original.substr(drawn.size());
  if (!starts_in_shape(rest, "t99:99:99") && !starts_in_shape(rest, " 99:99:99")) {
    return drawn + characters(rest, false);
  }
  drawn +=
      fmt::format("{}{:02}:{:02}:{:02}", rest[0], between(0, 23), between(0, 59), between(0, 59));
  rest = original.substr(drawn.size());
  const bool is_zone = rest.find_first_not_of("0123456789.:+-z") == std::string_view::npos;
  return drawn + (is_zone ? std::string(rest) : characters(rest, false));
}

// Consonants and vowels alternate, so that the stand-in for a name can be pronounced.
std::string StandIns::characters(std::string_view original, bool is_hex) {
  const auto one_of = [this](std::string_view all) { return all[between(0, all.size() - 1)]; };
  const auto is_kept = [](char c) {
    return static_cast<unsigned char>(c) < 0x80 && !is_letter(c) && !is_digit(c);
  };
  const bool is_short = original.size() <= 3;
  std::string drawn;
  while (!original.empty()) {
    const Character next = first_character(original);
    const char c = original[0];
    original.remove_prefix(next.size);
    if (is_kept(c)) {
      drawn += c;
    } else if (is_digit(c)) {
      drawn += one_of("0123456789");
    } else if (is_letter(c)) {
      drawn += one_of(is_hex                  ? "abcdef"
                      : is_short              ? "abcdefghijklmnopqrstuvwxyz"
                      : drawn.size() % 2 == 0 ? "bdfghjklmnprstvwz"
                                              : "aeiou");
    } else if (next.stray) {
      drawn += static_cast<char>(between(0xE0, 0xF6));
    } else if (next.code >= 0x1E00 && next.code < 0x1F00) {
      append_utf8(drawn, static_cast<char32_t>(0x1EA1 + 2 * between(0, 44)));
    } else {
      append_utf8(drawn, static_cast<char32_t>(next.size == 4      ? between(0x1F400, 0x1F43E)
                                               : next.size == 3    ? between(0x4E00, 0x9FA5)
                                               : next.code < 0x250 ? between(0xE0, 0xF6)
                                                                   : between(0x430, 0x44F)));
    }
  }
  return drawn;
}

std::string StandIns::draw(PrivateKind kind, std::string_view original) {
  if (is_steam_id(original)) {
    return std::to_string(kFirstSteamId + between(1, 2'000'000'000));
  }
  if (is_number(original) &&
      !(is_hex_id(original) && holds_any_of(original, "e") && !holds_any_of(original, "-"))) {
    return is_integer_text(original) ? integer(original) : fraction(original);
  }
  if (is_ipv4(original)) {
    return ipv4(original);
  }
  if (starts_in_shape(original, "9999-99-99")) {
    return date(original);
  }
  const std::size_t end = kind == PrivateKind::Email ? original.rfind('.') : original.size();
  std::string drawn =
      characters(original.substr(0, end), kind == PrivateKind::IpAddress || is_hex_id(original));
  // A name of nothing but punctuation would otherwise be its own stand-in.
  if (std::ranges::none_of(
          drawn, [](char c) { return is_letter(c) || is_digit(c) || !is_printable_ascii(c); })) {
    std::ranges::generate(drawn, [this] { return static_cast<char>(between('a', 'z')); });
  }
  return drawn.append(original.substr(end));
}

}  // namespace save::redaction
