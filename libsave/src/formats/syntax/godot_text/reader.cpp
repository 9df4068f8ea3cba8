#include "formats/syntax/godot_text/reader.hpp"

#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/godot_text/references.hpp"
#include "formats/syntax/godot_text/tokens.hpp"
#include "formats/syntax/settings/detection.hpp"

namespace save::godot_text {
namespace {

using settings::Form;
using settings::next_line;
using settings::OutlineBuilder;

constexpr std::size_t kLongestLabel = 1000;

std::string type_to_state(Value value) {
  const std::uint8_t type = value.node().type;
  if (!value.is_container()) {
    return type == kStringName || type == kNodePath || type == kBase64
               ? std::string(kTypeNames.at(type))
               : "";
  }
  const std::string_view label =
      value.stored().substr(0, value.stored().substr(0, kLongestLabel).find('('));
  const bool is_typed = label.starts_with("Array[") || label.starts_with("Dictionary[");
  return find_shape(label) != nullptr || is_typed ? std::string(label) : "";
}

constexpr ValueRules kRules{.steps_get_stored_bytes = true,
                            .has_integer_type = true,
                            .type_names = kTypeNames,
                            .type_to_state = type_to_state,
                            .has_sections_on_top = true};
constexpr std::array kConventions{&kResourceIds};
// The tags whose sections are the items of a list, in the order in which Godot writes them.
constexpr std::array<std::string_view, 2> kListedTags{"ext_resource", "sub_resource"};

class ValueReader {
 public:
  /// `depth` counts the levels above the builder's own.
  ValueReader(Scanner& in, OutlineBuilder& out, std::size_t depth = 0)
      : in_(in), out_(out), depth_(depth) {}

  Result<void> value() {
    const char first = in_.peek();
    const std::size_t begin = in_.at;
    // A packed array of vectors takes two more levels.
    if (depth_ + out_.depth() + 2 > kMaxNesting) {
      return settings::too_deep(in_.text, begin);
    }
    if (first == '"' || first == '&') {
      return text(in_.take('&') ? kStringName : kString, begin);
    }
    if (first == '[' || first == '{') {
      return collection(begin, {});
    }
    const std::string_view word = in_.word();
    const Type type =
        word.find_first_not_of("-0123456789") == std::string_view::npos ? kInt : kFloat;
    if (word == "true" || word == "false" || word == "null") {
      out_.scalar(word, word == "null" ? kNone : kBool, begin, in_.at);
    } else if (const std::optional<std::string> json = number_json(word, type)) {
      out_.scalar(*json, type, begin, in_.at);
    } else {
      return constructor(word, begin);
    }
    return {};
  }

 private:
  Result<void> text(Type type, std::size_t begin) {
    SAVE_TRY(content, in_.string());
    if (type == kNodePath || type == kBase64) {
      SAVE_CHECK(in_.expect(')'));
    }
    const std::optional<std::string> bytes = type == kBase64 ? from_base64(content) : "";
    if (!bytes) {
      return damage_at(in_.text, begin, "these bytes are not in base64");
    }
    out_.scalar(quote(type == kBase64 ? to_hex(*bytes) : content), type, begin, in_.at);
    return {};
  }

  Result<void> key() {
    const char first = in_.peek();
    const std::size_t begin = in_.at;
    if (first == '"' || first == '&') {
      const Type type = in_.take('&') ? kStringName : kString;
      SAVE_TRY(name, in_.string());
      out_.name(name, type, {.entry = begin, .name_begin = begin, .name_end = in_.at});
    } else {
      OutlineBuilder unused(kRules, {}, {});
      // A key inside a key is copied once for each level, so such levels count for more.
      constexpr std::size_t kLevelsOfAKey = 50;
      SAVE_CHECK(ValueReader(in_, unused, depth_ + out_.depth() + kLevelsOfAKey).value());
      out_.name(in_.text.substr(begin, in_.at - begin), kOtherKey,
                {.entry = begin, .name_begin = begin, .name_end = in_.at});
    }
    return in_.expect(':');
  }

  Result<void> children(char closer, bool has_keys) {
    while (!in_.take(closer)) {
      SAVE_CHECK(has_keys ? key() : Result<void>());
      SAVE_CHECK(value());
      if (!in_.take(',') && in_.peek() != closer) {
        return in_.expected(fmt::format("a comma or {}", closer));
      }
    }
    return {};
  }

  // Reads a list or a dictionary. If `label` is a type such as Array[int], the opening parenthesis
  // after it has already been read.
  Result<void> collection(std::size_t begin, std::string_view label) {
    const bool has_keys = label.empty() ? in_.peek() == '{' : label.starts_with("Dictionary");
    SAVE_CHECK(in_.expect(has_keys ? '{' : '['));
    out_.open(has_keys ? Kind::Object : Kind::Array, Form::Commas, begin, in_.at, label);
    SAVE_CHECK(children(has_keys ? '}' : ']', has_keys));
    SAVE_CHECK(label.empty() ? Result<void>() : in_.expect(')'));
    out_.close(in_.at);
    return {};
  }

  Result<void> constructor(std::string_view name, std::size_t begin) {
    if ((name == "Array" || name == "Dictionary") && in_.peek() == '[') {
      in_.at = std::min(in_.text.find(']', in_.at), in_.text.size());
      SAVE_CHECK(in_.expect(']'));
      const std::string_view label = in_.text.substr(begin, in_.at - begin);
      if (label.size() > kLongestLabel) {
        return damage_at(in_.text, begin, "expected the name of a type in these brackets");
      }
      SAVE_CHECK(in_.expect('('));
      return collection(begin, label);
    }
    const Shape* shape = find_shape(name);
    const bool is_opaque =
        name == "RID" || name == "Callable" || name == "Signal" || name == "Resource";
    if (shape == nullptr && !is_opaque && !is_reference(name) && name != "NodePath" &&
        name != "Object") {
      in_.at = in_.at == in_.text.size() ? in_.at : begin;
      return in_.expected("a value that Godot can read");
    }
    SAVE_CHECK(in_.expect('('));
    const std::size_t inner = in_.at;
    if (name == "NodePath" || (name == "PackedByteArray" && in_.peek() == '"')) {
      return text(name == "NodePath" ? kNodePath : kBase64, begin);
    }
    if (shape != nullptr) {
      SAVE_CHECK(parts(*shape, begin, inner, name));
      SAVE_CHECK(in_.expect(')'));
    } else if (name == "Object") {
      in_.word();
      const std::string_view label = in_.text.substr(begin, in_.at - begin);
      SAVE_CHECK(in_.expect(','));
      out_.open(Kind::Object, Form::Commas, begin, in_.at, label);
      SAVE_CHECK(children(')', true));
    } else if (is_opaque) {
      out_.open(Kind::Array, Form::Fixed, begin, inner, name);
      SAVE_CHECK(children(')', false));
    } else {
      out_.open(Kind::Object, Form::Fixed, begin, inner, name);
      out_.name(name, kNone, {.entry = inner});
      SAVE_CHECK(part(in_.peek() == '"' ? "String" : "int"));
      SAVE_CHECK(in_.expect(')'));
    }
    out_.close(in_.at);
    return {};
  }

  // Opens a shape and reads its children.
  Result<void> parts(const Shape& shape, std::size_t begin, std::size_t inner,
                     std::string_view label) {
    std::string_view fields = shape.fields;
    const bool is_packed = fields.empty() && shape.count == 0;
    out_.open(fields.empty() ? Kind::Array : Kind::Object, is_packed ? Form::Commas : Form::Fixed,
              begin, inner, label);
    for (std::size_t i = 0; is_packed ? in_.peek() != ')' : i < shape.count || !fields.empty();
         ++i) {
      SAVE_CHECK(i == 0 ? Result<void>() : in_.expect(','));
      if (!fields.empty()) {
        out_.name(take_until(fields, ' '), kNone, {.entry = in_.at});
      }
      SAVE_CHECK(part(shape.part));
    }
    return {};
  }

  Result<void> part(std::string_view type_name) {
    in_.peek();
    const std::size_t begin = in_.at;
    const Type type = find_type(type_name);
    if (type == kNone) {
      SAVE_CHECK(parts(*find_shape(type_name), begin, begin, {}));
      out_.close(in_.at);
      return {};
    }
    if (type == kString) {
      return text(type, begin);
    }
    const std::optional<std::string> json = number_json(in_.word(), type);
    if (!json) {
      in_.at = begin;
      return in_.expected(fmt::format("a number of the type {}", type_name));
    }
    out_.scalar(*json, type, begin, in_.at);
    return {};
  }

  Scanner& in_;
  OutlineBuilder& out_;
  std::size_t depth_;
};

class FileReader {
 public:
  explicit FileReader(const Bytes& text)
      : in_(text.view()),
        is_resource_(settings::is_godot_resource(text.view())),
        out_(kRules, is_resource_ ? Conventions(kConventions) : Conventions(), text) {}

  Result<settings::Outline> run() {
    in_.at = in_.text.size() - without_bom(in_.text).size();
    out_.open(Kind::Object, Form::Root, 0, in_.at);
    SAVE_CHECK(keys());
    while (in_.peek() != '\0') {
      SAVE_CHECK(is_resource_ ? tag() : header());
      SAVE_CHECK(keys());
      out_.close(end_);
    }
    if (is_resource_ && !has_main_) {
      return in_.expected("a [resource] or [node] section");
    }
    out_.close(in_.text.size());
    return out_.finish();
  }

 private:
  // Godot would accept more text on the line, but never writes any, so it is treated as damage.
  Result<void> end_line() {
    end_ = next_line(in_.text, in_.at);
    const std::string_view rest = trimmed(in_.text.substr(in_.at, end_ - in_.at));
    return rest.empty() || rest[0] == ';' ? Result<void>() : in_.expected("the end of the line");
  }

  Result<void> keys() {
    for (char first = in_.peek(); first != '\0' && first != '['; first = in_.peek()) {
      const std::size_t begin = in_.at;
      std::string name;
      if (first == '"') {
        SAVE_TRY(quoted, in_.string());
        name = std::move(quoted);
      } else {
        name = trimmed(in_.text.substr(begin, in_.text.find_first_of("=;\"\n", begin) - begin));
        in_.at += name.size();
      }
      out_.name(name, kNone, {.entry = begin, .name_begin = begin, .name_end = in_.at});
      SAVE_CHECK(name.empty() ? in_.expected("a key") : in_.expect('='));
      SAVE_CHECK(ValueReader(in_, out_).value());
      SAVE_CHECK(end_line());
    }
    return {};
  }

  Result<void> header() {
    const std::size_t begin = in_.at;
    const std::string_view text = in_.text;
    while (in_.at < text.size() && text[in_.at] != '\n' &&
           (text[in_.at] != ']' || text[in_.at - 1] == '\\')) {
      ++in_.at;
    }
    if (!text.substr(in_.at).starts_with(']')) {
      return damage_at(text, in_.at, "expected ] at the end of a section's header");
    }
    out_.name(text.substr(begin + 1, in_.at - begin - 1), kNone,
              {.entry = begin, .name_begin = begin + 1, .name_end = in_.at});
    out_.open(Kind::Object, Form::Section, in_.at, in_.at);
    ++in_.at;
    SAVE_CHECK(end_line());
    const std::size_t after = next_line(text, end_);
    end_ = trimmed(text.substr(end_, after - end_)).empty() ? after : end_;
    return {};
  }

  // Both lists are always there, so that a step can add the first item to one.
  void go_to_list(std::size_t index) {
    for (; lists_ <= index; ++lists_) {
      if (lists_ > 0) {
        out_.close(end_);
      }
      if (lists_ < kListedTags.size()) {
        out_.name(kListedTags.at(lists_), kNone, {.entry = end_});
        out_.open(Kind::Array, Form::Sections, end_, end_);
      }
    }
  }

  Result<void> tag() {
    const std::size_t begin = in_.at++;
    const std::string_view name = in_.word();
    const auto list =
        static_cast<std::size_t>(std::ranges::find(kListedTags, name) - kListedTags.begin());
    if (name.empty() || list + 1 < lists_) {
      in_.at = begin;
      return in_.expected("external resources, then sub-resources, and then other sections");
    }
    if (end_ > 0) {
      go_to_list(list);
    }
    if (list == kListedTags.size()) {
      out_.name(name, kNone, {.entry = begin});
    }
    has_main_ = has_main_ || name == "resource" || name == "node";
    out_.open(Kind::Object, Form::Section, begin, in_.at);
    while (in_.peek() != ']') {
      const std::size_t entry = in_.at;
      const std::string_view attribute = in_.word();
      out_.name(fmt::format("@{}", attribute), kNone,
                {.is_in_header = true, .entry = entry, .name_begin = entry, .name_end = in_.at});
      SAVE_CHECK(attribute.empty() ? in_.expected("an attribute or ]") : in_.expect('='));
      SAVE_CHECK(ValueReader(in_, out_).value());
    }
    ++in_.at;
    return end_line();
  }

  Scanner in_;
  bool is_resource_;
  OutlineBuilder out_;
  std::size_t end_ = 0;    // The end of the last line that was read.
  std::size_t lists_ = 0;  // How many of the listed tags have been reached.
  bool has_main_ = false;
};

}  // namespace

Result<settings::Outline> read_outline(const Bytes& text) {
  return FileReader(text).run();
}

}  // namespace save::godot_text
