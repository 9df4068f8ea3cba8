#include "formats/damage/encoding.hpp"

#include "base/error.hpp"
#include "base/simd_scan.hpp"
#include "base/utf8.hpp"

namespace save {

std::vector<Finding> check_characters(std::string_view text, LoneEscapeFinder find_escape) {
  constexpr std::size_t kNowhere = std::string_view::npos;
  const std::size_t plain = plain_run(text);
  const std::size_t further = find_not_utf8(text.substr(plain));
  const std::size_t odd = further == kNowhere ? kNowhere : plain + further;
  const bool is_stray = odd != kNowhere && first_character(text.substr(odd)).stray;
  std::size_t surrogate = is_stray ? kNowhere : odd;
  if (surrogate == kNowhere && find_escape != nullptr) {
    surrogate = find_escape(text, plain);
  }
  std::vector<Finding> findings;
  warn_at(findings, "stray-bytes", text, is_stray ? odd : kNowhere,
          "bytes that are not UTF-8, as from an 8-bit code page; they are kept as they are");
  warn_at(findings, "lone-surrogate", text, surrogate,
          "half of a surrogate pair; it is kept as it is");
  return findings;
}

void warn_at(std::vector<Finding>& findings, const char* code, std::string_view text,
             std::size_t offset, std::string_view message) {
  if (offset != std::string_view::npos) {
    findings.push_back(to_finding(code, Severity::Warning, {}, damage_at(text, offset, message)));
  }
}

}  // namespace save
