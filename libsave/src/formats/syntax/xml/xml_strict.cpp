#include "formats/syntax/xml/xml_strict.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <string>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/xml/xml_text.hpp"

namespace save {
namespace {

class StrictXmlCheck {
 public:
  explicit StrictXmlCheck(std::string_view text) : text_(text) {}

  std::vector<Finding> run() {
    const auto* control = std::ranges::find_if(
        text_, [](char c) { return static_cast<unsigned char>(c) < ' ' && !is_space(c); });
    if (control != text_.end()) {
      warn({control, 1}, "a control character");
    }
    for (std::string_view rest = text_; !rest.empty();) {
      rest.remove_prefix(check_next(rest).size());
    }
    return std::move(findings_);
  }

 private:
  void warn(std::string_view place, std::string_view what, std::string_view name = {}) {
    if (kinds_.insert(what).second) {
      findings_.push_back(to_finding(
          "not-strict-xml", Severity::Warning, {},
          damage_at(
              text_, static_cast<std::size_t>(place.data() - text_.data()),
              fmt::format("{}{}, which strict XML readers such as .NET's refuse", what, name))));
    }
  }

  // Checks the tag, comment or text that `rest` starts with, and returns it.
  std::string_view check_next(std::string_view rest) {
    const auto through = [&](std::string_view close, std::size_t from) {
      const std::size_t end = rest.find(close, from);
      return end == std::string_view::npos ? rest : rest.substr(0, end + close.size());
    };
    if (rest.starts_with("<!--")) {
      const std::string_view comment = through("-->", 4);
      if (const std::size_t dashes = comment.find("--", 4); dashes < comment.size() - 3) {
        warn(comment.substr(dashes), "-- inside a comment");
      }
      return comment;
    }
    if (rest.starts_with("<![CDATA[")) {
      return through("]]>", 0);
    }
    if (rest.starts_with("<?")) {
      if (lowercase(rest.substr(2, rest.find_first_of(" \t\r\n?", 2) - 2)) == "xml" &&
          rest.data() != without_bom(text_).data()) {
        warn(rest, "an XML declaration that is not at the very start");
      }
      return through("?>", 2);
    }
    if (rest.starts_with('<')) {
      const std::string_view tag = rest.substr(0, end_of_tag(rest, 0));
      check_tag(tag);
      return tag;
    }
    const std::string_view content = rest.substr(0, rest.find('<'));
    if (const std::size_t at = content.find("]]>"); at != std::string_view::npos) {
      warn(content.substr(at), "]]> in text");
    }
    return content;
  }

  void check_tag(std::string_view tag) {
    if (tag.starts_with("<!")) {
      return;
    }
    if (!tag.starts_with("</")) {
      check_start_tag(tag);
    }
    if ((tag.starts_with("</") || tag.ends_with("/>")) && !scopes_.empty()) {
      for (const std::string_view prefix : scopes_.back()) {
        --declared_[prefix];
      }
      scopes_.pop_back();
    }
  }

  void check_start_tag(std::string_view tag) {
    scopes_.emplace_back();
    std::vector<std::string_view> names{tag.substr(1, tag.find_first_of(" \t\r\n/>") - 1)};
    std::string_view rest = tag.substr(1 + names[0].size());
    while (rest.find('=') != std::string_view::npos) {
      const std::string_view name = trimmed(take_until(rest, '='));
      rest = trimmed(rest);
      rest.remove_prefix(std::min(rest.find(rest[0], 1), rest.size() - 1) + 1);
      if (name.starts_with("xmlns:")) {
        ++declared_[scopes_.back().emplace_back(name.substr(6))];
      } else {
        names.push_back(name);
      }
    }
    for (const std::string_view name : names) {
      const std::string_view prefix = name.substr(0, name.find(':'));
      if (prefix != name && prefix != "xml" && declared_[prefix] == 0) {
        warn(name, "a prefix that no xmlns declares, in ", name);
      }
    }
  }

  std::string_view text_;
  std::vector<std::vector<std::string_view>> scopes_;  // The prefixes of each open element.
  std::map<std::string_view, std::size_t> declared_;
  std::set<std::string_view> kinds_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check_strict_xml(std::string_view text) {
  return StrictXmlCheck(text).run();
}

}  // namespace save
