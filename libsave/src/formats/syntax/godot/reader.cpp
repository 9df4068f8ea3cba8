#include "formats/syntax/godot/reader.hpp"

#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/conventions/table.hpp"
#include "formats/damage/offset.hpp"
#include "tree/value/builder.hpp"

namespace save::godot {
namespace {

constexpr std::uint32_t kTopBit = 1U << 31U;

// A float is a double to the game, and is stored in 32 bits only if that changes nothing.
std::string variant_float_json(std::uint64_t bits, bool is_wide) {
  const auto narrow = std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return is_wide || std::isnan(narrow)
             ? float_json(bits, is_wide ? 8 : 4)
             : float_json(std::bit_cast<std::uint64_t>(static_cast<double>(narrow)), 8);
}

// After the first fault it reads nothing more, and finish() gives that fault.
class VariantReader {
 public:
  VariantReader(const Bytes& bytes, Engine engine)
      : bytes_(bytes.view()), engine_(engine), out_(value_rules(), conventions(), bytes) {}

  Result<Tree> read_file() {
    const bool is_single = ByteReader(bytes_).number(4) + 4 == bytes_.size();
    if (!is_single) {
      out_.open(Kind::Array);
    }
    do {
      read_record();
    } while (!fault_ && end_ < bytes_.size());
    if (!is_single) {
      out_.close(end_);
    }
    SAVE_TRY(tree, finish());
    for (const Value record : is_single ? std::vector{tree.root()} : tree.root().children()) {
      tree.spans[record.id()].entry -= 4;
    }
    return std::move(tree);
  }

  // Reads the first value of the bytes. The tree's span says where it ends.
  Result<Tree> read_one_key() {
    is_key_ = true;
    in_ = ByteReader(bytes_);
    end_ = bytes_.size();
    read_variant();
    return finish();
  }

  /// Counts and type numbers become subnormal when they are misread as floats, so these suggest
  /// that the wrong engine was assumed.
  std::size_t subnormal_floats() const { return subnormals_; }
  std::size_t values_read() const { return values_; }

 private:
  std::size_t at() const { return end_ - in_.rest().size(); }
  TreeBuilder::Origin origin(Type type, std::size_t begin) const {
    return {static_cast<std::uint8_t>(type), begin, at()};
  }
  void refuse(std::size_t offset, std::string_view problem, ErrorCode code = ErrorCode::Damaged) {
    if (!fault_) {
      fault_ = damage_at_offset(offset, problem, code);
    }
  }
  Result<Tree> finish() { return fault_ ? Result<Tree>(*fault_) : out_.finish(); }

  void read_record() {
    const std::size_t begin = end_;
    ByteReader file(bytes_.substr(begin));
    const std::string_view record = file.take(file.u32());
    in_ = ByteReader(record);
    if (file.overran() || record.empty() || record.size() % 4 != 0) {
      refuse(
          begin,
          fmt::format(
              "the last {} are not a complete value of Godot's store_var: the file is cut short, "
              "or the game also wrote raw data, as with store_32 or store_line, which is not read",
              counted(bytes_.size() - begin, "byte")));
      return;
    }
    end_ = begin + 4 + record.size();
    read_variant();
    if (at() < end_) {
      refuse(at(), "a Godot value ends before the length that store_var gave it");
    }
  }

  void read_variant() {
    const std::size_t begin = at();
    const std::optional<Head> head = read_head(in_, engine_);
    if (!head) {
      refuse(begin, "expected the type of a Godot value");
      return;
    }
    read_data(head->type, head->is_wide, begin);
    if (in_.overran()) {
      refuse(begin, "a Godot value runs past the length that store_var gave it");
    }
    values_ += fault_ ? 0U : 1U;
  }

  void read_data(Type type, bool is_wide, std::size_t begin) {
    const auto scalar = [&](const std::string& json) { out_.scalar(json, origin(type, begin)); };
    const auto text = [&](std::string_view data) { out_.text(data, origin(type, begin)); };
    const auto hex = [&](std::string_view data) { out_.bytes(data, origin(type, begin)); };
    switch (type) {
      case Type::Nil: return scalar("null");
      case Type::Bool: return scalar(read_bool() ? "true" : "false");
      case Type::Int:
      case Type::Int32:
      case Type::Int64:
        return scalar(std::to_string(
            is_wide || type == Type::Int64 ? static_cast<std::int64_t>(in_.number(8)) : in_.i32()));
      case Type::ObjectId: return scalar(std::to_string(in_.number(8)));
      case Type::Float: return scalar(variant_float_json(in_.number(is_wide ? 8 : 4), is_wide));
      case Type::Float32: return scalar(read_float32());
      case Type::Float64: return scalar(float_json(in_.number(8), 8));
      case Type::String:
      case Type::StringName:
      case Type::ClassName: return text(read_padded(in_));
      case Type::PackedString: return text(read_packed_string());
      case Type::NodePath: return text(read_node_path());
      case Type::PackedByteArray: return hex(read_padded(in_));
      case Type::Rid: return hex(in_.take(engine_ == Engine::Three ? 0 : 8));
      case Type::Callable: return hex({});
      case Type::Signal: return hex(in_.take(8 + 4 + (ByteReader(in_).number(4) + 3) / 4 * 4));
      case Type::Undecided:
        in_.take(in_.rest().size());
        return hex(bytes_.substr(begin, end_ - begin));
      default: break;
    }
    if (type == Type::Object && ByteReader(in_).u32() == 0) {
      in_.u32();
      return scalar("null");
    }
    read_container(type, is_wide, begin);
  }

  void read_container(Type type, bool is_wide, std::size_t begin) {
    if (out_.depth() >= kMaxNesting) {
      refuse(begin, fmt::format("nested deeper than the limit of {} levels", kMaxNesting),
             ErrorCode::Limit);
      return;
    }
    const bool is_list = type == Type::Array || is_packed(type);
    out_.open(is_list ? Kind::Array : Kind::Object, origin(type, begin));
    for (const std::string_view field : fields_of(type)) {
      out_.name(field, origin(Type::Field, at()));
      read_data(part_of(type, field, is_wide), is_wide, at());
    }
    if (type == Type::Object) {
      out_.name(kClassMember, origin(Type::Field, at()));
      read_data(Type::ClassName, false, at());
    }
    for (std::size_t left = is_struct(type) ? 0 : read_count(); left > 0 && !fault_; --left) {
      read_child(type, is_wide);
    }
    out_.close(at());
  }

  void read_child(Type type, bool is_wide) {
    const std::size_t begin = at();
    if (is_packed(type)) {
      read_data(part_of(type, {}, is_wide), is_wide, begin);
      if (in_.overran()) {
        refuse(begin, "a packed array ends before its count does");
      }
      return;
    }
    if (type == Type::Object) {
      const std::string_view name = read_padded(in_);
      out_.name(name, origin(Type::Property, begin));
    } else if (type == Type::Dictionary) {
      read_name();
    }
    read_variant();
  }

  void read_name() {
    const std::size_t begin = at();
    const Type type = head_in(in_.rest(), engine_).type;
    if (type == Type::String || type == Type::StringName) {
      in_.u32();
      const std::string_view name = read_padded(in_);
      out_.name(name, origin(type, begin));
    } else if (is_key_ &&
               (type == Type::Array || type == Type::Dictionary || type == Type::Object)) {
      // Each level would double the escapes in the name.
      refuse(begin, "a Dictionary's key holds another container as a key, and is not read",
             ErrorCode::Limit);
    } else if (const Result<Tree> key = read_key(in_.rest(), engine_)) {
      in_.take(key->spans[0].end);
      out_.name(name_of_key(key->root()), origin(type, begin));
    } else {
      refuse(begin, "a Dictionary's key cannot be read; from its start, " + key.error().message,
             key.error().code);
    }
  }

  // Every item takes four bytes or more.
  std::size_t read_count() {
    const std::size_t count = in_.u32() & ~kTopBit;
    if (count > in_.rest().size() / 4) {
      refuse(at() - 4,
             fmt::format("a count of {} is more than the rest of its Godot value can hold", count));
    }
    return count;
  }

  bool read_bool() {
    const std::uint32_t number = in_.u32();
    if (number > 1) {
      refuse(at() - 4, "a Godot bool is neither 0 nor 1");
    }
    return number == 1;
  }

  std::string read_float32() {
    const std::uint32_t bits = in_.u32();
    subnormals_ += std::fpclassify(std::bit_cast<float>(bits)) == FP_SUBNORMAL ? 1U : 0U;
    return float_json(bits, 4);
  }

  std::string_view read_packed_string() {
    const std::size_t begin = at();
    const std::string_view text = read_padded(in_);
    if (!text.ends_with('\0')) {
      refuse(begin, "a string of a packed array does not end with a zero byte");
    }
    return text.substr(0, text.size() - 1);
  }

  std::string read_node_path() {
    const std::size_t begin = at();
    const std::uint32_t first = in_.u32();
    const std::size_t names = first & ~kTopBit;
    const std::size_t parts = names + in_.u32();
    const std::uint32_t is_absolute = in_.u32();
    bool is_well_formed = first >= kTopBit && is_absolute <= 1;
    std::string path(is_absolute == 1 ? "/" : "");
    for (std::size_t i = 0; i < parts && is_well_formed; ++i) {
      const std::string_view part = read_padded(in_);
      is_well_formed = !part.empty() && !holds_any_of(part, i < names ? "/:" : ":");
      path.append(i >= names ? ":" : i > 0 ? "/" : "").append(part);
    }
    if (!is_well_formed) {
      refuse(begin, "a NodePath is malformed");
    }
    return path;
  }

  std::string_view bytes_;
  Engine engine_;
  TreeBuilder out_;
  ByteReader in_{{}};
  std::size_t end_ = 0;  // The offset at which `in_` ends.
  bool is_key_ = false;
  std::size_t subnormals_ = 0;
  std::size_t values_ = 0;
  std::optional<Error> fault_;
};

}  // namespace

Result<Variants> read_variants(const Bytes& bytes) {
  VariantReader three(bytes, Engine::Three);
  VariantReader four(bytes, Engine::Four);
  Result<Tree> as_three = three.read_file();
  Result<Tree> as_four = four.read_file();
  if (!as_three && !as_four) {
    // Report the error of the attempt that got further, since it probably assumed the right engine.
    const auto progress = [](const VariantReader& reader, const Error& error) {
      return std::tuple(error.code == ErrorCode::Limit, reader.subnormal_floats() == 0,
                        reader.values_read(), error.position ? error.position->offset : 0);
    };
    return progress(three, as_three.error()) > progress(four, as_four.error()) ? as_three.error()
                                                                               : as_four.error();
  }
  if (!as_four || (as_three && three.subnormal_floats() < four.subnormal_floats())) {
    return Variants{std::move(*as_three), Engine::Three};
  }
  if (!as_three || four.subnormal_floats() < three.subnormal_floats()) {
    return Variants{std::move(*as_four), Engine::Four};
  }
  SAVE_TRY(tree, VariantReader(bytes, Engine::Either).read_file());
  return Variants{std::move(tree), Engine::Either};
}

Result<Tree> read_key(std::string_view bytes, Engine engine) {
  return VariantReader(Bytes(nullptr, bytes), engine).read_one_key();
}

std::string name_of_key(Value key) {
  if (!is_struct(type_of(key)) || is_struct(info(type_of(key)).part)) {
    return key.text();
  }
  std::string name;
  for (const Value field : key) {
    name.append(name.empty() ? "(" : ", ").append(field.json());
  }
  return name + ')';
}

std::string_view stored_key(Value member) {
  const StoredSpan& at = member.tree().spans[member.id()];
  return member.tree().stored.view().substr(at.entry, at.begin - at.entry);
}

}  // namespace save::godot
