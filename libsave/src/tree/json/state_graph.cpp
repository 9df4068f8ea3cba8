#include "tree/json/state_graph.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/json/json_writer.hpp"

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

// Then the length of all the rest.
constexpr std::array<Field, 5> kEnvelope{{
    {"the envelope's magic number", Field::Type::Constant, 4, 0x43534750},
    {"the envelope's version", Field::Type::Constant, 4, 1},
    {"graphId", Field::Type::Id, 16},
    {"deltaTime", Field::Type::Float, 8},
    {"timelinePosition", Field::Type::Float, 8},
}};

// Then the number of slots.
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

// Then the length of its bytes, and the bytes.
constexpr std::array<Field, 4> kSlot{{
    {"id", Field::Type::Id, 16},
    {"codecId", Field::Type::Id, 16},
    {"codecVersion", Field::Type::Number, 4},
    {"typeHash", Field::Type::Number, 8},
}};

Error malformed(std::string_view why) {
  return fail(ErrorCode::Damaged, "the StateGraph payload is malformed: {}", why);
}

Result<void> decode_fields(ByteReader& in, Fields fields, std::string& json) {
  for (const Field& field : fields) {
    const std::uint64_t value = in.number(std::min<std::size_t>(field.size, 8));
    const std::uint64_t low = field.type == Field::Type::Id ? in.number(8) : 0;
    if (in.overran()) {
      return malformed(fmt::format("it ends before {}", field.name));
    }
    if (field.type != Field::Type::Constant) {
      json +=
          fmt::format("\"{}\":{},", field.name,
                      field.type == Field::Type::Id ? fmt::format("\"{:016x}{:016x}\"", value, low)
                      : field.type == Field::Type::Float ? float_json(value, 8)
                                                         : std::to_string(value));
    } else if (value != field.constant) {
      return malformed(
          fmt::format("{} is {}, and only {} is known", field.name, value, field.constant));
    }
  }
  return {};
}

Result<std::string> decode(std::string_view bytes) {
  ByteReader in(bytes);
  std::string json = "{";
  SAVE_CHECK(decode_fields(in, kEnvelope, json));
  if (const std::size_t length = in.u32(); length != in.rest().size()) {
    return malformed(
        fmt::format("its envelope says that {} bytes follow, but {} do", length, in.rest().size()));
  }
  SAVE_CHECK(decode_fields(in, kFrame, json));
  json += "\"slots\":[";
  for (std::uint32_t left = in.u32(); left > 0; --left) {
    json += '{';
    SAVE_CHECK(decode_fields(in, kSlot, json));
    const std::string_view value = in.take(in.u32());
    if (value.empty()) {
      return malformed("a slot has no bytes");
    }
    json += "\"bytes\":\"" + to_hex(value) + (left > 1 ? "\"}," : "\"}");
  }
  if (in.overran() || !in.rest().empty()) {
    return malformed("its slots do not end where it does");
  }
  return json + "]}";
}

Error unfit(std::string_view name) {
  return fail(ErrorCode::Refused,
              "a StateGraph payload needs \"{}\", of the type and size that it had", name);
}

// Returns how many members of `object` it used.
Result<std::size_t> encode_fields(Value object, Fields fields, std::string& out) {
  std::size_t used = 0;
  for (const Field& field : fields) {
    const Value member = object.member(field.name);
    const std::string text = member ? member.text() : "";
    std::optional<std::uint64_t> value = field.constant;
    if (field.type == Field::Type::Id) {
      const auto high = parse_integer<std::uint64_t>(text.substr(0, 16), 16);
      append_number(out, high.value_or(0), 8);
      value = high && text.size() == 32 ? parse_integer<std::uint64_t>(text.substr(16), 16)
                                        : std::nullopt;
    } else if (field.type != Field::Type::Constant) {
      value = field.type == Field::Type::Float ? float_bits(text, 8)
                                               : parse_integer<std::uint64_t>(text);
    }
    if (!value || (field.size == 4 && *value >> 32U != 0)) {
      return unfit(field.name);
    }
    append_number(out, *value, std::min<std::size_t>(field.size, 8));
    used += field.type == Field::Type::Constant ? 0 : 1;
  }
  return used;
}

Result<std::string> encode(Value top) {
  const Error extra = fail(ErrorCode::Refused, "a StateGraph payload has no room for a new member");
  const Value slots = top.member("slots");
  if (!slots.is(Kind::Array)) {
    return unfit("slots");
  }
  std::string bytes;
  std::string frame;
  SAVE_TRY(in_envelope, encode_fields(top, kEnvelope, bytes));
  SAVE_TRY(in_frame, encode_fields(top, kFrame, frame));
  append_number(frame, slots.size(), 4);
  for (const Value slot : slots) {
    SAVE_TRY(used, encode_fields(slot, kSlot, frame));
    const Value hex = slot.member("bytes");
    const auto value = hex.is(Kind::String) ? from_hex(hex.text()) : std::nullopt;
    if (!value || value->empty() || used + 1 != slot.size()) {
      return used + 1 < slot.size() ? extra : unfit("bytes");
    }
    append_number(frame, value->size(), 4);
    frame += *value;
  }
  if (in_envelope + in_frame + 1 != top.size()) {
    return extra;
  }
  append_number(bytes, frame.size(), 4);
  return bytes + frame;
}

class StateGraphView final : public View {
 public:
  StateGraphView(Bytes literal, Tree tree) : literal_(std::move(literal)), tree_(std::move(tree)) {}

  static Result<ViewPtr> read(Bytes literal) {
    const auto bytes = from_base64(unescape(literal.view().substr(1, literal.size() - 2)));
    if (!bytes) {
      return malformed("it is not base64");
    }
    SAVE_TRY(json, decode(*bytes));
    SAVE_TRY(tree, read_json(std::move(json)));
    return ViewPtr(std::make_shared<StateGraphView>(std::move(literal), std::move(tree)));
  }

  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return literal_; }
  Result<ViewPtr> reread(Bytes stored) const override { return read(std::move(stored)); }

  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    SAVE_TRY(top, read_json(apply_splices(tree_.text.view(), json_splices(edits))));
    SAVE_TRY(bytes, encode(top.root()));
    return std::vector<Splice>{{1, literal_.size() - 1, to_base64(bytes)}};
  }

 private:
  Bytes literal_;
  Tree tree_;
};

}  // namespace

bool starts_like_state_graph(std::string_view base64) {
  return base64.starts_with("UEdTQ");  // "PGSC"
}

Result<ViewPtr> read_state_graph(Value host) {
  return StateGraphView::read(host.tree().text.share(host.json()));
}

}  // namespace save
