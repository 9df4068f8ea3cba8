#include "formats/syntax/msgpack/writer.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "base/binary.hpp"
#include "base/decimal.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/big_endian.hpp"
#include "formats/syntax/msgpack/tokens.hpp"
#include "tree/edit/binary_writer.hpp"
#include "tree/json/json_reader.hpp"

namespace save::msgpack {
namespace {

// How an existing value is stored, which a new value replaces or is placed beside.
struct Precedent {
  static Precedent of(Value value) {
    return value ? Precedent{static_cast<Type>(value.node().type), value.stored(), value}
                 : Precedent{};
  }
  static Precedent of_name(Value member) {
    if (!member) {
      return {};
    }
    const StoredSpan& at = member.tree().spans[member.id()];
    return {static_cast<Type>(member.node().name_type),
            member.tree().stored.view().substr(at.entry, at.begin - at.entry)};
  }

  Type type = Type::Nil;
  std::string_view stored{};
  Value value{};
};

Error cannot_hold(std::string_view what, Value next, std::string_view why = {}) {
  return fail(ErrorCode::Refused, "it is stored as {}, which cannot hold {}{}", what,
              shortened(next.json(), 60), why);
}

Result<std::string> encode_integer(Value next, Type kept) {
  std::string_view digits = next.json();
  digits.remove_suffix(digits.ends_with(".0") ? 2 : 0);
  const auto as_signed = parse_integer<std::int64_t>(digits);
  const auto as_unsigned = parse_integer<std::uint64_t>(digits);
  if (!as_signed && !as_unsigned) {
    return cannot_hold("an integer of at most 64 bits", next, "; the op convert changes its type");
  }
  const std::uint64_t bits = as_unsigned ? *as_unsigned : static_cast<std::uint64_t>(*as_signed);
  if (kept == Type::FixInt && as_signed && *as_signed >= -32 && *as_signed <= 127) {
    return to_big_endian(bits, 1);
  }
  const bool is_signed = as_signed && (kept >= Type::Int8 || *as_signed < 0);
  const auto fits = [&](unsigned width) {
    const unsigned size = 8U << width;
    return size == 64 ||
           (is_signed ? (*as_signed < 0 ? ~bits : bits) >> (size - 1) == 0 : bits >> size == 0);
  };
  unsigned width = kept == Type::FixInt
                       ? 0
                       : (static_cast<unsigned>(kept) - static_cast<unsigned>(Type::Uint8)) % 4;
  while (!fits(width)) {
    ++width;
  }
  return static_cast<char>((is_signed ? 0xD0 : 0xCC) + width) + to_big_endian(bits, 1U << width);
}

Result<std::string> encode_float(Value next, Type type) {
  const std::size_t size = type == Type::Float32 ? 4 : 8;
  if (const auto bits = exact_float_bits(next.text(), size)) {
    return (size == 4 ? '\xCA' : '\xCB') + to_big_endian(*bits, size);
  }
  const auto nearest = float_bits(next.text(), size);
  return cannot_hold(fmt::format("a float of {} bits", 8 * size), next,
                     nearest ? "; the nearest is " + float_json(*nearest, size) : "");
}

Result<std::string> encode_text(Value next, const Precedent& old) {
  const std::string text = next.text();
  if (old.type == Type::Bytes) {
    const auto bytes = from_hex(text);
    return bytes ? Result(header(Type::Bytes, bytes->size(), old.stored) + *bytes)
                 : cannot_hold("bytes", next, "; write them in hex");
  }
  if (old.type == Type::Timestamp) {
    const auto data = timestamp_data(text, read_token(old.stored)->data.size());
    return data ? Result(header(Type::Extension, data->size(), old.stored) + '\xFF' + *data)
                : cannot_hold("a timestamp", next,
                              "; write it as 2026-01-02T03:04:05Z, with no decimals or nine");
  }
  if (old.type == Type::Extension) {
    std::string_view hex = text;
    const auto type = parse_integer<std::int8_t>(take_until(hex, ':'));
    const auto data = text.find(':') == std::string::npos ? std::nullopt : from_hex(hex);
    return type && data ? Result(header(Type::Extension, data->size(), old.stored) +
                                 static_cast<char>(*type) + *data)
                        : cannot_hold("an extension", next, "; write it as TYPE:HEX");
  }
  return header(Type::Text, text.size(), old.stored) + text;
}

class Encoder final : public BinaryEncoder {
 public:
  explicit Encoder(const Tree& tree) {
    const auto has = [&](Type type) {
      return std::ranges::count(tree.nodes, static_cast<std::uint8_t>(type), &Node::type) > 0;
    };
    usual_float_ = has(Type::Float32) && !has(Type::Float64) ? Type::Float32 : Type::Float64;
  }

  Result<std::string> replacement(Value next, Value old) const override {
    if (Precedent::of(old).type == Type::Sequence) {
      return no_list();
    }
    SAVE_TRY(bytes, encode(next, Precedent::of(old)));
    if (Precedent::of(old.tree().root()).type == Type::Sequence && old.id() == 1 &&
        !old.is_container() && bytes.size() != old.stored().size()) {
      return cannot_hold("a header of " + counted(old.stored().size(), "byte"), next);
    }
    return std::move(bytes);
  }

  Result<std::string> new_child(Value next, Value parent, Value neighbour) const override {
    return encode_beside(next, parent.is(Kind::Array) ? neighbour : Value());
  }

  // A new key gets the type of the key of `like`, if its text can be read as that type.
  Result<std::string> name(std::string_view text, Value like) const override {
    const Precedent old = Precedent::of_name(like);
    const Result<Tree> key = read_json(
        old.type >= Type::Text && old.type < Type::List ? quote(text) : std::string(text));
    if (like && key && key->text.view() == compact(key->root()) &&
        (old.type >= Type::Text || !key->root().is(Kind::String))) {
      if (Result<std::string> bytes = encode(key->root(), old);
          bytes && is_same_family(read_token(*bytes)->type, old.type)) {
        return bytes;
      }
    }
    return header(Type::Text, text.size()) + std::string(text);
  }

  Result<std::string> list_of_one() const override { return header(Type::List, 1); }

  Result<void> correct(Value container, std::size_t count, std::ptrdiff_t /*growth*/,
                       std::vector<Splice>& splices) const override {
    const Precedent old = Precedent::of(container);
    if (count == container.size()) {
      return {};
    }
    if (old.type == Type::Sequence) {
      return no_list();
    }
    const std::size_t begin = container.tree().spans[container.id()].begin;
    splices.push_back(
        {begin, begin + read_token(old.stored)->size, header(old.type, count, old.stored)});
    return {};
  }

 private:
  static Error no_list() {
    return fail(ErrorCode::Refused,
                "its top level is several values in a row; change those one by one");
  }

  static bool is_same_family(Type a, Type b) {
    return is_integer(a) ? is_integer(b) : a == b || (a == Type::Extension && b == Type::Timestamp);
  }

  // A new item is stored like its neighbour if it can be.
  Result<std::string> encode_beside(Value next, Value neighbour) const {
    Precedent like = Precedent::of(neighbour);
    const bool is_shortest =
        is_integer(like.type) && like.stored == *encode_integer(neighbour, Type::FixInt);
    like.type = is_shortest ? Type::FixInt : like.type;
    const bool is_other_number =
        is_integer(like.type) && next.is(Kind::Number) && !is_integer_text(next.json());
    Result<std::string> bytes = encode(next, is_other_number ? Precedent{} : like);
    return bytes || !neighbour || (next.is_container() && next.kind() == neighbour.kind())
               ? bytes
               : encode(next, {});
  }

  Result<std::string> encode_number(Value next, Type old) const {
    if (is_integer(old) || is_float(old)) {
      return is_integer(old) ? encode_integer(next, old) : encode_float(next, old);
    }
    if (is_integer_text(next.json())) {
      return encode_integer(next, Type::FixInt);
    }
    Result<std::string> usual = encode_float(next, usual_float_);
    return usual ? usual : encode_float(next, Type::Float64);
  }

  // A child that also exists in `old` keeps its type.
  Result<std::string> encode_children(Value next, const Precedent& old) const {
    const bool is_map = next.is(Kind::Object);
    const std::vector<Value> olds =
        old.value.is(next.kind()) ? old.value.children() : std::vector<Value>();
    std::unordered_map<std::string_view, Value> by_name;
    for (const Value member : is_map ? olds : std::vector<Value>()) {
      by_name.emplace(member.name(), member);
    }
    const Value last = olds.empty() ? Value() : olds.back();
    std::string bytes = header(is_map ? Type::Map : Type::List, next.size(), old.stored);
    std::size_t index = 0;
    for (const Value child : next) {
      const Value same = is_map                ? by_name[child.name()]
                         : index < olds.size() ? olds[index++]
                                               : Value();
      if (is_map) {
        SAVE_TRY(key, name(child.name(), same ? same : last));
        bytes += key;
      }
      SAVE_TRY(value, same ? encode(child, Precedent::of(same))
                           : encode_beside(child, is_map ? Value() : last));
      bytes += value;
    }
    return bytes;
  }

  Result<std::string> encode(Value next, const Precedent& old) const {
    if (old.type >= Type::Bytes && old.type <= Type::Timestamp && !next.is(Kind::Null)) {
      return next.is(Kind::String) ? encode_text(next, old)
                                   : cannot_hold("bytes or an extension", next);
    }
    switch (next.kind()) {
      case Kind::Null: return std::string("\xC0");
      case Kind::Bool: return std::string(next.json() == "true" ? "\xC3" : "\xC2");
      case Kind::Number: return encode_number(next, old.type);
      case Kind::String:  // A NaN with unusual bits appears as a string.
        return is_float(old.type) && next.body().starts_with("NaN:") ? encode_float(next, old.type)
                                                                     : encode_text(next, old);
      default: return encode_children(next, old);
    }
  }

  Type usual_float_;
};

}  // namespace

Result<std::vector<Splice>> splices_for(const Tree& tree, std::span<const Edit> edits) {
  return binary_splices(tree, edits, Encoder(tree));
}

}  // namespace save::msgpack
