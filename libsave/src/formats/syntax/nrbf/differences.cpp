#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/binary.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/nrbf/picture.hpp"
#include "save/text.hpp"
#include "tree/compare/members.hpp"
#include "tree/value/path.hpp"

namespace save::nrbf {
namespace {

std::string with_library(std::string_view name, std::string_view library) {
  return std::string(name).append(library.empty() ? "" : ", ").append(library);
}

std::string array_type(const Graph& graph, const Record& array) {
  const Declared& item = array.item;
  std::string text = item.name.empty() ? type_name(item) : std::string(item.name);
  ByteReader bounds(array.bounds);
  const std::size_t rank = array.is_vector() ? 1 : bounds.u32();
  text += '[' + std::string(rank - 1, ',') + ']';
  // The tree shows the lengths, unless one of them is 0.
  bounds.take(array.slots.empty() ? 0 : 4 * rank);
  for (std::string_view lead = " with the bounds "; !bounds.rest().empty(); lead = ",") {
    text.append(lead) += std::to_string(bounds.i32());
  }
  return with_library(text, graph.library_name(array.stream, item.library));
}

// Walks two trees side by side, and compares the types of the values that have the same path.
class TypeComparison {
 public:
  TypeComparison(const Picture& before, const Picture& after) : a_(before), b_(after) {}

  std::vector<std::string> run() {
    compare(a_.tree.root(), b_.tree.root(), true);
    // A member's declared type depends on its value in the first object of its class. Declarations
    // can differ just because values do, so they are compared only if all values are equal.
    if (sentences_.empty() && a_.tree.text.view() == b_.tree.text.view() &&
        a_.tree.stored.view() == b_.tree.stored.view()) {
      compare_definitions();
    }
    return std::move(sentences_);
  }

 private:
  static std::string class_of(const Graph& graph, const Record& object) {
    const Class& type = graph.classes[object.type];
    return with_library(type.name, graph.library_name(type.stream, type.library));
  }

  static std::string full_type(const Picture& picture, Index index) {
    const Graph& graph = picture.graph;
    const Record& record = graph.records[index];
    if (record.is_array()) {
      return array_type(graph, record);
    }
    const Form form = picture.contents[index].form;
    std::string text = class_of(graph, record);
    if (form == Form::Enum) {
      text.append(" of ").append(name_of(record.slots[0].primitive));
    } else if (form == Form::Set || form == Form::Dictionary) {
      text += " with " + class_of(graph, graph.records[record.slots[kComparer].record]);
    }
    return text;
  }

  // A cheap key that determines full_type(), so that long names are not compared again for each
  // object.
  static std::array<Index, 3> type_key(const Picture& picture, Index index) {
    const Record& record = picture.graph.records[index];
    const Form form = picture.contents[index].form;
    const bool is_hashed = form == Form::Set || form == Form::Dictionary;
    return {static_cast<Index>(form), record.is_array() ? index : record.type,
            is_hashed ? picture.graph.records[record.slots[kComparer].record].type : 0};
  }

  void report(std::string_view was, std::string_view is) {
    constexpr std::size_t kMostSentences = 100;
    if (was == is || sentences_.size() == kMostSentences || !reported_.emplace(was, is).second) {
      return;
    }
    const bool is_plain = short_name(was) != short_name(is);
    sentences_.push_back(fmt::format("{} was stored as {}, now as {}", describe(path_),
                                     printable(shortened(is_plain ? short_name(was) : was, 600)),
                                     printable(shortened(is_plain ? short_name(is) : is, 600))));
  }

  void compare_records(Index a, Index b) {
    if (a == 0 || b == 0 || a_.contents[a].form == Form::String ||
        b_.contents[b].form == Form::String) {
      return;
    }
    if (compared_.emplace(type_key(a_, a), type_key(b_, b)).second) {
      report(full_type(a_, a), full_type(b_, b));
    }
  }

  // `is_same_thing` is false for the items of lists that differ in length. Those may be unrelated,
  // so their types are not compared.
  void compare(Value a, Value b, bool is_same_thing) {
    const Picture::Source& was = a_.source(a);
    const Picture::Source& is = b_.source(b);
    if (was.member != nullptr && is.member != nullptr && was.member->name != is.member->name &&
        members_.emplace(was.member, is.member).second) {
      report(was.member->name, is.member->name);
    }
    if (a.kind() != b.kind() || label(a, "$type") != label(b, "$type") ||
        !label(a, "$ref").empty() || !label(b, "$ref").empty()) {
      return;
    }
    if (is_same_thing && was.slot != nullptr && is.slot != nullptr) {
      compare_records(was.slot->record, is.slot->record);
      // The diff itself names the types of equal values.
      if (is_primitive(was.slot->primitive) && is_primitive(is.slot->primitive) &&
          a.json() != b.json()) {
        report(name_of(was.slot->primitive), name_of(is.slot->primitive));
      }
    }
    if (!a.is_container()) {
      return;
    }
    const std::vector<Value> from = a.children();
    const std::vector<Value> to = b.children();
    const bool is_object = a.is(Kind::Object);
    const Pairing pairing = is_object ? pair_members(from, to) : Pairing();
    for (std::size_t j = 0; j < to.size(); ++j) {
      if (const std::size_t i = is_object ? pairing[j] : j; i < from.size()) {
        path_.push_back(is_object ? PathSegment::member(to[j].name()) : PathSegment::item(j));
        compare(from[i], to[j], is_object || from.size() == to.size());
        path_.pop_back();
      }
    }
  }

  static std::string_view label(Value object, std::string_view name) {
    const Value member = object.member(name);
    return member ? member.json() : std::string_view();
  }

  // The descriptions of the classes and arrays in use, each with a name for it. Whether an empty
  // dictionary or set stores an array of elements depends only on whether it was ever filled.
  static std::map<std::string, std::string_view> definitions(const Picture& picture) {
    const Graph& graph = picture.graph;
    std::map<std::string, std::string_view> found;
    std::set<std::pair<Index, std::size_t>> classes;  // With the number of members that count.
    for (const Picture::Source& source : picture.sources) {
      const Record& record = graph.records[source.slot == nullptr ? 0 : source.slot->record];
      if (record.tag != Tag::Object) {
        continue;
      }
      const Contents& contents = picture.contents[source.slot->record];
      const Record& holder = graph.records[contents.holder];
      const bool is_unfilled =
          contents.count == 0 && (contents.form == Form::Set || contents.form == Form::Dictionary);
      classes.emplace(record.type, is_unfilled ? kElements : record.slots.size());
      if (holder.is_array() && !is_unfilled) {
        found.emplace(array_type(graph, holder), picture.names[record.type].name);
      }
      if (contents.form == Form::Dictionary && !is_unfilled) {
        classes.emplace(graph.records[holder.slots[0].record].type, 2);
      }
    }
    for (const auto& [index, members] : classes) {
      Class type = graph.classes[index];
      type.members.resize(members);
      found.emplace(definition_of(graph, type), picture.names[index].name);
    }
    return found;
  }

  void compare_definitions() {
    const auto was = definitions(a_);
    const auto is = definitions(b_);
    const auto [old, now] = std::ranges::mismatch(
        was, is, [](const auto& a, const auto& b) { return a.first == b.first; });
    if (old != was.end() || now != is.end()) {
      sentences_.push_back(
          fmt::format("the members of {} are declared with other types",
                      printable(shortened((old != was.end() ? old : now)->second, 200))));
    }
  }

  const Picture& a_;
  const Picture& b_;
  Path path_;
  std::set<std::pair<std::array<Index, 3>, std::array<Index, 3>>> compared_;
  std::set<std::pair<const Member*, const Member*>> members_;
  std::set<std::pair<std::string, std::string>> reported_;
  std::vector<std::string> sentences_;
};

std::string_view without_padding(std::string_view tail) {
  return tail.substr(0, zero_tail(tail));
}

}  // namespace

std::vector<std::string> hidden_differences(const Picture& before, const Picture& after) {
  std::vector<std::string> sentences = TypeComparison(before, after).run();
  if ((before.graph.roots().size() == 1) != (after.graph.roots().size() == 1)) {
    sentences.push_back(fmt::format("it had {}, and now has {}",
                                    counted(before.graph.roots().size(), "stream"),
                                    after.graph.roots().size()));
  }
  if (without_padding(before.graph.tail) != without_padding(after.graph.tail)) {
    sentences.emplace_back("the bytes after the last stream differ");
  }
  return sentences;
}

}  // namespace save::nrbf
