#include "formats/syntax/prefs/text_file.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/xml/xml_text.hpp"
#include "tree/value/splice.hpp"

namespace save::prefs {
namespace {

// The white space in `source` that comes just before `part`.
std::string_view space_before(std::string_view source, std::string_view part) {
  const std::string_view before(source.data(), part.data());
  return before.substr(before.find_last_not_of(" \t\r\n") + 1);
}

}  // namespace

Result<std::string> TextFile::written(std::span<const Change> changes) const {
  std::vector<Splice> splices;
  const auto replace = [&](const Spot& spot, const std::string& text) {
    const auto begin = static_cast<std::size_t>(spot.text.data() - text_.view().data());
    splices.push_back({begin, begin + spot.text.size(), spot.before + text + spot.after});
  };
  std::map<std::size_t, std::string> added;  // By section.
  for (const Change& change : changes) {
    const EntrySpots* old = change.entry ? &spots_[*change.entry] : nullptr;
    if (!change.setting) {
      replace({old->whole}, "");
      continue;
    }
    const bool new_name = old == nullptr || entries[*change.entry].key != change.key;
    const bool new_value = old == nullptr || entries[*change.entry].setting != *change.setting;
    SAVE_TRY(name, new_name ? name_text(change.key, change.section) : std::string());
    SAVE_TRY(value, new_value ? value_text(*change.setting, old) : std::string());
    if (old == nullptr) {
      const std::string& lead = ends_[change.section].lead;
      added[change.section] += lead + entry_text(name, value, change.setting->type, lead);
      continue;
    }
    if (new_name) {
      replace(old->name, name);
    }
    if (new_value) {
      replace(old->value, value);
    }
  }
  for (const auto& [section, text] : added) {
    replace(ends_[section].spot, text);
  }
  put_in_order(splices);
  return encoded(apply_splices(text_.view(), splices));
}

Result<XmlElement> XmlFile::open(Bytes source, Flavour kind, Doctype doctype) {
  flavour = kind;
  text_ = bytes = std::move(source);
  sections.emplace_back();
  return read_xml(text_.view(), doctype);
}

void XmlFile::set_parent(const XmlElement& parent, std::string_view indent) {
  if (!parent.children.empty()) {
    const std::string_view last = parent.children.back().whole;
    const std::string_view space = space_before(text_.view(), last);
    const std::size_t line = space.rfind(space.find('\r') == std::string_view::npos ? '\n' : '\r');
    ends_.push_back({{last.substr(last.size())},
                     std::string(space.substr(line == std::string_view::npos ? 0 : line))});
    return;
  }
  const std::string line_end = text_.view().find('\r') == std::string_view::npos ? "\n" : "\r\n";
  Spot spot = content_of(parent);
  spot.after.insert(0, parent.content.empty() ? line_end : "");
  spot.text = parent.is_self_closing() ? spot.text : spot.text.substr(0, 0);
  ends_.push_back({spot, line_end + std::string(indent)});
}

void XmlFile::add(Entry entry, const XmlElement& first, const XmlElement& last, Spot name,
                  Spot value) {
  entries.push_back(std::move(entry));
  spots_.push_back({{space_before(text_.view(), first.whole).begin(), last.whole.end()},
                    std::move(name),
                    std::move(value)});
}

Setting XmlFile::unreadable(const std::string& key, const XmlElement& element,
                            std::string_view why) {
  findings.push_back({.code = "unreadable-pref",
                      .severity = Severity::Error,
                      .message = fmt::format("the value of \"{}\" is {}", key, why)});
  return tagged("xml", element.whole);
}

void XmlFile::note_other_attributes(const XmlElement& element,
                                    std::initializer_list<std::string_view> known) {
  for (const XmlAttribute& attribute : element.attributes) {
    if (std::ranges::count(known, attribute.name) == 0) {
      unread += fmt::format("<{} {} {}={}>", element.name, attribute_of(element, "name"),
                            attribute.name, quote(attribute.value));
    }
  }
}

void XmlFile::note_stray_text(const XmlElement& element) {
  for (std::size_t i = 0; i <= element.children.size(); ++i) {
    const std::string text = *decode_xml(element.gap(i), XmlPlace::Content);
    if (!trimmed(text).empty()) {
      unread +=
          fmt::format("<{} {}>{}", element.name, attribute_of(element, "name"), trimmed(text));
    }
  }
}

Spot XmlFile::content_of(const XmlElement& element) {
  if (!element.is_self_closing()) {
    return {element.content};
  }
  const std::string_view slash = element.whole.substr(element.whole.size() - 2);
  return {{space_before(element.whole, slash).begin(), slash.end()},
          ">",
          fmt::format("</{}>", element.name)};
}

std::optional<std::string> XmlFile::text_in(const XmlElement& element) {
  Result<std::string> text = decode_xml(element.content, XmlPlace::Content);
  return text && element.children.empty() ? std::optional(std::move(*text)) : std::nullopt;
}

std::string XmlFile::attribute_of(const XmlElement& element, std::string_view name) {
  const XmlAttribute* attribute = element.attribute(name);
  return attribute == nullptr ? "" : *decode_xml(attribute->value, XmlPlace::DoubleQuoted);
}

std::optional<Setting> XmlFile::number_from(Type type, const std::optional<std::string>& text) {
  const std::string_view digits = text ? trimmed(*text) : "";
  if (type == Type::Float) {
    return float_setting(digits.substr(digits.starts_with('+') ? 1 : 0));
  }
  if (const auto number = parse_integer<std::int64_t>(digits)) {
    return Setting{Type::Int, std::to_string(*number)};
  }
  const auto large = parse_integer<std::uint64_t>(digits);
  return large ? std::optional(Setting{Type::Int, std::to_string(*large)}) : std::nullopt;
}

}  // namespace save::prefs
