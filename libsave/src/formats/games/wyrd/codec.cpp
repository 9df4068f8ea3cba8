#include "formats/games/wyrd/codec.hpp"

#include <algorithm>
#include <bit>

#include "base/binary.hpp"
#include "base/decimal.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "tree/value/builder.hpp"

namespace save::wyrd {
namespace {

using Type = Layout::Type;

constexpr std::string_view kPadding = "$padding";
constexpr std::uint64_t kNull = 0xFFFFFFFF;

std::size_t utf16_length(std::string_view text) {
  return count_characters(text) + static_cast<std::size_t>(std::ranges::count_if(text, [](char c) {
           return static_cast<unsigned char>(c) >= 0xF0;
         }));
}

class Decoder {
 public:
  Decoder(std::string_view bytes, StoredStrings* strings)
      : in_(bytes), size_(bytes.size()), strings_(strings) {}

  Result<Tree> run(const Layout& layout) {
    value(layout);
    if (in_.overran() || !in_.rest().empty()) {
      return fail(
          ErrorCode::Damaged, "its {} do not fit the layout in the project file, which {}",
          counted(size_, "byte"),
          in_.overran() ? "needs more" : "leaves " + std::to_string(in_.rest().size()) + " over");
    }
    if (has_wrong_length_) {
      return fail(ErrorCode::Damaged,
                  "a string in it does not have the length that its header gives");
    }
    return out_.finish();
  }

 private:
  void value(const Layout& layout) {
    switch (layout.type) {
      case Type::Struct: return fields(layout);
      case Type::Array: return array(layout.children[0]);
      case Type::String: return string();
      default: number(layout);
    }
  }

  void number(const Layout& layout) {
    const std::uint64_t bits = in_.number(layout.size);
    const std::size_t unused = 64 - 8 * layout.size;
    if (layout.type == Type::Float) {
      out_.scalar(float_json(bits, layout.size));
    } else if (layout.type == Type::Signed) {
      out_.scalar(std::to_string(static_cast<std::int64_t>(bits << unused) >> unused));
    } else {
      out_.scalar(layout.type == Type::Unsigned || bits > 1 ? std::to_string(bits)
                  : bits == 1                               ? "true"
                                                            : "false");
    }
  }

  void fields(const Layout& layout) {
    std::string padding;
    std::size_t at = 0;
    out_.open(Kind::Object);
    for (const Layout& field : layout.children) {
      padding += in_.take(layout.is_fixed() ? field.offset - at : 0);
      at = field.offset + field.size;
      out_.name(field.name);
      value(field);
    }
    padding += in_.take(layout.is_fixed() ? layout.size - at : 0);
    if (padding.find_first_not_of('\0') != std::string::npos) {
      out_.name(kPadding);
      out_.bytes(padding);
    }
    out_.close();
  }

  // Every element takes at least a byte, so a count that is too large soon runs out of payload.
  void array(const Layout& element) {
    const std::uint32_t count = in_.u32();
    if (count == kNull) {
      out_.scalar("null");
      return;
    }
    out_.open(Kind::Array);
    for (std::uint32_t i = 0; i < count && !in_.overran(); ++i) {
      value(element);
    }
    out_.close();
  }

  // A string starts with a 32-bit header h. If h is -1, the string is null. If h >= 0, h UTF-16
  // units follow. Otherwise the length in UTF-16 units follows, and then ~h bytes of UTF-8.
  void string() {
    const std::string_view before = in_.rest();
    const std::int32_t header = in_.i32();
    if (header == -1) {
      out_.scalar("null");
      return;
    }
    const std::int32_t units = header < 0 ? in_.i32() : 0;
    const std::string text =
        header < 0
            ? std::string(in_.take(~static_cast<std::uint32_t>(header)))
            : utf8_from_utf16(in_.take(2 * static_cast<std::size_t>(header)), std::endian::little);
    // The length may be left unknown, but the game's load throws if it is wrong.
    has_wrong_length_ =
        has_wrong_length_ ||
        (units > 0 && is_utf8(text) && utf16_length(text) != static_cast<std::size_t>(units));
    out_.text(text);
    if (strings_ != nullptr) {
      strings_->emplace(text, before.substr(0, before.size() - in_.rest().size()));
    }
  }

  ByteReader in_;
  std::size_t size_;
  StoredStrings* strings_;
  TreeBuilder out_{kJsonRules};
  bool has_wrong_length_ = false;
};

std::optional<std::uint64_t> bits_of(Value value, const Layout& layout) {
  const std::size_t unused = 64 - 8 * layout.size;
  if (layout.type == Type::Float) {
    return value.is(Kind::Number) || value.json().starts_with("\"NaN:")
               ? float_bits(value.text(), layout.size)
               : std::nullopt;
  }
  if (layout.type == Type::Bool && value.is(Kind::Bool)) {
    return value.json() == "true" ? 1 : 0;
  }
  if (layout.type == Type::Signed) {
    const auto number = parse_integer<std::int64_t>(value.json());
    const auto bits = static_cast<std::uint64_t>(number.value_or(0));
    return number == static_cast<std::int64_t>(bits << unused) >> unused ? std::optional(bits)
                                                                         : std::nullopt;
  }
  const auto number = parse_integer<std::uint64_t>(value.json());
  return number && *number << unused >> unused == *number ? number : std::nullopt;
}

std::string type_name(const Layout& layout) {
  switch (layout.type) {
    case Type::Bool: return "bool";
    case Type::String: return "string";
    case Type::Array: return "array";
    case Type::Struct: return "struct";
    default:
      return (layout.type == Type::Float    ? "f"
              : layout.type == Type::Signed ? "i"
                                            : "u") +
             std::to_string(8 * layout.size);
  }
}

class Encoder {
 public:
  explicit Encoder(const StoredStrings& strings) : strings_(strings) {}

  Result<void> value(Value json, const Layout& layout, std::string_view name) {
    const bool nullable = layout.type == Type::String || layout.type == Type::Array;
    if (nullable && json.is(Kind::Null)) {
      append_number(bytes, kNull, 4);
    } else if (layout.type == Type::Struct && json.is(Kind::Object)) {
      return fields(json, layout);
    } else if (layout.type == Type::Array && json.is(Kind::Array)) {
      append_number(bytes, json.size(), 4);
      for (const Value item : json) {
        SAVE_CHECK(value(item, layout.children[0], name));
      }
    } else if (layout.type == Type::String && json.is(Kind::String)) {
      string(json.text());
    } else if (const auto bits =
                   nullable || layout.type == Type::Struct ? std::nullopt : bits_of(json, layout)) {
      if (layout.type == Type::Float && !exact_float_bits(json.text(), layout.size)) {
        return fail(ErrorCode::Refused, "{} cannot hold {}: the nearest {} is {}", name,
                    shortened(json.json(), 60), type_name(layout), float_json(*bits, layout.size));
      }
      append_number(bytes, *bits, layout.size);
    } else {
      return fail(ErrorCode::Refused, "{} cannot hold {}: its type in the layout is {}", name,
                  shortened(compact(json), 60), type_name(layout));
    }
    return {};
  }

  std::string bytes;

 private:
  Result<void> fields(Value object, const Layout& layout) {
    for (const Value member : object) {
      if (member != object.member(member.name()) ||
          (member.name() != kPadding &&
           std::ranges::count(layout.children, member.name(), &Layout::name) == 0)) {
        return fail(ErrorCode::Refused,
                    "the layout has no place for the field {}, which would be lost", member.name());
      }
    }
    // After a step, the padding may come from another layout. It is then dropped.
    std::size_t room = layout.size;
    for (const Layout& field : layout.children) {
      room -= layout.is_fixed() ? field.size : 0;
    }
    const Value kept = object.member(kPadding);
    std::string padding = kept ? from_hex(kept.text()).value_or("") : "";
    padding = padding.size() == room ? padding : std::string(room, '\0');
    ByteReader gaps(padding);
    std::size_t at = 0;
    for (const Layout& field : layout.children) {
      const Value member = object.member(field.name);
      if (!member) {
        return fail(ErrorCode::Refused, "the layout needs the field {}", field.name);
      }
      bytes += gaps.take(layout.is_fixed() ? field.offset - at : 0);
      at = field.offset + field.size;
      SAVE_CHECK(value(member, field, field.name));
    }
    bytes += gaps.rest();
    return {};
  }

  void string(const std::string& text) {
    if (const auto stored = strings_.find(text); stored != strings_.end()) {
      bytes += stored->second;
    } else if (text.empty()) {
      append_number(bytes, 0, 4);
    } else {
      append_number(bytes, ~text.size(), 4);
      append_number(bytes, utf16_length(text), 4);
      bytes += text;
    }
  }

  const StoredStrings& strings_;
};

}  // namespace

Result<Tree> decode_payload(std::string_view bytes, const Layout& layout, StoredStrings* strings) {
  return Decoder(bytes, strings).run(layout);
}

Result<std::string> encode_payload(Value value, const Layout& layout,
                                   const StoredStrings& strings) {
  Encoder encoder(strings);
  SAVE_CHECK(encoder.value(value, layout, "the payload"));
  return std::move(encoder.bytes);
}

}  // namespace save::wyrd
