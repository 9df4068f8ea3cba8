#include "formats/syntax/nrbf/picture.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "base/binary.hpp"
#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "tree/compare/references.hpp"
#include "tree/value/builder.hpp"
#include "tree/value/walk.hpp"

namespace save::nrbf {
namespace {

// A stored name that starts with `$` is escaped, so these members are always our own.
bool find_shared_objects(const Tree& tree, References& found) {
  for (const Value object : Subtree(tree.root())) {
    const Value first = object.is(Kind::Object) && !object.empty() ? *object.begin() : Value();
    if (first && first.name() == "$ref") {
      found.add_use(object, first.text(), '$');
    } else if (first && first.name() == "$id" && !found.add_id(object, first, '$')) {
      return false;
    }
  }
  return true;
}

constexpr std::array<std::string_view, 2> kNumberedMembers{"$id", "$ref"};
constexpr Convention kSharedObjects{.serializer = "BinaryFormatter",
                                    .numbered_members = kNumberedMembers,
                                    .find_references = find_shared_objects};
constexpr std::array kOwnConventions{&kSharedObjects};

// The tree does not record an enum's type name, so an op that states this type is refused until the
// user fills in the name.
std::string type_to_state(Value value) {
  const std::string_view type = kTypeNames.at(value.node().type);
  const bool is_inferred =
      value.is_container() || type == "bool" || type == "int" || type == "string" || type == "null";
  return is_inferred || !value.is_member() ? "" : type == "bytes" ? "byte[]" : std::string(type);
}

constexpr ValueRules kValueRules{.steps_get_stored_bytes = true,
                                 .has_integer_type = true,
                                 .type_names = kTypeNames,
                                 .type_to_state = type_to_state};

// A string or a class is stored once, however often it is used, so the tree can outgrow the file.
constexpr std::size_t kMostGrowth = 32;
constexpr std::size_t kSpareText = std::size_t{64} << 20U;

class PictureBuilder {
 public:
  explicit PictureBuilder(Picture& picture)
      : picture_(picture),
        graph_(picture.graph),
        out_(kValueRules, kOwnConventions),
        homes_(graph_.records.size()) {}

  Result<void> build() {
    find_homes();
    if (graph_.roots().size() == 1) {
      SAVE_CHECK(add({graph_.roots().data()}));
    } else {
      SAVE_CHECK(add_items({}, graph_.roots()));
    }
    SAVE_CHECK(check_limits());
    auto tree = out_.finish();
    if (!tree) {
      return tree.error();
    }
    picture_.tree = std::move(*tree);
    picture_.tree.stored = std::move(types_);
    picture_.tree.spans = std::move(spans_);
    return {};
  }

 private:
  using Source = Picture::Source;

  // Nothing can change a string, an enum or an empty array, so it does not matter who shares one.
  bool has_identity(Index record) const {
    const Contents& contents = picture_.contents[record];
    return record != 0 && contents.form != Form::String && contents.form != Form::Enum &&
           (contents.form != Form::Array || contents.count > 0);
  }

  const Slot& shown_slot(const Contents& contents, const Slot& slot) const {
    return contents.form == Form::Dictionary ? graph_.records[slot.record].slots[1] : slot;
  }

  // Breadth first, so that a map whose tiles know their neighbours is not one deep chain.
  void find_homes() {
    std::vector<Index> queue{0};
    for (std::size_t next = 0; next < queue.size(); ++next) {
      const Contents& contents = picture_.contents[queue[next]];
      for (const Slot& each : slots_of(graph_, contents)) {
        const Slot& slot = shown_slot(contents, each);
        if (homes_[slot.record] != nullptr) {
          picture_.is_shared[slot.record] = true;
        } else if (has_identity(slot.record)) {
          homes_[slot.record] = &slot;
          queue.push_back(slot.record);
        }
      }
    }
  }

  Result<void> check_limits() const {
    if (text_size_ > kMostGrowth * picture_.bytes.size() + kSpareText) {
      return fail(ErrorCode::Limit,
                  "with shared strings and names written out, it is over the limit of {} times its "
                  "size plus {} MiB",
                  kMostGrowth, kSpareText >> 20U);
    }
    return {};
  }

  TreeBuilder::Origin note(Source source, Type type, std::size_t size) {
    const auto begin = static_cast<std::uint32_t>(types_.size());
    types_.append(std::max<std::size_t>(size, 1), static_cast<char>(type));
    spans_.push_back({begin, begin, static_cast<std::uint32_t>(types_.size())});
    picture_.sources.push_back(source);
    return {static_cast<std::uint8_t>(type), 0, 0};
  }

  void name(std::string_view text) {
    text_size_ += text.size();
    out_.name(text);
  }

  void scalar(Source source, Type type, std::string_view json, std::size_t size) {
    text_size_ += json.size();
    out_.scalar(json, note(source, type, size));
  }

  void label(std::string_view member, std::string_view text) {
    name(member);
    scalar({}, Type::String, quote(text), 0);
  }

  Result<void> open(Source source, Kind kind) {
    if (out_.depth() == kMaxNesting) {
      return fail(ErrorCode::Limit, "nested deeper than the limit of {} levels", kMaxNesting);
    }
    text_size_ += kMostGrowth;
    open_.push_back(spans_.size());
    out_.open(kind, note(source, Type::Container, 0));
    return check_limits();
  }

  Result<void> close() {
    spans_[open_.back()].end = static_cast<std::uint32_t>(types_.size());
    open_.pop_back();
    out_.close();
    return {};
  }

  Result<void> add_items(Source source, std::span<const Slot> items) {
    SAVE_CHECK(open(source, Kind::Array));
    for (const Slot& item : items) {
      SAVE_CHECK(add({&item}));
    }
    return close();
  }

  Result<void> add_rows(Source source, std::span<const Slot> items, std::string_view lengths) {
    if (lengths.size() == 4) {
      return add_items(source, items);
    }
    SAVE_CHECK(open(source, Kind::Array));
    const std::size_t rows = ByteReader(lengths).u32();
    for (std::size_t row = 0; row < rows; ++row) {
      const std::size_t size = items.size() / rows;
      SAVE_CHECK(add_rows({}, items.subspan(row * size, size), lengths.substr(4)));
    }
    return close();
  }

  Result<void> add_sequence(Source source, const Contents& contents) {
    const Record& array = graph_.records[contents.holder];
    if (array.is_bytes()) {
      scalar(source, Type::Bytes, '"' + to_hex(array.data.substr(0, contents.count)) + '"',
             contents.count);
      return {};
    }
    if (contents.form == Form::Grid) {
      const std::size_t rank = ByteReader(array.bounds).u32();
      return add_rows(source, array.slots, array.bounds.substr(4, 4 * rank));
    }
    return add_items(source, slots_of(graph_, contents));
  }

  Result<void> add_members(const Record& object) {
    const Picture::ClassNames& names = picture_.names[object.type];
    const Class& type = graph_.classes[object.type];
    label("$type", names.name);
    for (std::size_t i = 0; i < object.slots.size(); ++i) {
      name(names.members[i]);
      SAVE_CHECK(add({&object.slots[i], &type.members[i], &type}));
    }
    return {};
  }

  Result<void> add_container(Source source) {
    const Index index = source.slot->record;
    const Contents& contents = picture_.contents[index];
    const bool is_sequence = contents.form != Form::Object && contents.form != Form::Dictionary;
    if (is_sequence && !picture_.is_shared[index]) {
      return add_sequence(source, contents);
    }
    SAVE_CHECK(open(source, Kind::Object));
    if (picture_.is_shared[index]) {
      const bool is_home = homes_[index] == source.slot;
      label(is_home ? "$id" : "$ref", std::to_string(identity_of(graph_.records[index])));
      if (!is_home) {
        return close();
      }
    }
    if (is_sequence) {
      name("$values");
      SAVE_CHECK(add_sequence({source.slot}, contents));
    } else if (contents.form == Form::Object) {
      SAVE_CHECK(add_members(graph_.records[index]));
    } else {
      for (const Slot& slot : slots_of(graph_, contents)) {
        const Record& pair = graph_.records[slot.record];
        name(key_name(graph_, pair.slots[0]));
        SAVE_CHECK(add({&pair.slots[1]}));
      }
    }
    return close();
  }

  Result<void> add(Source source) {
    const Slot& slot = *source.slot;
    const Record& record = graph_.records[slot.record];
    // An edit or a diff may read the whole description of a type for each value that has it.
    text_size_ += (record.tag == Tag::Object ? picture_.names[record.type].definition_size
                                             : record.item.name.size()) /
                  kMostGrowth;
    if (slot.is_null()) {
      scalar(source, Type::Null, "null", 0);
    } else if (slot.record == 0) {
      scalar(source, slot.primitive, primitive_json(slot.primitive, slot.data), slot.data.size());
    } else if (record.tag == Tag::String) {
      scalar(source, Type::String, quote(record.data), record.data.size());
    } else if (picture_.contents[slot.record].form == Form::Enum) {
      const Slot& number = record.slots[0];
      scalar(source, Type::Enum, primitive_json(number.primitive, number.data), number.data.size());
    } else {
      return add_container(source);
    }
    return check_limits();
  }

  Picture& picture_;
  const Graph& graph_;
  TreeBuilder out_;
  std::vector<const Slot*> homes_;  // Where each record is shown in full.
  std::string types_;
  std::vector<StoredSpan> spans_;
  std::vector<std::size_t> open_;
  std::size_t text_size_ = 0;
};

}  // namespace

Value Picture::value_stored_at(std::string_view stored) const {
  const std::string_view all = tree.stored.view();
  if (std::less<>()(stored.data(), all.data()) ||
      !std::less<>()(stored.data(), all.data() + all.size())) {
    return {};
  }
  const auto found = std::ranges::lower_bound(
      tree.spans, static_cast<std::uint32_t>(stored.data() - all.data()), {}, &StoredSpan::begin);
  return {&tree, static_cast<NodeId>(found - tree.spans.begin())};
}

Result<PicturePtr> read_picture(const Bytes& bytes) {
  const auto picture = std::make_shared<Picture>();
  picture->bytes = bytes;
  auto graph = read_graph(picture->bytes.view());
  if (!graph) {
    return graph.error();
  }
  picture->graph = std::move(*graph);
  for (Index i = 0; i < picture->graph.records.size(); ++i) {
    picture->contents.push_back(contents_of(picture->graph, i));
  }
  picture->is_shared.resize(picture->contents.size());
  for (const Class& type : picture->graph.classes) {
    picture->names.push_back(
        {short_name(type.name), shown_names(type), definition_of(picture->graph, type).size()});
  }
  SAVE_CHECK(PictureBuilder(*picture).build());
  return PicturePtr(picture);
}

}  // namespace save::nrbf
