// Android's shared preferences. Unity percent-encodes both keys and strings, but its older versions
// and other programs write them plain, and a plugin may mix both in one file.
#include <algorithm>
#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/prefs/text_file.hpp"
#include "formats/syntax/xml/xml_text.hpp"

namespace save::prefs {
namespace {

bool needs_percent_escape(char c) {
  return !is_letter(c) && !is_digit(c) && c != '.' && c != '-' && c != '_';
}

// `Either` is text that reads the same whether or not it is percent-decoded.
enum class AndroidForm : std::uint8_t { Either, Plain, Encoded };

AndroidForm android_form_of(std::string_view text) {
  // Some encoders escape these characters and others do not.
  constexpr std::string_view kSometimesKept = "!~'()*";
  const auto count_unescaped = [&](char c) {
    return needs_percent_escape(c) && kSometimesKept.find(c) == std::string_view::npos;
  };
  const auto special = static_cast<std::size_t>(std::ranges::count_if(text, count_unescaped));
  const std::size_t escapes = (text.size() - percent_decoded(text).size()) / 2;
  if (escapes > 0 && special == escapes + static_cast<std::size_t>(std::ranges::count(text, '+'))) {
    return AndroidForm::Encoded;
  }
  return special > 0 ? AndroidForm::Plain : AndroidForm::Either;
}

class AndroidFile final : public XmlFile {
 public:
  Result<void> load(Bytes source) {
    SAVE_TRY(root, open(std::move(source), Flavour::Android));
    set_parent(root, "    ");
    note_other_attributes(root);
    note_stray_text(root);
    for (const XmlElement& element : root.children) {
      const XmlAttribute* name = element.attribute("name");
      const XmlAttribute* value = element.name == "string" ? nullptr : element.attribute("value");
      const std::string key = name == nullptr ? '<' + std::string(element.name) + '>'
                                              : decoded(attribute_of(element, "name"));
      unread += name == nullptr ? key : "";
      has_encoded_ = has_encoded_ || key == "__UNITY_PLAYERPREFS_VERSION__";
      Entry entry{key, setting_of(key, element)};
      // Unity reads a%20b as "a b", but any other program reads it literally.
      const auto is_plain = [](const std::string& text) {
        return android_form_of(text) == AndroidForm::Plain;
      };
      entry.stored_as =
          fmt::format("{} {}", is_plain(attribute_of(element, "name")),
                      element.name == "string" && is_plain(text_in(element).value_or("")));
      add(std::move(entry), element, element, {name == nullptr ? element.name : name->value},
          value == nullptr ? content_of(element) : Spot{value->value});
    }
    return {};
  }

 private:
  std::string decoded(const std::string& text) {
    const AndroidForm form = android_form_of(text);
    has_plain_ = has_plain_ || form == AndroidForm::Plain;
    has_encoded_ = has_encoded_ || form == AndroidForm::Encoded;
    return form == AndroidForm::Encoded ? percent_decoded(text) : text;
  }

  // If the old text does not show whether it was encoded, follow the rest of the file.
  Result<std::string> in_form(const std::string& text, AndroidForm form, XmlPlace place) const {
    const bool plain =
        form == AndroidForm::Either ? has_plain_ && !has_encoded_ : form == AndroidForm::Plain;
    return plain ? encode_xml(text, place) : percent_encoded(text, needs_percent_escape);
  }

  Setting setting_of(const std::string& key, const XmlElement& element) {
    const auto text = text_in(element);
    if (text && element.name == "string") {
      note_other_attributes(element, {"name"});
      return {Type::Text, decoded(*text)};
    }
    const bool is_number = element.name == "int" || element.name == "float";
    if (!is_number && element.name != "long" && element.name != "boolean") {
      return tagged("xml", element.whole);
    }
    note_other_attributes(element, {"name", "value"});
    unread += text && trimmed(*text).empty() ? "" : element.whole;
    const std::string value = attribute_of(element, "value");
    if (!is_number) {
      return tagged(element.name, value);
    }
    const auto number = number_from(element.name == "int" ? Type::Int : Type::Float, value);
    return number ? *number : unreadable(key, element, "not a valid " + std::string(element.name));
  }

  Result<std::string> name_text(const std::string& key, std::size_t /*section*/) const override {
    return in_form(key, AndroidForm::Either, XmlPlace::DoubleQuoted);
  }

  Result<std::string> value_text(const Setting& setting, const EntrySpots* old) const override {
    if (setting.type != Type::Text) {
      return setting.value;
    }
    const bool has_text = old != nullptr && old->value.before.empty();
    SAVE_TRY(was, decode_xml(has_text ? old->value.text : "", XmlPlace::Content));
    return in_form(setting.value, android_form_of(was), XmlPlace::Content);
  }

  std::string entry_text(const std::string& name, const std::string& value, Type type,
                         const std::string& /*lead*/) const override {
    return type == Type::Text
               ? fmt::format(R"(<string name="{}">{}</string>)", name, value)
               : fmt::format(R"(<{} name="{}" value="{}" />)", type_name(type), name, value);
  }

  bool has_plain_ = false;
  bool has_encoded_ = false;
};

}  // namespace

Result<FilePtr> read_android(Bytes bytes) {
  return load_file<AndroidFile>(std::move(bytes));
}

}  // namespace save::prefs
