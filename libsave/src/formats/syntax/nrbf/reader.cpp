#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/damage/offset.hpp"
#include "formats/syntax/nrbf/graph.hpp"

namespace save::nrbf {
namespace {

// Five bytes can claim two billion nulls. Every other slot takes at least a byte.
constexpr std::size_t kSpareSlots = 2'000'000;
constexpr std::size_t kMostRanks = 32;
constexpr std::size_t kLongestLibrary = 1024;

// After the first fault it reads only zeros, and every loop ends.
class GraphReader {
 public:
  explicit GraphReader(std::string_view bytes)
      : size_(bytes.size()), in_(bytes), slots_left_(bytes.size() + kSpareSlots) {}

  Result<Graph> read() {
    do {
      read_stream();
    } while (!error_ && starts_stream(in_.rest()));
    if (error_) {
      return *error_;
    }
    graph_.tail = in_.rest();
    const std::vector<bool> used = reachable(graph_);
    if (const auto lost = std::find(used.begin(), used.end(), false); lost != used.end()) {
      return fail(ErrorCode::Damaged, "nothing refers to the record with the id {}",
                  graph_.records[static_cast<std::size_t>(lost - used.begin())].id);
    }
    return std::move(graph_);
  }

 private:
  struct Use {
    Index holder;
    std::size_t slot;
    std::int32_t id;
    std::size_t offset;
  };

  std::size_t at() const { return size_ - in_.rest().size(); }
  Index stream() const { return static_cast<Index>(graph_.libraries.size() - 1); }
  Index libraries() const { return static_cast<Index>(graph_.libraries.back().size()); }

  void fault(std::size_t offset, std::string_view problem, ErrorCode code = ErrorCode::Damaged) {
    if (!error_) {
      error_ = damage_at_offset(offset, problem, code);
    }
  }

  std::string_view take(std::size_t size) {
    if (size > in_.rest().size()) {
      fault(at(), fmt::format("cut short: it ends after {}, before its BinaryFormatter data does",
                              counted(size_, "byte")));
    }
    return error_ ? std::string_view() : in_.take(size);
  }
  std::uint8_t byte() { return static_cast<std::uint8_t>(ByteReader(take(1)).number(1)); }
  std::int32_t i32() { return ByteReader(take(4)).i32(); }

  std::size_t count() {
    const std::int32_t number = i32();
    if (number < 0) {
      fault(at() - 4, fmt::format("expected a count, found {}", number));
    }
    return static_cast<std::size_t>(std::max(number, 0));
  }

  std::string_view text() {
    std::size_t size = 0;
    for (unsigned shift = 0; shift < 35; shift += 7) {
      const std::size_t part = byte();
      size |= (part & 0x7FU) << shift;
      if (part < 0x80 && (part != 0 || shift == 0)) {
        return take(size);
      }
      if (part == 0) {
        break;
      }
    }
    fault(at(), "the length of a string is malformed");
    return {};
  }

  Type primitive_type() {
    const auto type = static_cast<Type>(byte());
    if (!is_primitive(type)) {
      fault(at() - 1, fmt::format("{} is not the code of a primitive", static_cast<int>(type)));
    }
    return error_ ? Type::Byte : type;
  }

  Slot primitive(Type type) {
    const std::size_t begin = at();
    std::size_t size = width_of(type);
    if (type == Type::Char) {
      const std::uint64_t first = ByteReader(in_.rest()).number(1);
      size = first < 0x80 ? 1 : first < 0xE0 ? 2 : 3;
    }
    const std::string_view data = type == Type::Decimal ? text() : take(size);
    if (!error_ && !is_valid(type, data)) {
      fault(begin, fmt::format("these bytes are not a valid {}", name_of(type)));
    }
    return {.primitive = type, .data = data};
  }

  Index library() {
    const std::int32_t id = i32();
    const auto found = library_ids_.find(id);
    if (found == library_ids_.end()) {
      fault(at() - 4, fmt::format("no library has the id {}", id));
      return 0;
    }
    return found->second;
  }

  Holds holds() {
    const auto kind = static_cast<Holds>(byte());
    if (kind > Holds::PrimitiveArray) {
      fault(at() - 1, fmt::format("{} is not a kind of member", static_cast<int>(kind)));
    }
    return kind;
  }

  Declared declared(Holds kind) {
    Declared found{kind};
    if (kind == Holds::Primitive || kind == Holds::PrimitiveArray) {
      found.primitive = primitive_type();
    } else if (kind == Holds::SystemClass || kind == Holds::Class) {
      found.name = text();
      found.library = kind == Holds::Class ? library() : 0;
    }
    return found;
  }

  // Libraries may stand before any record.
  Tag next_tag() {
    auto tag = static_cast<Tag>(byte());
    for (; tag == Tag::Library; tag = static_cast<Tag>(byte())) {
      const std::size_t begin = at();
      const std::int32_t id = i32();
      graph_.libraries.back().push_back({id, text()});
      if (!library_ids_.emplace(id, libraries()).second) {
        fault(begin, fmt::format("two libraries have the id {}", id));
      } else if (graph_.libraries.back().back().name.size() > kLongestLibrary) {
        fault(begin, fmt::format("a library's name is over the limit of {} bytes", kLongestLibrary),
              ErrorCode::Limit);
      }
    }
    return tag;
  }

  Index read_class(Tag tag, std::int32_t id) {
    if (tag == Tag::Object) {
      const std::int32_t first = i32();
      if (const auto found = class_ids_.find(first); found != class_ids_.end()) {
        return found->second;
      }
      fault(at() - 4, fmt::format("no earlier object with the id {} describes a class", first));
    }
    Class& type = graph_.classes.emplace_back(Class{text(), stream()});
    for (std::size_t left = count(); left > 0 && !error_; --left) {
      type.members.push_back({text()});
    }
    for (Member& member : type.members) {
      member.declared.holds = holds();
    }
    for (Member& member : type.members) {
      member.declared = declared(member.declared.holds);
    }
    type.library = tag == Tag::Class ? library() : 0;
    return class_ids_[id] = static_cast<Index>(graph_.classes.size() - 1);
  }

  // Returns the number of items.
  std::size_t read_bounds(Record& array) {
    constexpr std::uint8_t kFirstWithBounds = 3;
    array.layout = byte();
    const std::string_view start = in_.rest();
    const std::size_t rank = count();
    if (array.layout >= 2 * kFirstWithBounds || rank == 0 || rank > kMostRanks) {
      fault(at() - 5, "an array's shape is malformed");
    }
    std::size_t items = 1;
    for (std::size_t i = 0; i < rank && !error_; ++i) {
      items = std::min(items * count(), std::size_t{1} << 32U);
    }
    take(array.layout >= kFirstWithBounds ? 4 * rank : 0);
    if (rank > 1 || array.layout >= kFirstWithBounds) {
      array.bounds = start.substr(0, start.size() - in_.rest().size());
    }
    array.item = declared(holds());
    return items;
  }

  void read_slots(Index holder, std::size_t total, std::size_t depth) {
    Record& record = graph_.records[holder];
    while (record.slots.size() < total && !error_) {
      const Declared& wanted =
          record.is_array() ? record.item
                            : graph_.classes[record.type].members[record.slots.size()].declared;
      const bool is_bare = wanted.holds == Holds::Primitive;
      const Tag tag = is_bare ? Tag::Boxed : next_tag();
      const std::size_t begin = at() - 1;
      const Index named = libraries();
      Slot slot;
      std::size_t run = 1;
      if (tag == Tag::Boxed) {
        slot = primitive(is_bare ? wanted.primitive : primitive_type());
      } else if (tag == Tag::Reference) {
        uses_.push_back({holder, record.slots.size(), i32(), begin});
      } else if (record.is_array() && (tag == Tag::FewNulls || tag == Tag::ManyNulls)) {
        slot.null_tag = tag;
        run = tag == Tag::FewNulls ? byte() : count();
      } else if (tag != Tag::Null) {
        slot.record = read_record(tag, depth + 1);
      }
      slot.libraries = named;
      if (run == 0 || run > total - record.slots.size()) {
        fault(begin, fmt::format("a run of {} does not fit its array", counted(run, "null")));
      } else if (run > slots_left_) {
        fault(begin, fmt::format("its arrays are over the limit of {} empty items", kSpareSlots),
              ErrorCode::Limit);
      } else {
        slots_left_ -= run;
        record.slots.push_back(slot);
        record.slots.insert(record.slots.end(), run - 1, Slot{.null_tag = Tag::Header});
      }
    }
  }

  Index read_record(Tag tag, std::size_t depth) {
    const std::size_t begin = at() - 1;
    if (tag == Tag::UntypedSystemClass || tag == Tag::UntypedClass) {
      fault(begin, "a class is stored without its members' types, which only the game knows",
            ErrorCode::Limit);
    } else if (tag == Tag::Header || (tag > Tag::Array && tag < Tag::PrimitiveArray) ||
               tag > Tag::StringArray) {
      fault(begin, fmt::format("expected a BinaryFormatter record, found the byte 0x{:02X}",
                               static_cast<int>(tag)));
    } else if (depth > kMaxNesting) {
      fault(begin, fmt::format("nested deeper than the limit of {} levels", kMaxNesting),
            ErrorCode::Limit);
    }
    const auto index = static_cast<Index>(graph_.records.size());
    Record& record =
        graph_.records.emplace_back(Record{.tag = tag < Tag::String ? Tag::Object : tag,
                                           .is_inline = depth > 0,
                                           .id = i32(),
                                           .stream = stream(),
                                           .uses = depth > 0 ? 1U : 0U,
                                           .libraries = libraries()});
    if (!record_ids_.emplace(record.id, index).second) {
      fault(begin, fmt::format("two records have the id {}", record.id));
    }
    if (tag == Tag::String) {
      record.data = text();
    } else if (tag < Tag::String) {
      record.type = read_class(tag, record.id);
      read_slots(index, graph_.classes[record.type].members.size(), depth);
    } else if (tag == Tag::Array) {
      read_slots(index, read_bounds(record), depth);
    } else {
      const std::size_t length = count();
      record.item = declared(tag == Tag::PrimitiveArray ? Holds::Primitive
                             : tag == Tag::StringArray  ? Holds::String
                                                        : Holds::Object);
      record.data = take(record.is_bytes() ? length : 0);
      read_slots(index, record.is_bytes() ? 0 : length, depth);
    }
    return index;
  }

  void read_stream() {
    const std::size_t begin = at();
    graph_.libraries.emplace_back();
    library_ids_.clear();
    class_ids_.clear();
    record_ids_.clear();
    const auto first = static_cast<Tag>(byte());
    uses_ = {{0, stream(), i32(), begin}};
    graph_.records[0].slots.emplace_back();
    if (take(kHeaderEnd.size()) != kHeaderEnd || first != Tag::Header) {
      fault(begin, "expected the header of a BinaryFormatter stream");
    }
    for (Tag tag = next_tag(); tag != Tag::End && !error_; tag = next_tag()) {
      read_record(tag, 0);
    }
    for (const Use& use : uses_) {
      const auto found = record_ids_.find(use.id);
      if (error_ || found == record_ids_.end()) {
        fault(use.offset, fmt::format("no record has the id {}", use.id));
        return;
      }
      graph_.records[use.holder].slots[use.slot].record = found->second;
      ++graph_.records[found->second].uses;
    }
  }

  std::size_t size_;
  ByteReader in_;
  std::size_t slots_left_;
  Graph graph_;
  std::optional<Error> error_;
  // These are reset for each stream.
  std::map<std::int32_t, Index> library_ids_;
  std::map<std::int32_t, Index> class_ids_;
  std::map<std::int32_t, Index> record_ids_;
  std::vector<Use> uses_;
};

}  // namespace

bool starts_stream(std::string_view bytes) {
  return bytes.starts_with(std::string_view("\0\1\0\0\0\xFF\xFF\xFF\xFF", 9)) ||
         (bytes.size() > 5 && bytes[0] == '\0' && bytes.substr(5).starts_with(kHeaderEnd));
}

Result<Graph> read_graph(std::string_view bytes) {
  return GraphReader(bytes).read();
}

}  // namespace save::nrbf
