#include "formats/syntax/gvas/compare.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "formats/syntax/gvas/tags.hpp"
#include "formats/syntax/gvas/writer.hpp"
#include "save/text.hpp"
#include "tree/compare/members.hpp"
#include "tree/value/selector.hpp"

namespace save::gvas {
namespace {

// Returns the game's own bytes before and after the engine's header. Length fields are masked,
// because they only follow from the rest of the save.
std::pair<std::string, std::string> own_header(const Tree& tree, const Header& header) {
  std::string bytes(tree.stored.view().substr(0, header.size));
  for (const std::size_t at : header.lengths) {
    bytes.replace(at, 4, "size");
  }
  return {bytes.substr(0, header.magic), bytes.substr(header.engine_end)};
}

// Walks two trees side by side, members by name and items by index.
class TagComparison {
 public:
  TagComparison(Dialect a, Dialect b, std::vector<std::string>& sentences)
      : a_(a), b_(b), sentences_(sentences) {}

  // Returns whether a difference in the bytes is accounted for, here or by the diff of the trees.
  bool compare(Value a, Value b) {
    if (entry_of(a) == entry_of(b) || reported_.size() > kMostSentences) {
      return false;
    }
    const bool is_equal = a.json() == b.json();
    if (is_equal && !a.is_container() && layout_of(a) != layout_of(b)) {
      return true;
    }
    bool is_explained = is_property(a) && is_property(b) && compare_tags(a, b);
    if (a.is_container() && a.kind() == b.kind()) {
      is_explained = compare_children(a, b) || is_explained;
    }
    // The engine loads the same string whether it is stored in 8 bits or in UTF-16.
    is_explained = is_explained || (is_string(layout_of(a)) && a.stored() != b.stored());
    if (is_equal && !is_explained && has_one_form()) {
      report(b, "has the same value in other bytes");
    }
    return is_equal || is_explained;
  }

 private:
  static constexpr std::size_t kMostSentences = 20;

  // If one save has old tags and the other new ones, the bytes of every property differ.
  bool has_one_form() const { return a_.has_type_trees() == b_.has_type_trees(); }

  // A change to a struct's type shows in every instance, so only the first is reported.
  void report(Value value, const std::string& what) {
    if (!reported_.emplace(value.is_member() ? value.name() : "", what).second) {
      return;
    }
    sentences_.push_back(reported_.size() > kMostSentences
                             ? "more properties are stored in another way"
                             : describe(path_to(value)) + ' ' + printable(what));
  }

  bool compare_tags(Value a, Value b) {
    const Tag was = tag_of(a, a_);
    const Tag is = tag_of(b, b_);
    const bool has_other_type = has_one_form()
                                    ? (was.type_bytes != is.type_bytes || was.extra != is.extra ||
                                       was.item.detail != is.item.detail) &&
                                          type_text(was) != type_text(is)
                                    : was.type.name != is.type.name;
    if (has_other_type) {
      report(b, fmt::format("was stored as {}, now as {}", type_text(was), type_text(is)));
    } else if (was.name.data != is.name.data) {
      std::string old_name;
      std::string new_name;
      report(b, fmt::format("had the full name {}, now {}", was.name.decoded(old_name),
                            is.name.decoded(new_name)));
    } else if (has_one_form() && (was.extra != is.extra ||
                                  (was.flags != is.flags && was.type.layout != Layout::Bool))) {
      report(b, "has another GUID or other flags in its tag");
    } else {
      return false;
    }
    return true;
  }

  bool compare_children(Value a, Value b) {
    bool is_explained = false;
    auto in_a = a.begin();
    auto in_b = b.begin();
    const bool is_list = a.is(Kind::Array);
    for (; in_a != a.end() && in_b != b.end() && (is_list || (*in_a).name() == (*in_b).name());
         ++in_a, ++in_b) {
      is_explained = compare(*in_a, *in_b) || is_explained;
    }
    if (is_list || in_a == a.end() || in_b == b.end()) {
      return is_explained;
    }
    const std::vector<Value> olds = a.children();
    const std::vector<Value> news = b.children();
    const Pairing pairing = pair_members(olds, news);
    for (std::size_t j = 0; j < news.size(); ++j) {
      if (pairing[j] != kUnpaired && news[j].id() >= (*in_b).id()) {
        is_explained = compare(olds[pairing[j]], news[j]) || is_explained;
      }
    }
    return is_explained;
  }

  Dialect a_;
  Dialect b_;
  std::vector<std::string>& sentences_;
  std::set<std::pair<std::string_view, std::string>> reported_;
};

}  // namespace

std::vector<std::string> hidden_differences(const Tree& a, const Header& header_a, const Tree& b,
                                            const Header& header_b) {
  std::vector<std::string> sentences;
  if (header_a.engine != header_b.engine) {
    sentences.push_back(
        fmt::format("the engine was Unreal {}, now {}", header_a.engine, header_b.engine));
  } else if (header_a.versions != header_b.versions) {
    sentences.emplace_back("the engine's build or the versions in its header differ");
  }
  if (header_a.class_bytes != header_b.class_bytes) {
    sentences.push_back(printable(
        fmt::format("the save's class was {}, now {}", header_a.class_name, header_b.class_name)));
  }
  if (own_header(a, header_a) != own_header(b, header_b)) {
    sentences.emplace_back("the game's own bytes before the first property differ");
  }
  if (a.stored.view().substr(a.spans[0].end) != b.stored.view().substr(b.spans[0].end)) {
    sentences.emplace_back("the bytes after the last property differ");
  }
  TagComparison(header_a.dialect, header_b.dialect, sentences).compare(a.root(), b.root());
  return sentences;
}

}  // namespace save::gvas
