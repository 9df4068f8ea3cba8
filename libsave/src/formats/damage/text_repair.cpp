#include "formats/damage/text_repair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/value/path.hpp"

namespace save {
namespace {

struct Salvage {
  std::string text;
  std::size_t kept;       // How many bytes of the cut text were kept.
  std::string last_list;  // The path of the list that may now lack items, if there is one.
  std::size_t items = 0;  // How many items that list still has.
};

// None if no part of the text is complete.
std::optional<Salvage> salvage_text(const TextGrammar& grammar, std::string_view text) {
  const std::vector<OpenContainer> open = grammar.open_containers(text);
  auto last = std::ranges::find(open, true, &OpenContainer::is_list);
  // Keeping an empty list would wrongly say that it had no items.
  last = last == open.end() || last->children == 0 ? open.begin() : last;
  if (last == open.end() || last->children == 0) {
    return std::nullopt;
  }
  Salvage out{
      std::string(text.substr(0, last->children_end)), last->children_end, {}, last->children};
  Path path;
  for (auto level = last + 1; level != open.begin();) {
    out.text += (--level)->closer;
    if (level != open.begin()) {
      path.insert(path.begin(), PathSegment::member(level->name));
    }
  }
  out.last_list = last->is_list ? describe(path) : "";
  return grammar.parses(out.text) ? std::optional(std::move(out)) : std::nullopt;
}

}  // namespace

std::optional<Bytes> repair_text(const TextGrammar& grammar, const Bytes& bytes, bool salvage,
                                 RepairNotes& notes) {
  std::string text(bytes.view());
  if (const std::size_t zeros = zero_tail(text); zeros < text.size()) {
    notes.fixes.push_back(
        fmt::format("removed {} at offset {}", counted(text.size() - zeros, "zero byte"), zeros));
    text.resize(zeros);
  }
  if (grammar.fix != nullptr && !grammar.parses(text)) {
    text = grammar.fix(text, notes);
  }
  if (grammar.parses(text)) {
    return text;
  }
  const std::optional<Tail> tail = grammar.find_tail(text);
  if (tail && !tail->doubt.empty() && salvage) {
    notes.fixes.emplace_back("kept the first document");
    notes.gone.push_back(fmt::format("{} from offset {}: {}",
                                     counted(text.size() - tail->begin, "byte"), tail->begin,
                                     shortened(text.substr(tail->begin), 120)));
    return text.substr(0, tail->begin);
  }
  if (tail && tail->doubt.empty()) {
    notes.fixes.push_back(fmt::format("removed {} at offset {}: {}",
                                      counted(text.size() - tail->begin, "stray byte"), tail->begin,
                                      shortened(text.substr(tail->begin), 60)));
    return text.substr(0, tail->begin);
  }
  std::optional<Salvage> kept = salvage ? salvage_text(grammar, text) : std::nullopt;
  if (!kept) {
    return std::nullopt;
  }
  notes.fixes.push_back(kept->last_list.empty()
                            ? "kept the complete top-level members"
                            : fmt::format("kept {} of {}, and everything before that list",
                                          counted(kept->items, "item"), kept->last_list));
  if (std::string_view part = trimmed(std::string_view(text).substr(kept->kept));
      !part.empty() && part != ",") {
    part = trimmed(part.substr(part[0] == ',' ? 1 : 0));
    notes.gone.push_back(fmt::format("{} from offset {}: {}",
                                     counted(text.size() - kept->kept, "byte"), kept->kept,
                                     shortened(part, 120)));
  }
  notes.gone.emplace_back("whatever came after the cut");
  return std::move(kept->text);
}

}  // namespace save
