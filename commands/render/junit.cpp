#include "render/junit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "save/text.hpp"

namespace savetool {
namespace {

// XML can hold no control character, nor U+FFFE and U+FFFF, even as a reference.
std::string xml_line(std::string_view text) {
  std::string out;
  for (const char c : save::printable(text)) {
    out += c == '&'   ? "&amp;"
           : c == '<' ? "&lt;"
           : c == '>' ? "&gt;"
           : c == '"' ? "&quot;"
                      : std::string(1, c);
    if (out.ends_with("\xEF\xBF\xBE") || out.ends_with("\xEF\xBF\xBF")) {
      out.replace(out.size() - 3, 3, c == '\xBE' ? "\\ufffe" : "\\uffff");
    }
  }
  return out;
}

std::string xml_lines(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find('\n'), text.size());
    out += xml_line(text.substr(0, end)) + '\n';
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return out;
}

}  // namespace

std::string junit_document(std::span<const JunitCase> cases, const std::string& messages) {
  const auto errors = std::ranges::count(cases, true, &JunitCase::is_error);
  const auto failures = std::ranges::count_if(
      cases, [](const JunitCase& each) { return each.failure && !each.is_error; });
  const std::string counts =
      fmt::format(R"(tests="{}" failures="{}" errors="{}")", cases.size(), failures, errors);
  std::string xml = fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="savetool" {0}>
  <testsuite name="replay" {0}>
)",
                                counts);
  for (const JunitCase& each : cases) {
    xml += fmt::format(R"(    <testcase classname="{}" name="{}")", xml_line(each.suite),
                       xml_line(each.name));
    xml += !each.failure ? "/>\n"
                         : fmt::format(">\n      <{0} message=\"{1}\">{2}</{0}>\n    </testcase>\n",
                                       each.is_error ? "error" : "failure", xml_line(*each.failure),
                                       xml_lines(each.details));
  }
  if (!messages.empty()) {
    xml += "    <system-err>" + xml_lines(messages) + "</system-err>\n";
  }
  return xml + "  </testsuite>\n</testsuites>\n";
}

}  // namespace savetool
