#include "formats/syntax/msgpack/syntax.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/utf8.hpp"
#include "formats/syntax/msgpack/reader.hpp"
#include "formats/syntax/msgpack/tokens.hpp"
#include "formats/syntax/msgpack/writer.hpp"

namespace save::msgpack {
namespace {

Result<ViewPtr> parse(const Bytes& bytes, const SectionFinder& /*find_section*/);

class MsgpackView final : public View {
 public:
  explicit MsgpackView(Tree tree) : tree_(std::move(tree)) {}

  const Tree& tree() const override { return tree_; }
  const Bytes& stored() const override { return tree_.stored; }
  std::optional<std::string_view> stored_form(Value value) const override {
    const bool is_whole =
        &value.tree() == &tree_ && static_cast<Type>(value.node().type) != Type::Sequence;
    return is_whole ? std::optional(value.stored()) : std::nullopt;
  }
  Result<std::vector<Splice>> splices(std::span<const Edit> edits) const override {
    return splices_for(tree_, edits);
  }
  Result<ViewPtr> reread(Bytes stored) const override { return parse(stored, {}); }

 private:
  Tree tree_;
};

Result<ViewPtr> parse(const Bytes& bytes, const SectionFinder& /*find_section*/) {
  SAVE_TRY(tree, read_tree(bytes));
  return ViewPtr(std::make_shared<MsgpackView>(std::move(tree)));
}

// Statistics about the list or map at the start of some bytes, as far as it can be read.
struct Evidence {
  std::size_t names = 0;     // Keys that are text.
  std::size_t values = 0;    // Keys count too.
  std::size_t oddities = 0;  // What a save seldom has, and random bytes often do.
  bool is_whole = false;     // It ends where the bytes do.
};

Evidence weigh(std::string_view bytes) {
  Evidence found;
  // For each open container: whether it is a map, and how many values it still needs.
  std::vector<std::pair<bool, std::uint64_t>> open{{false, 1}};
  while (!open.empty() && open.size() <= kMaxNesting + 1) {
    const std::optional<Token> token = read_token(bytes);
    if (!token || token->type == Type::Invalid) {
      return found;
    }
    const bool is_key = open.back().first && open.back().second % 2 == 0;
    const bool is_text = token->type == Type::Text && is_utf8(token->data);
    const bool is_name = is_text && !token->data.empty() &&
                         std::ranges::none_of(token->data, [](unsigned char c) { return c < ' '; });
    const bool is_odd = token->type == Type::Text ? !is_text
                        : token->type == Type::Extension
                            ? token->number != 0xFF
                            : is_key && !is_integer(token->type) && token->type != Type::List;
    ++found.values;
    found.names += is_key && is_name ? 1 : 0;
    found.oddities += is_odd ? 1 : 0;
    bytes.remove_prefix(token->size);
    --open.back().second;
    open.emplace_back(token->type == Type::Map, token->children());
    while (!open.empty() && open.back().second == 0) {
      open.pop_back();
    }
  }
  found.is_whole = open.empty() && bytes.empty();
  return found;
}

// There is no magic number, so one list or map must account for every byte, and must not look like
// random data. One byte of the game's own, such as a version, may come before a map with several
// names.
Confidence bid(std::string_view bytes) {
  constexpr std::size_t kSureNames = 3;
  constexpr std::size_t kLeastValues = 3;
  const std::optional<Token> first = read_token(bytes);
  const bool has_mark = first && first->type == Type::FixInt;
  bytes.remove_prefix(has_mark ? 1 : 0);
  const std::optional<Token> top = read_token(bytes);
  if (!top || (top->type != Type::Map && (top->type != Type::List || has_mark))) {
    return Confidence::No;
  }
  const Evidence found = weigh(bytes);
  if (found.names >= kSureNames && found.names > found.oddities) {
    return found.is_whole ? Confidence::Complete : Confidence::Likely;
  }
  return found.is_whole && !has_mark && found.oddities == 0 && found.values >= kLeastValues
             ? Confidence::Complete
             : Confidence::No;
}

FileTraits traits(std::string_view /*file_name*/, std::string_view head) {
  return {.is_save = bid(head) != Confidence::No};
}

}  // namespace

constinit const Syntax kSyntax{
    .format = {.id = "msgpack", .traits = traits}, .bid = bid, .parse = parse};

}  // namespace save::msgpack
