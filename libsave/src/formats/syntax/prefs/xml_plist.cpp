// Property lists in XML. libplist would rewrite the whole file, and reads a bad number as 0, so
// these are spliced like any other XML.
#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/prefs/text_file.hpp"
#include "formats/syntax/xml/xml_text.hpp"

namespace save::prefs {
namespace {

class XmlPlist final : public XmlFile {
 public:
  Result<void> load(Bytes source) {
    SAVE_TRY(root, open(std::move(source), Flavour::PlistXml, Doctype::Skip));
    if (root.children.size() != 1 || root.children[0].name != "dict") {
      return damaged(root, "a plist of preferences holds one <dict>");
    }
    const XmlElement& dict = root.children[0];
    header = fmt::format("{} {}", root.name, attribute_of(root, "version"));
    note_other_attributes(root, {"version"});
    note_stray_text(root);
    note_other_attributes(dict);
    set_parent(dict, "\t");
    return each_member(dict, [&](const XmlElement& name, const XmlElement& value) -> Result<void> {
      const std::string key = *text_in(name);
      dictionaries_ = 0;
      SAVE_TRY(setting, setting_of(key, value));
      add({.key = key, .setting = std::move(setting), .stored_as = std::to_string(dictionaries_)},
          name, value, content_of(name), content_of(value));
      return {};
    });
  }

 private:
  using Visit = std::function<Result<void>(const XmlElement&, const XmlElement&)>;

  Error damaged(const XmlElement& element, std::string_view problem) const {
    return damage_at(text_.view(),
                     static_cast<std::size_t>(element.whole.data() - text_.view().data()), problem);
  }

  Result<void> each_member(const XmlElement& dict, const Visit& visit) {
    note_stray_text(dict);
    for (std::size_t i = 0; i < dict.children.size(); i += 2) {
      const XmlElement& name = dict.children[i];
      if (name.name != "key" || !text_in(name) || i + 1 == dict.children.size() ||
          dict.children[i + 1].name == "key") {
        return damaged(name, "expected a <key> and then its value");
      }
      note_other_attributes(name);
      SAVE_CHECK(visit(name, dict.children[i + 1]));
    }
    return {};
  }

  Result<Setting> setting_of(const std::string& key, const XmlElement& element) {
    note_other_attributes(element);
    if (element.name == "dict" || element.name == "array") {
      return container_of(key, element);
    }
    std::optional<std::string> text = text_in(element);
    if (element.name == "integer" || element.name == "real") {
      const auto number = number_from(element.name == "real" ? Type::Float : Type::Int, text);
      return number ? *number
                    : unreadable(key, element, "not a valid " + std::string(element.name));
    }
    if (text && element.name == "string") {
      return Setting{Type::Text, std::move(*text)};
    }
    if (text && trimmed(*text).empty() && (element.name == "true" || element.name == "false")) {
      return Setting{Type::Other, std::string(element.name)};
    }
    if (const auto data = text && element.name == "data" ? from_base64(*text) : std::nullopt) {
      return tagged("data", to_base64(*data));
    }
    return text && element.name == "date" ? tagged("date", trimmed(*text))
                                          : tagged("xml", element.whole);
  }

  Result<Setting> container_of(const std::string& key, const XmlElement& element) {
    const bool is_dict = element.name == "dict";
    dictionaries_ += is_dict ? 1U : 0U;
    std::string json = is_dict ? "{" : "[";
    const Visit append = [&](const XmlElement& name, const XmlElement& value) -> Result<void> {
      SAVE_TRY(setting, setting_of(key, value));
      append_json(json, is_dict ? text_in(name) : std::nullopt, json_of(setting));
      return {};
    };
    if (is_dict) {
      SAVE_CHECK(each_member(element, append));
    } else {
      note_stray_text(element);
    }
    for (std::size_t i = 0; !is_dict && i < element.children.size(); ++i) {
      SAVE_CHECK(append(element, element.children[i]));
    }
    return Setting{Type::Other, json + (is_dict ? '}' : ']')};
  }

  Result<std::string> name_text(const std::string& key, std::size_t /*section*/) const override {
    return encode_xml(key, XmlPlace::Content);
  }

  Result<std::string> value_text(const Setting& setting, const EntrySpots* /*old*/) const override {
    return setting.type == Type::Float ? fmt::format("{}", double{float_of(setting)})
                                       : encode_xml(setting.value, XmlPlace::Content);
  }

  std::string entry_text(const std::string& name, const std::string& value, Type type,
                         const std::string& lead) const override {
    return fmt::format("<key>{0}</key>{1}<{2}>{3}</{2}>", name, lead,
                       type == Type::Int     ? "integer"
                       : type == Type::Float ? "real"
                                             : "string",
                       value);
  }

  std::size_t dictionaries_ = 0;  // The number of dictionaries seen in the current entry.
};

}  // namespace

Result<FilePtr> read_xml_plist(Bytes bytes) {
  return load_file<XmlPlist>(std::move(bytes));
}

}  // namespace save::prefs
