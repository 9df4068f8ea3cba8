// A diff as an RFC 6902 patch. A patch must be exact, so it does not use the tree diff, which
// matches items by key, marks noise and looks into strings.
#include <algorithm>
#include <optional>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/utf8.hpp"
#include "formats/model.hpp"
#include "save/diff.hpp"
#include "save/text.hpp"
#include "tree/compare/align.hpp"
#include "tree/compare/members.hpp"
#include "tree/value/stored_types.hpp"

namespace save {
namespace {

std::string below(const std::string& pointer, std::string_view name) {
  std::string longer = pointer + '/';
  for (const char c : name) {
    longer += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
  }
  return longer;
}

// A pointer cannot name a repeated member, put a new `$type` or `$id` first, or reorder elements.
bool needs_replacing(std::span<const Value> a, std::span<const Value> b, const Pairing& pairing) {
  const auto repeats = [](std::span<const Value> members) {
    return std::ranges::any_of(occurrences(members),
                               [](const auto& number) { return number.has_value(); });
  };
  return repeats(a) || repeats(b) || !displaced_metadata(a, b, pairing).empty() ||
         swapped_elements(a, b, pairing) ||
         (!a.empty() && !b.empty() && pairing[0] == kUnpaired && b[0].name().starts_with('$'));
}

class PatchWriter {
 public:
  // The pointer to a value whose JSON is equal but whose stored type differs.
  std::optional<std::string> retyped;

  void compare(Value a, Value b, const std::string& pointer) {
    if (a.json() == b.json() && &a.rules() == &b.rules() && stored_types(a) != stored_types(b)) {
      retyped = pointer;
    }
    if (a.json() == b.json() ||
        (a.is(Kind::String) && b.is(Kind::String) && a.text() == b.text())) {
      return;
    }
    if (a.kind() != b.kind() || !a.is_container()) {
      write("replace", pointer, b);
      return;
    }
    const std::vector<Value> from = a.children();
    const std::vector<Value> to = b.children();
    const bool is_list = a.is(Kind::Array);
    const Pairing pairing = is_list ? align(from, to, fingerprints_) : pair_members(from, to);
    if (!is_list && needs_replacing(from, to, pairing)) {
      write("replace", pointer, b);
      return;
    }
    const auto place = [&](const std::vector<Value>& children, std::size_t i) {
      return is_list ? fmt::format("{}/{}", pointer, i) : below(pointer, children[i].name());
    };
    // Remove from the end, so that the remaining indexes stay valid.
    const std::vector<bool> kept = paired_in_first(pairing, from.size());
    for (std::size_t i = from.size(); i-- > 0;) {
      if (!kept[i]) {
        write("remove", place(from, i), {});
      }
    }
    for (std::size_t j = 0; j < to.size(); ++j) {
      if (pairing[j] == kUnpaired) {
        write("add", place(to, j), to[j]);
      } else if (!are_spelled_alike(from[pairing[j]], to[j])) {
        compare(from[pairing[j]], to[j], place(to, j));
      }
    }
  }

  Result<std::string> finish() {
    if (!unwritable_.empty()) {
      return fail(
          ErrorCode::Damaged,
          "the change at {} holds bytes that are not UTF-8, which a JSON patch cannot represent",
          unwritable_);
    }
    return text_.empty() ? "[]\n" : '[' + text_.substr(1) + "\n]\n";
  }

 private:
  void write(std::string_view op, const std::string& pointer, Value value) {
    const std::string line = fmt::format(R"({{"op":"{}","path":{}{}}})", op, quote(pointer),
                                         value ? ",\"value\":" + compact(value) : "");
    if (unwritable_.empty() && !is_utf8(line)) {
      unwritable_ = quote(pointer);
    }
    text_ += ",\n  " + printable(line);
  }

  NestedJson nested_;
  Fingerprints fingerprints_{nested_};
  std::string text_;
  std::string unwritable_;
};

}  // namespace

Result<std::string> json_patch(const Document& before, const Document& after) {
  for (const Document* document : {&before, &after}) {
    if (document->model().root_is_synthetic) {
      return fail(ErrorCode::Usage,
                  "{}: the format {} is not a single JSON document, so it cannot have a patch",
                  document->name(), document->has_files() ? document->format() : "world");
    }
  }
  if (before.model().root_name != after.model().root_name) {
    return fail(ErrorCode::Usage,
                "{} and {} have different root elements, which no patch can change", before.name(),
                after.name());
  }
  PatchWriter writer;
  writer.compare(before.model().root->root(), after.model().root->root(), "");
  if (writer.retyped) {
    return fail(
        ErrorCode::Usage,
        "{} and {} store an equal value at \"{}\" as different types, which a patch cannot express",
        before.name(), after.name(), *writer.retyped);
  }
  return writer.finish();
}

}  // namespace save
