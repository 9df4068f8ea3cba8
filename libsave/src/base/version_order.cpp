#include "base/version_order.hpp"

#include <algorithm>
#include <limits>

#include "base/error.hpp"
#include "base/strings.hpp"

namespace save {
namespace {

constexpr std::string_view kDigits = "0123456789";

struct VersionText {
  std::vector<std::string_view> numbers;
  std::string_view suffix;  // Without any +build part, which does not affect the order.
  bool is_date = false;
};

bool starts_like_date(std::string_view text) {
  constexpr std::string_view kForm = "0000-00-00";
  return text.size() >= kForm.size() &&
         std::equal(kForm.begin(), kForm.end(), text.begin(),
                    [](char form, char c) { return form == '-' ? c == '-' : is_digit(c); });
}

VersionText split_version(std::string_view text) {
  if (text.starts_with('v') || text.starts_with('V')) {
    text.remove_prefix(1);
  }
  VersionText split{{}, {}, starts_like_date(text)};
  for (std::size_t sign = text.starts_with('-') ? 1 : 0;; sign = 0) {
    const std::size_t end = std::min(text.find_first_not_of(kDigits, sign), text.size());
    split.numbers.push_back(text.substr(0, end));
    text.remove_prefix(end);
    const char between = split.is_date && split.numbers.size() < 3 ? '-' : '.';
    if (text.size() < 2 || text[0] != between || !is_digit(text[1])) {
      break;
    }
    text.remove_prefix(1);
  }
  // In a date, a plus sign starts the time zone and not a build part.
  split.suffix = split.is_date ? text : text.substr(0, text.find('+'));
  return split;
}

// The suffix in lower case, with a 0 for each run of digits.
std::string form_of_suffix(std::string_view suffix) {
  std::string form;
  for (const char c : lowercase(suffix)) {
    if (!is_digit(c) || !form.ends_with('0')) {
      form += is_digit(c) ? '0' : c;
    }
  }
  return form;
}

// Numbers come before letters, as in a semantic version.
std::vector<std::int64_t> rank_of_suffix(std::string_view suffix, bool is_semver) {
  constexpr std::int64_t kFirstLetter = std::numeric_limits<std::int64_t>::max() - 255;
  if (suffix.empty()) {
    return {};
  }
  const std::string text = is_semver ? std::string(suffix) : lowercase(suffix);
  std::vector<std::int64_t> rank{text[0] == '-' ? -1 : 1};
  for (std::size_t i = text[0] == '-' ? 1 : 0; i < text.size();) {
    const std::size_t end = std::min(text.find_first_not_of(kDigits, i), text.size());
    const bool is_whole_part =
        i > 0 && (text[i - 1] == '.' || i == 1) && (end == text.size() || text[end] == '.');
    const auto number = parse_integer<std::int64_t>(std::string_view(text).substr(i, end - i));
    if (number && (is_whole_part || !is_semver)) {
      rank.push_back(*number);
      i = end;
    } else {
      rank.push_back(text[i] == '.' ? -1 : kFirstLetter + static_cast<unsigned char>(text[i]));
      ++i;
    }
  }
  return rank;
}

bool is_unity_stage(const std::string& form) {
  return form == "a0" || form == "b0" || form == "f0" || form == "p0";
}

// The word of "-rc0", "-rc.0" or "-rc". Empty for any other form.
std::string stage_of(const std::string& form) {
  const std::size_t end = form.find_last_not_of(".0") + 1;
  return form.starts_with('-') ? form.substr(1, end - 1) : "";
}

bool are_suffixes_in_doubt(const std::string& a, const std::string& b) {
  const auto is_stage = [](const std::string& form) {
    const std::string stage = stage_of(form);
    return stage == "alpha" || stage == "beta" || stage == "rc";
  };
  if (a.empty() || b.empty()) {
    const std::string stage = stage_of(a + b);
    return !is_stage(a + b) && stage != "pre" && stage != "preview" && stage != "dev" &&
           stage != "snapshot";
  }
  return a != b && !(is_unity_stage(a) && is_unity_stage(b)) &&
         !(is_stage(a) && is_stage(b) && stage_of(a) != stage_of(b));
}

}  // namespace

Result<Version> VersionOrder::read(std::string_view text) const {
  constexpr std::size_t kLongestSuffix = 100;
  constexpr std::size_t kDecimalPlaces = 18;
  Version version = Version::named(std::string(text));
  if (kind_ == Kind::Listed) {
    const auto name = std::ranges::find(names_, text);
    if (name == names_.end()) {
      return fail(ErrorCode::Refused, "is not in the list \"versionOrder\"");
    }
    version.components_ = {name - names_.begin()};
    return version;
  }
  if (const auto whole = parse_integer<std::uint32_t>(text)) {
    version.components_ = {*whole};
    return version;
  }
  if (const auto hash = text.starts_with("0x") ? parse_integer<std::uint32_t>(text.substr(2), 16)
                                               : std::nullopt) {
    return Version::hash(*hash);
  }
  const VersionText split = split_version(text);
  const bool is_decimal = kind_ == Kind::Decimal;
  bool is_known = !text.starts_with("0x") &&
                  text.size() <= kLongestSuffix + split.numbers.size() * 20 &&
                  std::ranges::all_of(text, is_printable_ascii) && split.suffix != "." &&
                  !split.suffix.starts_with("..") && !split.suffix.starts_with(".-") &&
                  (!is_decimal || (split.numbers.size() <= 2 && !text.starts_with('-')));
  for (const std::string_view digits : split.numbers) {
    std::string padded(digits);
    if (is_decimal && !version.components_.empty()) {
      is_known = is_known && digits.size() <= kDecimalPlaces;
      padded.resize(kDecimalPlaces, '0');
    }
    const auto number = parse_integer<std::int64_t>(padded);
    is_known = is_known && number;
    version.components_.push_back(number.value_or(0));
  }
  if (!is_known) {
    return fail(ErrorCode::Refused, "{}",
                is_decimal ? "is not a decimal number, but \"versionOrder\" is \"decimal\""
                           : "is not like 3, 2.0.4, 0.4.3f3 or 2024-03-15. For any other form, "
                             "list the versions in \"versionOrder\"");
  }
  version.suffix_ = rank_of_suffix(split.suffix, kind_ == Kind::Semver);
  return version;
}

bool VersionOrder::is_in_doubt(const Version& a, const Version& b) const {
  if (kind_ != Kind::Unstated || a == b || a.is_hash() || b.is_hash()) {
    return false;
  }
  const VersionText first = split_version(a.text());
  const VersionText second = split_version(b.text());
  Version bare_a = a;
  Version bare_b = b;
  bare_a.suffix_.clear();
  bare_b.suffix_.clear();
  return first.is_date != second.is_date ||
         (bare_a == bare_b &&
          are_suffixes_in_doubt(form_of_suffix(first.suffix), form_of_suffix(second.suffix)));
}

bool VersionOrder::may_be_decimals(const Version& a, const Version& b) const {
  const Result<Version> first = VersionOrder(Kind::Decimal).read(a.text());
  const Result<Version> second = VersionOrder(Kind::Decimal).read(b.text());
  return kind_ == Kind::Unstated && first && second && (*first <=> *second) != (a <=> b);
}

}  // namespace save
