// Android's shared preferences, in which Unity percent-encodes both keys and strings.
#include <utility>

#include "core/binary.hpp"
#include "core/error.hpp"
#include "core/strings.hpp"
#include "syntax/prefs/flavours.hpp"
#include "syntax/prefs/text_file.hpp"

namespace save::prefs {
namespace {

// The result needs no escapes of XML's own.
std::string android_encoded(std::string_view text) {
  return percent_encoded(text, [](char c) {
    return !is_letter(c) && !is_digit(c) && c != '.' && c != '-' && c != '_';
  });
}

class AndroidFile final : public XmlFile {
 public:
  Result<void> load(Bytes source) {
    SAVE_TRY(root, open(std::move(source), Flavour::Android));
    set_parent(root, "    ");
    for (const XmlElement& element : root.children) {
      const XmlAttribute* name = element.attribute("name");
      const XmlAttribute* value = element.name == "string" ? nullptr : element.attribute("value");
      const std::string key = name == nullptr ? '<' + std::string(element.name) + '>'
                                              : percent_decoded(attribute_of(element, "name"));
      add({key, setting_of(key, element)}, element, element,
          {name == nullptr ? element.name : name->value},
          value == nullptr ? content_of(element) : Spot{value->value});
    }
    return {};
  }

 private:
  Setting setting_of(const std::string& key, const XmlElement& element) {
    if (const auto text = element.name == "string" ? text_in(element) : std::nullopt) {
      return {Type::Text, percent_decoded(*text)};
    }
    const std::string value = attribute_of(element, "value");
    if (element.name == "int" || element.name == "float") {
      const auto number = number_from(element.name == "int" ? Type::Int : Type::Float, value);
      return number ? *number : unreadable(key, element, "no " + std::string(element.name));
    }
    return element.name == "long" || element.name == "boolean" ? tagged(element.name, value)
                                                               : tagged("xml", element.whole);
  }

  Result<std::string> name_text(const std::string& key, std::size_t /*section*/) const override {
    return android_encoded(key);
  }

  Result<std::string> value_text(const Setting& setting, const EntrySpots* /*old*/) const override {
    return setting.type == Type::Text ? android_encoded(setting.value) : setting.value;
  }

  std::string entry_text(const std::string& name, const std::string& value, Type type,
                         const std::string& /*lead*/) const override {
    return type == Type::Text
               ? fmt::format(R"(<string name="{}">{}</string>)", name, value)
               : fmt::format(R"(<{} name="{}" value="{}" />)", type_name(type), name, value);
  }
};

}  // namespace

Result<FilePtr> read_android(Bytes bytes) {
  return load_file<AndroidFile>(std::move(bytes));
}

}  // namespace save::prefs
