#include "formats/syntax/godot/writer.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <utility>

#include "base/error.hpp"
#include "formats/syntax/godot/encoder.hpp"
#include "tree/edit/binary_writer.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/selector.hpp"
#include "tree/value/walk.hpp"

namespace save::godot {
namespace {

// Returns the id of each node's parent. The root is its own parent.
std::vector<NodeId> parents_in(const Tree& tree) {
  std::vector<NodeId> parents(tree.nodes.size());
  for (const Value value : Subtree(tree.root())) {
    for (const Value child : value) {
      parents[child.id()] = value.id();
    }
  }
  return parents;
}

// A value's bytes depend on its container, which a BinaryEncoder is not told. So each edit is
// encoded beforehand, into its `stored` and `name`, and the shared writer only places those.
class VariantWriter final : public BinaryEncoder {
 public:
  explicit VariantWriter(const Variants& save)
      : tree_(save.tree), engine_(save.engine), parents_(parents_in(tree_)) {}

  Result<std::vector<Splice>> write(std::span<const Edit> edits) {
    std::vector<Edit> inner;
    std::vector<Splice> new_records;
    for (Edit edit : edits) {
      const Value place = edit.type == Edit::Type::Insert ? edit.parent : edit.target;
      if (const Result<void> done = encode(edit); !done) {
        return within("at " + describe(path_to(place)), done.error());
      }
      if (edit.type == Edit::Type::Insert && type_of(place) == Type::Sequence) {
        const std::size_t at = edit.target ? span_of(edit.target).entry : span_of(place).end;
        new_records.push_back({at, at, padded(edit.stored)});
      } else {
        inner.push_back(std::move(edit));
      }
    }
    SAVE_TRY(splices, binary_splices(tree_, inner, *this));
    std::ranges::move(new_lengths(splices), std::back_inserter(new_records));
    std::ranges::move(new_records, std::back_inserter(splices));
    put_in_order(splices);
    return std::move(splices);
  }

  Result<std::string> replacement(Value next, Value old) const override {
    return encoder_.variant(next, {old}, Type::Nil);
  }
  Result<std::string> new_child(Value next, Value /*parent*/, Value neighbour) const override {
    return encoder_.variant(next, {neighbour, true}, Type::Nil);
  }
  Result<std::string> name(std::string_view text, Value /*like*/) const override {
    return std::string(text);
  }
  Result<std::string> list_of_one() const override {
    return head_bytes(Type::Array, engine_).value_or("") + word(1);
  }

  Result<void> correct(Value container, std::size_t count, std::ptrdiff_t /*growth*/,
                       std::vector<Splice>& splices) const override {
    const Type type = type_of(container);
    if (type == Type::Sequence && count < 2) {
      return fail(ErrorCode::Refused,
                  "its top level is several values in a row, and at least two must remain");
    }
    if (type != Type::Sequence && count != container.size()) {
      const bool has_class = type == Type::Object;
      const std::size_t at = has_class ? span_of(*container.begin()).end
                                       : span_of(container).begin + head_of(container).bytes.size();
      splices.push_back({at, at + 4, word(count - (has_class ? 1 : 0))});
    }
    return {};
  }

 private:
  const StoredSpan& span_of(Value value) const { return tree_.spans[value.id()]; }
  Value parent_of(Value value) const { return {&tree_, parents_[value.id()]}; }
  static bool has_parts(Type type) { return info(type).part != Type::Nil; }

  // A field or a packed item has no header, and has the same float width as its parent.
  Head head_of(Value value) const {
    if (type_of(value) == Type::Sequence) {
      return {Type::Sequence};
    }
    const bool is_part = value.id() != 0 && has_parts(type_of(parent_of(value)));
    return is_part ? Head{type_of(value), head_of(parent_of(value)).is_wide}
                   : head_in(value.stored(), engine_);
  }

  Value last_child(Value container) const {
    Value last(&tree_, container.node().next - 1);
    while (last != container && parent_of(last) != container) {
      last = parent_of(last);
    }
    return last == container ? Value() : last;
  }

  Result<void> encode(Edit& edit) {
    const bool inserts = edit.type == Edit::Type::Insert;
    const bool replaces = edit.type == Edit::Type::Replace || edit.type == Edit::Type::Patch;
    const Value parent = inserts ? edit.parent : parent_of(edit.target);
    const Head head = parent == edit.target ? Head{} : head_of(parent);
    const Type own = edit.target ? type_of(edit.target) : Type::Nil;
    if (own == Type::Sequence) {
      return fail(ErrorCode::Refused,
                  "its top level is several values in a row; change those one by one");
    }
    if (own == Type::ClassName) {
      return fail(ErrorCode::Refused, "the class of an object cannot be changed");
    }
    if (is_struct(head.type) && !replaces) {
      return fail(ErrorCode::Refused, "a value of type {} has exactly the members {}",
                  info(head.type).name, info(head.type).fields);
    }
    if (edit.type == Edit::Type::Wrap &&
        (has_parts(head.type) || head.values.type != Type::Nil || engine_ == Engine::Either)) {
      return fail(ErrorCode::Refused, "it cannot become a list, since {}",
                  engine_ == Engine::Either ? "the save does not show if it is of Godot 3 or 4"
                                            : "it is inside a " + head.name());
    }
    const Value like = edit.target ? edit.target : last_child(parent);
    if (edit.type == Edit::Type::Rename || (inserts && parent.is(Kind::Object))) {
      SAVE_TRY(key, encoder_.key(edit.name, head, like));
      edit.name = std::move(key);
    }
    const Value old = edit.retypes || (inserts && parent.is(Kind::Object)) ? Value() : like;
    return inserts || replaces ? encode_value(edit, head, {old, inserts}) : Result<void>();
  }

  // A moved value keeps its bytes, unless its new container holds another type.
  Result<void> encode_value(Edit& edit, const Head& parent, Precedent old) {
    const Type holds = parent.values.type;
    if (!edit.stored.empty() && !has_parts(parent.type)) {
      const Type moved = head_in(edit.stored, engine_).type;
      if (holds == Type::Nil || holds == moved ||
          (holds == Type::Object && moved == Type::ObjectId)) {
        return {};
      }
    }
    SAVE_TRY(next, read_json(edit.type == Edit::Type::Patch
                                 ? apply_splices(edit.target.json(), edit.splices)
                                 : edit.json));
    const std::string_view field = is_struct(parent.type) ? edit.target.name() : "";
    SAVE_TRY(bytes, has_parts(parent.type)
                        ? encoder_.part(next.root(), part_of(parent.type, field, parent.is_wide),
                                        parent.is_wide)
                        : encoder_.variant(next.root(), old, holds));
    edit.stored = encoded_.emplace_back(std::move(bytes));
    return {};
  }

  // Returns a splice that corrects the length of each top-level value whose size changes.
  std::vector<Splice> new_lengths(const std::vector<Splice>& splices) const {
    const Value root = tree_.root();
    std::vector<Splice> lengths;
    auto splice = splices.begin();
    for (const Value record :
         type_of(root) == Type::Sequence ? root.children() : std::vector{root}) {
      const StoredSpan& at = span_of(record);
      std::size_t size = at.end - at.begin;
      for (; splice != splices.end() && splice->end <= at.end; ++splice) {
        if (splice->begin >= at.begin) {
          size = size + splice->text.size() - (splice->end - splice->begin);
        }
      }
      if (size != at.end - at.begin) {
        lengths.push_back({at.entry, at.begin, word(size)});
      }
    }
    return lengths;
  }

  const Tree& tree_;
  Engine engine_;
  Encoder encoder_{engine_};
  std::vector<NodeId> parents_;
  std::deque<std::string> encoded_;
};

}  // namespace

Result<std::vector<Splice>> splices_for(const Variants& save, std::span<const Edit> edits) {
  return VariantWriter(save).write(edits);
}

}  // namespace save::godot
