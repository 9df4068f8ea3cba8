#include "formats/syntax/msgpack/reader.hpp"

#include <array>
#include <string>
#include <vector>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/conventions/table.hpp"
#include "formats/damage/offset.hpp"
#include "formats/syntax/msgpack/tokens.hpp"
#include "tree/value/builder.hpp"

namespace save::msgpack {
namespace {

constexpr std::array<std::string_view, 20> kTypeNames{
    "",       "nil",   "a boolean",    "fixint",      "uint8",  "uint16",  "uint32",
    "uint64", "int8",  "int16",        "int32",       "int64",  "float32", "float64",
    "text",   "bytes", "an extension", "a timestamp", "a list", "a map"};
constexpr ValueRules kRules{.steps_get_stored_bytes = true,
                            .has_integer_type = true,
                            .type_names = kTypeNames,
                            .integer_types_mix = true};
constexpr std::uint64_t kTimestampExtension = 0xFF;

// Also sets the type of an extension that turns out to be a timestamp.
std::string json_of(Token& token) {
  switch (token.type) {
    case Type::Nil: return "null";
    case Type::Bool: return token.number == 0 ? "false" : "true";
    case Type::Uint64: return std::to_string(token.number);
    case Type::Float32: return float_json(token.number, 4);
    case Type::Float64: return float_json(token.number, 8);
    case Type::Text: return quote(token.data);
    case Type::Bytes: return '"' + to_hex(token.data) + '"';
    case Type::Extension: break;
    default: return std::to_string(static_cast<std::int64_t>(token.number));
  }
  if (const auto time =
          token.number == kTimestampExtension ? timestamp_text(token.data) : std::nullopt) {
    token.type = Type::Timestamp;
    return '"' + *time + '"';
  }
  return fmt::format("\"{}:{}\"", int{static_cast<std::int8_t>(token.number)}, to_hex(token.data));
}

class Reader {
 public:
  explicit Reader(const Bytes& bytes) : bytes_(bytes) {}

  Result<Tree> read() {
    TreeBuilder single(kRules, conventions(), bytes_);
    SAVE_CHECK(read_value(single));
    if (at_ == bytes_.size()) {
      return single.finish();
    }
    TreeBuilder several(kRules, conventions(), bytes_);
    several.open(Kind::Array);
    for (at_ = 0; at_ < bytes_.size();) {
      if (const std::optional<Token> next = read_token(bytes_.view().substr(at_));
          at_ > 0 && (!next || (next->type != Type::List && next->type != Type::Map))) {
        return damage(fmt::format("complete MessagePack data is followed by {}",
                                  counted(bytes_.size() - at_, "stray byte")));
      }
      SAVE_CHECK(read_value(several));
    }
    several.close(at_);
    return several.finish();
  }

 private:
  struct Open {
    bool is_map;
    std::uint64_t left;  // Items or members.
  };

  Error damage(std::string_view problem, ErrorCode code = ErrorCode::Damaged) const {
    return damage_at_offset(at_, problem, code);
  }

  Result<Token> take() {
    const std::optional<Token> token = read_token(bytes_.view().substr(at_));
    if (!token) {
      return damage(fmt::format("cut short: it ends after {}, before its MessagePack data does",
                                counted(bytes_.size(), "byte")));
    }
    if (token->type == Type::Invalid) {
      return damage("expected a MessagePack value, found the byte 0xC1");
    }
    at_ += token->size;
    return *token;
  }

  TreeBuilder::Origin origin(Type type, std::size_t begin) const {
    return {static_cast<std::uint8_t>(type), begin, at_};
  }

  // Reads a key that is a list, such as a position. Only simple items are allowed, because
  // otherwise two different keys could have the same JSON.
  Result<std::string> read_list_key(std::uint64_t count) {
    std::string json;
    for (; count > 0; --count) {
      SAVE_TRY(item, take());
      if (item.type > Type::Text) {
        return unread_key();
      }
      json += (json.empty() ? "" : ",") + json_of(item);
    }
    return '[' + json + ']';
  }

  Error unread_key() const {
    return damage(
        "a map's key is neither a single value nor a list of numbers and text, and is not read",
        ErrorCode::Limit);
  }

  Result<void> read_key(TreeBuilder& out) {
    const std::size_t begin = at_;
    SAVE_TRY(key, take());
    if (key.type == Type::Map) {
      return unread_key();
    }
    if (key.type == Type::Text) {
      out.name(key.data, origin(key.type, begin));
      return {};
    }
    SAVE_TRY(json, key.type == Type::List ? read_list_key(key.number) : json_of(key));
    out.name(json.starts_with('"') ? json.substr(1, json.size() - 2) : json,
             origin(key.type, begin));
    return {};
  }

  Result<void> read_value(TreeBuilder& out) {
    std::vector<Open> open;
    do {
      if (!open.empty()) {
        --open.back().left;
        if (open.back().is_map) {
          SAVE_CHECK(read_key(out));
        }
      }
      const std::size_t begin = at_;
      SAVE_TRY(token, take());
      if (token.type < Type::List) {
        const std::string json = json_of(token);
        out.scalar(json, origin(token.type, begin));
      } else if (out.depth() == kMaxNesting) {
        return damage(fmt::format("nested deeper than the limit of {} levels", kMaxNesting),
                      ErrorCode::Limit);
      } else {
        out.open(token.type == Type::Map ? Kind::Object : Kind::Array, origin(token.type, begin));
        open.push_back({token.type == Type::Map, token.number});
      }
      for (; !open.empty() && open.back().left == 0; open.pop_back()) {
        out.close(at_);
      }
    } while (!open.empty());
    return {};
  }

  const Bytes& bytes_;
  std::size_t at_ = 0;
};

}  // namespace

Result<Tree> read_tree(const Bytes& bytes) {
  return Reader(bytes).read();
}

}  // namespace save::msgpack
