#include <optional>
#include <utility>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "formats/syntax/nrbf/graph.hpp"

namespace save::nrbf {
namespace {

void append_text(std::string& out, std::string_view text) {
  std::size_t size = text.size();
  for (; size >= 0x80; size >>= 7U) {
    out += static_cast<char>(size | 0x80U);
  }
  out += static_cast<char>(size);
  out += text;
}

class GraphWriter {
 public:
  explicit GraphWriter(const Graph& graph)
      : graph_(graph), is_written_(graph.records.size()), described_by_(graph.classes.size()) {}

  Result<std::string> write() {
    const std::vector<bool> used = reachable(graph_);
    std::vector<std::vector<Index>> tops(graph_.roots().size());
    for (Index i = 1; i < used.size(); ++i) {
      if (used[i] && !graph_.records[i].is_inline) {
        tops[graph_.records[i].stream].push_back(i);
      }
    }
    for (; stream_ < tops.size(); ++stream_) {
      named_ = 0;
      put(Tag::Header);
      put_id(graph_.records[graph_.roots()[stream_].record].id);
      out_ += kHeaderEnd;
      for (const Index top : tops[stream_]) {
        SAVE_CHECK(put_record(top, 0));
      }
      name_libraries(graph_.libraries[stream_].size());
      put(Tag::End);
    }
    out_ += graph_.tail;
    return std::move(out_);
  }

 private:
  template <class Byte>
  void put(Byte byte) {
    out_ += static_cast<char>(byte);
  }
  void put_id(std::int32_t id) { append_number(out_, static_cast<std::uint32_t>(id), 4); }
  void put_library(Index library) {
    if (library != 0) {
      put_id(graph_.libraries[stream_][library - 1].id);
    }
  }

  void name_libraries(std::size_t count) {
    for (; named_ < count; ++named_) {
      put(Tag::Library);
      put_id(graph_.libraries[stream_][named_].id);
      append_text(out_, graph_.libraries[stream_][named_].name);
    }
  }

  void put_details(const Declared& declared) {
    if (declared.holds == Holds::Primitive || declared.holds == Holds::PrimitiveArray) {
      put(declared.primitive);
    } else if (declared.holds == Holds::SystemClass || declared.holds == Holds::Class) {
      append_text(out_, declared.name);
      put_library(declared.library);
    }
  }

  // Whichever object of a class comes first describes it for the rest.
  void start_object(const Record& object) {
    if (const std::optional<std::int32_t> first = described_by_[object.type]) {
      put(Tag::Object);
      put_id(object.id);
      put_id(*first);
      return;
    }
    described_by_[object.type] = object.id;
    const Class& type = graph_.classes[object.type];
    name_libraries(type.library);
    for (const Member& member : type.members) {
      name_libraries(member.declared.library);
    }
    put(type.library == 0 ? Tag::SystemClass : Tag::Class);
    put_id(object.id);
    append_text(out_, type.name);
    append_number(out_, type.members.size(), 4);
    for (const Member& member : type.members) {
      append_text(out_, member.name);
    }
    for (const Member& member : type.members) {
      put(member.declared.holds);
    }
    for (const Member& member : type.members) {
      put_details(member.declared);
    }
    put_library(type.library);
  }

  void start_array(const Record& array) {
    name_libraries(array.item.library);
    put(array.tag);
    put_id(array.id);
    if (array.tag == Tag::Array) {
      put(array.layout);
      out_ += array.is_vector() ? std::string_view("\1\0\0\0", 4) : array.bounds;
    }
    append_number(out_, array.length(), array.is_vector() ? 4 : 0);
    if (array.tag == Tag::Array) {
      put(array.item.holds);
    }
    put_details(array.item);
    out_ += array.data;
  }

  // Returns how many slots it has written.
  std::size_t put_nulls(const std::vector<Slot>& slots, std::size_t first) {
    std::size_t run = 1;
    while (first + run < slots.size() && slots[first + run].is_null() &&
           slots[first + run].null_tag == Tag::Header) {
      ++run;
    }
    const Tag tag = run > 0xFF || slots[first].null_tag == Tag::ManyNulls ? Tag::ManyNulls
                    : run > 1 || slots[first].null_tag == Tag::FewNulls   ? Tag::FewNulls
                                                                          : Tag::Null;
    put(tag);
    append_number(out_, run, tag == Tag::ManyNulls ? 4 : tag == Tag::FewNulls ? 1 : 0);
    return run;
  }

  void put_primitive(const Slot& slot, bool is_bare) {
    if (!is_bare) {
      put(Tag::Boxed);
      put(slot.primitive);
    }
    if (slot.primitive == Type::Decimal) {
      append_text(out_, slot.data);
    } else {
      out_ += slot.data;
    }
  }

  Result<void> put_record(Index index, std::size_t depth) {
    if (depth > kMaxNesting) {
      return fail(ErrorCode::Limit, "it would be nested deeper than the limit of {} levels",
                  kMaxNesting);
    }
    const Record& record = graph_.records[index];
    is_written_[index] = true;
    name_libraries(record.libraries);
    if (record.tag == Tag::String) {
      put(Tag::String);
      put_id(record.id);
      append_text(out_, record.data);
    } else if (record.is_array()) {
      start_array(record);
    } else {
      start_object(record);
    }
    for (std::size_t i = 0; i < record.slots.size(); ++i) {
      const Slot& slot = record.slots[i];
      const Declared& declared =
          record.is_array() ? record.item : graph_.classes[record.type].members[i].declared;
      const bool is_bare = declared.holds == Holds::Primitive;
      if (is_bare && slot.primitive != declared.primitive) {
        return fail(ErrorCode::Refused, "a value of another type would stand in place of {}",
                    name_of(declared.primitive));
      }
      name_libraries(slot.libraries);
      if (slot.is_null()) {
        i += put_nulls(record.slots, i) - 1;
      } else if (slot.record == 0) {
        put_primitive(slot, is_bare);
      } else if (graph_.records[slot.record].is_inline && !is_written_[slot.record]) {
        SAVE_CHECK(put_record(slot.record, depth + 1));
      } else {
        put(Tag::Reference);
        put_id(graph_.records[slot.record].id);
      }
    }
    return {};
  }

  const Graph& graph_;
  std::string out_;
  std::size_t stream_ = 0;
  std::size_t named_ = 0;  // How many libraries of this stream have been written.
  std::vector<bool> is_written_;
  std::vector<std::optional<std::int32_t>> described_by_;
};

}  // namespace

std::vector<bool> reachable(const Graph& graph) {
  std::vector<bool> used{true};
  used.resize(graph.records.size());
  for (std::vector<Index> open{0}; !open.empty();) {
    const Record& record = graph.records[open.back()];
    open.pop_back();
    for (const Slot& slot : record.slots) {
      if (!used[slot.record]) {
        used[slot.record] = true;
        open.push_back(slot.record);
      }
    }
  }
  return used;
}

std::string definition_of(const Graph& graph, const Class& type) {
  std::string text;
  append_text(text, type.name);
  append_text(text, graph.library_name(type.stream, type.library));
  for (const Member& member : type.members) {
    append_text(text, member.name);
    text +=
        {static_cast<char>(member.declared.holds), static_cast<char>(member.declared.primitive)};
    append_text(text, member.declared.name);
    append_text(text, graph.library_name(type.stream, member.declared.library));
  }
  return text;
}

Result<std::string> write_graph(const Graph& graph) {
  return GraphWriter(graph).write();
}

}  // namespace save::nrbf
