#include "formats/syntax/godot/syntax.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <map>
#include <mutex>
#include <utility>

#include "formats/plain.hpp"
#include "formats/syntax/godot/writer.hpp"
#include "tree/value/selector.hpp"
#include "tree/value/walk.hpp"

namespace save::godot {
namespace {

Result<ViewPtr> parse(const Bytes& bytes, const SectionFinder& /*find_section*/);

class GodotView final : public View {
 public:
  explicit GodotView(Variants save) : save_(std::move(save)) {}

  Engine engine() const { return save_.engine; }
  const Tree& tree() const override { return save_.tree; }
  const Bytes& stored() const override { return tree().stored; }
  std::optional<std::string_view> stored_form(Value value) const override {
    if (&value.tree() != &tree() || type_of(value) == Type::Sequence ||
        type_of(value) >= Type::Int32) {
      return std::nullopt;
    }
    return is_struct(type_of(value)) ? whole_struct(value) : value.stored();
  }
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    return splices_for(save_, edits);
  }
  Result<ViewPtr> reread(Bytes stored) const override { return parse(stored, {}); }

 private:
  // A vector inside a packed array or a rectangle is stored without a header. This adds one, so
  // that the vector can be copied elsewhere.
  std::string_view whole_struct(Value value) const {
    if (has_own_header(value)) {
      return value.stored();
    }
    const Value last(&tree(), value.node().next - 1);
    const std::scoped_lock lock(mutex_);
    const std::string head =
        head_bytes(type_of(value), engine(), type_of(last) == Type::Float64).value_or("");
    return with_headers_.try_emplace(value.id(), head + std::string(value.stored())).first->second;
  }

  Variants save_;
  mutable std::mutex mutex_;
  mutable std::map<NodeId, std::string> with_headers_;
};

Result<ViewPtr> parse(const Bytes& bytes, const SectionFinder& /*find_section*/) {
  SAVE_TRY(save, read_variants(bytes));
  return ViewPtr(std::make_shared<GodotView>(std::move(save)));
}

// The diff compares the types of single values. This adds those of containers, such as an Array
// that became an Array[int], and those inside a key.
class ContainerTypes {
 public:
  ContainerTypes(Engine before, Engine after) : before_(before), after_(after) {}

  void compare(Value a, Value b) {
    if (!a.is_container() || a.kind() != b.kind() || a.stored() == b.stored()) {
      return;
    }
    const std::string was = name_of(a, before_);
    const std::string is = name_of(b, after_);
    if (was != is) {
      add(b, fmt::format("was stored as {}, now as {}", was, is));
    } else if (info(type_of(a)).part == Type::Nil) {
      compare_children(a, b);
    }
  }

  std::vector<std::string> sentences;

 private:
  static std::string name_of(Value value, Engine engine) {
    return type_of(value) == Type::Sequence ? "several values in a row"
                                            : head_in(value.stored(), engine).name();
  }

  void add(Value place, std::string_view what) {
    constexpr std::size_t kMost = 100;
    if (sentences.size() < kMost) {
      sentences.push_back(fmt::format("{} {}", describe(path_to(place)), what));
    }
  }

  // Members are paired by name. An item is paired with an equal item, or else by its index.
  void compare_children(Value a, Value b) {
    const auto identity = [&](Value child) {
      return a.is(Kind::Object) ? child.name() : child.json();
    };
    const std::vector<Value> olds = a.children();
    std::map<std::string_view, std::deque<Value>> unpaired;
    for (const Value child : olds) {
      unpaired[identity(child)].push_back(child);
    }
    const bool has_same_places = a.is(Kind::Array) && olds.size() == b.size();
    std::size_t index = 0;
    for (const Value child : b) {
      if (const auto equal = unpaired.find(identity(child));
          equal != unpaired.end() && !equal->second.empty()) {
        compare_keys(equal->second.front(), child);
        compare(equal->second.front(), child);
        equal->second.pop_front();
      } else if (has_same_places) {
        compare(olds[index], child);
      }
      ++index;
    }
  }

  void compare_keys(Value a, Value b) {
    const auto type = static_cast<Type>(b.node().name_type);
    const bool has_inner_types =
        is_struct(type) || type == Type::Array || type == Type::Dictionary || type == Type::Object;
    if (has_inner_types && a.node().name_type == b.node().name_type && before_ == after_ &&
        stored_key(a) != stored_key(b)) {
      add(b, "has a key whose parts are stored as other types than before");
    }
  }

  Engine before_;
  Engine after_;
};

class GodotModel final : public PlainModel {
 public:
  using PlainModel::PlainModel;

  std::vector<std::string> differences_outside_paths(const Model& before) const override {
    const auto* other = dynamic_cast<const GodotModel*>(&before);
    if (other == nullptr) {
      return {};
    }
    const Engine was = other->engine();
    ContainerTypes types(was, engine());
    if (was != engine() && was != Engine::Either && engine() != Engine::Either) {
      types.sentences.emplace_back(was == Engine::Three
                                       ? "it was a save of Godot 3, now of Godot 4"
                                       : "it was a save of Godot 4, now of Godot 3");
    }
    types.compare(other->root->root(), root->root());
    return std::move(types.sentences);
  }

  std::string unread_data() const override {
    for (const Value value : Subtree(root->root())) {
      const Type type = type_of(value);
      const auto key = static_cast<Type>(value.node().name_type);
      if (key == Type::PackedByteArray ||
          ((type == Type::PackedByteArray || type == Type::Undecided || type == Type::Signal) &&
           !value.is_empty_text())) {
        return "bytes at " + describe(path_to(value));
      }
    }
    return {};
  }

 private:
  Engine engine() const { return dynamic_cast<const GodotView&>(*root).engine(); }
};

Result<ModelPtr> read_save(const SaveInput& input) {
  SAVE_TRY(view, input.view());
  return ModelPtr(std::make_unique<GodotModel>(view));
}

// Whether a record, or its start, holds an Array or a Dictionary whose first value has a header.
bool starts_container(std::string_view record, std::size_t size) {
  return std::ranges::any_of(std::array{Engine::Three, Engine::Four}, [&](Engine engine) {
    ByteReader in(record);
    const std::optional<Head> head = read_head(in, engine);
    const std::size_t count = in.u32();
    return head && (head->type == Type::Array || head->type == Type::Dictionary) && count > 0 &&
           count < size / 4 && read_head(in, engine);
  });
}

// There is no magic number, so lengths and headers must account for every byte. A file that only
// starts with a valid container or string also gets a bid, so that the error for it names this
// format.
Confidence bid(std::string_view bytes) {
  constexpr std::size_t kReadAtOnce = 256;
  constexpr std::size_t kShortestText = 16;
  const auto is_record = [](std::string_view record) {
    ByteReader in(record);
    return record.size() % 4 == 0 && read_head(in, Engine::Four);
  };
  ByteReader file(bytes);
  const std::size_t size = file.u32();
  const std::string_view first = file.take(size);
  if (size % 4 != 0 || first.size() < 4) {
    return Confidence::No;
  }
  bool is_whole = is_record(first);
  while (is_whole && !file.rest().empty()) {
    is_whole = is_record(file.take(file.u32()));
  }
  const auto reads = [&](std::size_t length) {
    return bool(read_variants(Bytes(nullptr, bytes.substr(0, length))));
  };
  if (is_whole && !file.overran() && (bytes.size() > kReadAtOnce || reads(bytes.size()))) {
    return Confidence::Complete;
  }
  const bool starts_text = head_in(first, Engine::Four).type == Type::String &&
                           size >= kShortestText && size <= kReadAtOnce && reads(size + 4);
  return starts_text || starts_container(first, size) ? Confidence::Likely : Confidence::No;
}

FileTraits traits(std::string_view /*file_name*/, std::string_view head) {
  return {.is_save = bid(head) != Confidence::No};
}

}  // namespace

constinit const Syntax kSyntax{
    .format = {.id = "godot", .traits = traits, .read = read_save}, .bid = bid, .parse = parse};

}  // namespace save::godot
