// The Linux `prefs` file: <pref name="KEY" type="TYPE">VALUE</pref>, with strings in base64.
#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/prefs/text_file.hpp"
#include "formats/syntax/xml/xml_text.hpp"

namespace save::prefs {
namespace {

class LinuxFile final : public XmlFile {
 public:
  Result<void> load(Bytes source) {
    SAVE_TRY(root, open(std::move(source), Flavour::Linux));
    set_parent(root, "\t");
    header = fmt::format("version {}.{}", attribute_of(root, "version_major"),
                         attribute_of(root, "version_minor"));
    note_other_attributes(root, {"version_major", "version_minor"});
    note_stray_text(root);
    for (const XmlElement& element : root.children) {
      const XmlAttribute* name = element.attribute("name");
      const std::string key =
          name == nullptr ? '<' + std::string(element.name) + '>' : attribute_of(element, "name");
      note_other_attributes(element, {"name", "type"});
      unread += name == nullptr ? key : "";
      add({key, setting_of(key, element)}, element, element,
          {name == nullptr ? element.name : name->value}, content_of(element));
    }
    return {};
  }

 private:
  Setting setting_of(const std::string& key, const XmlElement& element) {
    const std::string type = element.name == "pref" ? attribute_of(element, "type") : "";
    const std::optional<std::string> text = text_in(element);
    if (type == "string") {
      std::optional<std::string> value = text ? from_base64(*text) : std::nullopt;
      return value ? Setting{Type::Text, std::move(*value)}
                   : unreadable(key, element, "not base64");
    }
    if (type != "int" && type != "float") {
      return tagged("xml", element.whole);
    }
    const auto number = number_from(type == "int" ? Type::Int : Type::Float, text);
    return number ? *number : unreadable(key, element, "not a valid " + type);
  }

  Result<std::string> name_text(const std::string& key, std::size_t /*section*/) const override {
    return encode_xml(key, XmlPlace::DoubleQuoted);
  }

  // A whole float has no decimal point.
  Result<std::string> value_text(const Setting& setting, const EntrySpots* /*old*/) const override {
    return setting.type == Type::Text    ? to_base64(setting.value)
           : setting.type == Type::Float ? fmt::format("{}", float_of(setting))
                                         : setting.value;
  }

  std::string entry_text(const std::string& name, const std::string& value, Type type,
                         const std::string& /*lead*/) const override {
    return fmt::format(R"(<pref name="{}" type="{}">{}</pref>)", name, type_name(type), value);
  }
};

}  // namespace

Result<FilePtr> read_linux(Bytes bytes) {
  return load_file<LinuxFile>(std::move(bytes));
}

}  // namespace save::prefs
