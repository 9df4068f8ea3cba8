#include "formats/games/cocoflow/state_graph.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "tree/edit/binary_writer.hpp"
#include "tree/json/json_view.hpp"
#include "tree/value/builder.hpp"

namespace save {
namespace {

struct Field {
  enum class Type : std::uint8_t { Constant, Number, Float, Id };

  std::string_view name;
  Type type;
  std::size_t size;
  std::uint64_t constant = 0;
};

using Fields = std::span<const Field>;

// These fields are followed by the length of the rest of the payload.
constexpr std::array<Field, 5> kEnvelope{{
    {"the envelope's magic number", Field::Type::Constant, 4, 0x43534750},
    {"the envelope's version", Field::Type::Constant, 4, 1},
    {"graphId", Field::Type::Id, 16},
    {"deltaTime", Field::Type::Float, 8},
    {"timelinePosition", Field::Type::Float, 8},
}};

// These fields are followed by the number of slots.
constexpr std::array<Field, 13> kFrame{{
    {"the frame's magic number", Field::Type::Constant, 4, 0x43434650},
    {"the frame's version", Field::Type::Constant, 4, 2},
    {"the projection", Field::Type::Constant, 4, 2},
    {"layoutId", Field::Type::Id, 16},
    {"layoutVersion", Field::Type::Number, 4},
    {"layoutHash", Field::Type::Number, 8},
    {"graphInstanceId", Field::Type::Number, 8},
    {"timelineId", Field::Type::Id, 16},
    {"clockDomainId", Field::Type::Number, 8},
    {"executionSequence", Field::Type::Number, 8},
    {"timelineEpoch", Field::Type::Number, 8},
    {"tick", Field::Type::Number, 8},
    {"revision", Field::Type::Number, 8},
}};

// These fields are followed by the length of the slot's data, and then the data.
constexpr std::array<Field, 4> kSlot{{
    {"id", Field::Type::Id, 16},
    {"codecId", Field::Type::Id, 16},
    {"codecVersion", Field::Type::Number, 4},
    {"typeHash", Field::Type::Number, 8},
}};

Error malformed(std::string_view why) {
  return fail(ErrorCode::Damaged, "the StateGraph payload is malformed: {}", why);
}

// The envelope's length follows its fields.
constexpr std::size_t kLengthOffset = 40;
constexpr std::size_t kLengthSize = 4;
constexpr ValueRules kFrameRules{};

class FrameReader {
 public:
  explicit FrameReader(const Bytes& bytes)
      : size_(bytes.size()), in_(bytes.view()), out_(kFrameRules, {}, bytes) {}

  Result<Tree> read() {
    out_.open(Kind::Object);
    SAVE_CHECK(read_fields(kEnvelope));
    if (const std::size_t length = in_.u32(); length != in_.rest().size()) {
      return malformed(fmt::format("its envelope says that {} bytes follow, but {} do", length,
                                   in_.rest().size()));
    }
    SAVE_CHECK(read_fields(kFrame));
    out_.name("slots", from(at()));
    out_.open(Kind::Array, from(at()));
    for (std::uint32_t left = in_.u32(); left > 0; --left) {
      SAVE_CHECK(read_slot());
    }
    if (in_.overran() || !in_.rest().empty()) {
      return malformed("its slots do not end where it does");
    }
    out_.close(size_);
    out_.close(size_);
    return out_.finish();
  }

 private:
  std::size_t at() const { return size_ - in_.rest().size(); }
  TreeBuilder::Origin from(std::size_t begin) const { return {0, begin, at()}; }

  Result<void> read_slot() {
    out_.open(Kind::Object, from(at()));
    SAVE_CHECK(read_fields(kSlot));
    const std::size_t begin = at();
    const std::string_view value = in_.take(in_.u32());
    if (value.empty()) {
      return malformed("a slot has no bytes");
    }
    out_.name("bytes", from(begin));
    out_.bytes(value, from(begin));
    out_.close(at());
    return {};
  }

  Result<void> read_fields(Fields fields) {
    for (const Field& field : fields) {
      const std::size_t begin = at();
      const std::uint64_t value = in_.number(std::min<std::size_t>(field.size, 8));
      const std::uint64_t low = field.type == Field::Type::Id ? in_.number(8) : 0;
      if (in_.overran()) {
        return malformed(fmt::format("it ends before {}", field.name));
      }
      if (field.type != Field::Type::Constant) {
        out_.name(field.name, from(begin));
        out_.scalar(field.type == Field::Type::Id ? fmt::format("\"{:016x}{:016x}\"", value, low)
                    : field.type == Field::Type::Float ? float_json(value, 8)
                                                       : std::to_string(value),
                    from(begin));
      } else if (value != field.constant) {
        return malformed(
            fmt::format("{} is {}, and only {} is known", field.name, value, field.constant));
      }
    }
    return {};
  }

  std::size_t size_;
  ByteReader in_;
  TreeBuilder out_;
};

Error type_mismatch(std::string_view name) {
  return fail(ErrorCode::Refused,
              "a StateGraph payload needs \"{}\", of the type and size that it had", name);
}

Error no_room() {
  return fail(ErrorCode::Refused, "a StateGraph payload has no room for a new member");
}

std::string little_endian(std::uint64_t number, std::size_t size = kLengthSize) {
  std::string bytes;
  append_number(bytes, number, size);
  return bytes;
}

Result<std::string> encode_field(Value member, const Field& field) {
  const std::string text = member ? member.text() : "";
  std::string bytes;
  std::optional<std::uint64_t> value = field.constant;
  if (field.type == Field::Type::Id) {
    const auto high = parse_integer<std::uint64_t>(text.substr(0, 16), 16);
    bytes = little_endian(high.value_or(0), 8);
    value = high && text.size() == 32 ? parse_integer<std::uint64_t>(text.substr(16), 16)
                                      : std::nullopt;
  } else if (field.type != Field::Type::Constant) {
    value =
        field.type == Field::Type::Float ? float_bits(text, 8) : parse_integer<std::uint64_t>(text);
  }
  if (!value || (field.size == 4 && *value >> 32U != 0)) {
    return type_mismatch(field.name);
  }
  return bytes + little_endian(*value, std::min<std::size_t>(field.size, 8));
}

Result<std::string> encode_fields(Value object, Fields fields) {
  std::string bytes;
  for (const Field& field : fields) {
    SAVE_TRY(next, encode_field(object.member(field.name), field));
    bytes += next;
  }
  return bytes;
}

Result<std::string> encode_slot_bytes(Value hex) {
  const auto value = hex.is(Kind::String) ? from_hex(hex.text()) : std::nullopt;
  if (!value || value->empty()) {
    return type_mismatch("bytes");
  }
  return little_endian(value->size()) + *value;
}

Result<std::string> encode_slot(Value slot) {
  SAVE_TRY(fields, encode_fields(slot, kSlot));
  SAVE_TRY(bytes, encode_slot_bytes(slot.member("bytes")));
  if (slot.size() > kSlot.size() + 1) {
    return no_room();
  }
  return fields + bytes;
}

Result<std::string> encode_slots(Value slots) {
  if (!slots.is(Kind::Array)) {
    return type_mismatch("slots");
  }
  std::string bytes = little_endian(slots.size());
  for (const Value slot : slots) {
    SAVE_TRY(next, encode_slot(slot));
    bytes += next;
  }
  return bytes;
}

class FrameEncoder final : public BinaryEncoder {
 public:
  Result<std::string> replacement(Value next, Value old) const override {
    if (old.id() == 0) {  // A path never gives the root, only the string that holds it.
      return type_mismatch("slots");
    }
    if (old.is_container()) {
      return old.is_member() ? encode_slots(next) : encode_slot(next);
    }
    for (const Fields fields : {Fields(kEnvelope), Fields(kFrame), Fields(kSlot)}) {
      if (const auto field = std::ranges::find(fields, old.name(), &Field::name);
          field != fields.end()) {
        return encode_field(next, *field);
      }
    }
    return encode_slot_bytes(next);
  }
  Result<std::string> new_child(Value next, Value /*parent*/, Value /*neighbour*/) const override {
    return encode_slot(next);
  }
  Result<std::string> name(std::string_view /*text*/, Value /*like*/) const override {
    return no_room();
  }
  Result<std::string> list_of_one() const override { return no_room(); }

  Result<void> correct(Value container, std::size_t count, std::ptrdiff_t growth,
                       std::vector<Splice>& splices) const override {
    const StoredSpan& at = container.tree().spans[container.id()];
    if (container.is(Kind::Array)) {
      splices.push_back({at.begin, at.begin + kLengthSize, little_endian(count)});
    } else if (count != container.size()) {
      return fail(ErrorCode::Refused, "a StateGraph payload needs every one of its members");
    } else if (container.id() == 0) {
      const std::size_t length =
          at.end + static_cast<std::size_t>(growth) - kLengthOffset - kLengthSize;
      splices.push_back({kLengthOffset, kLengthOffset + kLengthSize, little_endian(length)});
    }
    return {};
  }
};

class StateGraphView final : public View {
 public:
  StateGraphView(Bytes literal, Tree tree) : literal_(std::move(literal)), tree_(std::move(tree)) {}

  static Result<ViewPtr> read(Bytes literal) {
    auto bytes = from_base64(unescape(literal.view().substr(1, literal.size() - 2)));
    if (!bytes) {
      return malformed("it is not base64");
    }
    const Bytes frame(std::move(*bytes));
    SAVE_TRY(tree, FrameReader(frame).read());
    return ViewPtr(std::make_shared<StateGraphView>(std::move(literal), std::move(tree)));
  }

  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return literal_; }
  Result<ViewPtr> reread(Bytes stored) const override { return read(std::move(stored)); }

  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    SAVE_TRY(in_frame, binary_splices(tree_, edits, FrameEncoder()));
    return std::vector<Splice>{
        {1, literal_.size() - 1, to_base64(apply_splices(tree_.stored.view(), in_frame))}};
  }

 private:
  Bytes literal_;
  Tree tree_;
};

}  // namespace

Result<ViewPtr> read_state_graph(Value host) {
  return StateGraphView::read(literal_of(host));
}

constexpr Convention kStateGraphFrames{.serializer = "CoCoFlow",
                                       .document_start = "UEdTQ",  // "PGSC" in base64.
                                       .read_document = read_state_graph};

}  // namespace save
