#include "formats/syntax/settings/writer.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "tree/compare/members.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/selector.hpp"
#include "tree/value/stored_types.hpp"

namespace save::settings {
namespace {

struct Arrival {
  std::string_view name;
  Value value;
  std::string_view stored{};
};

// The edits that apply to one node.
struct Fate {
  Arrival next{};
  const std::string* new_name = nullptr;
  bool is_removed = false;
  bool is_wrapped = false;
  bool is_retyped = false;
  bool is_part = false;  // It is part of a larger replacement, so its type may change.
  std::vector<Arrival> before{};
  std::vector<Arrival> last{};
};

bool is_section(const Arrival& arrival) {
  return arrival.value.is(Kind::Object) && arrival.stored.starts_with(']');
}

Error refusal(Value at, std::string_view why) {
  return fail(ErrorCode::Refused, "at {}: {}", describe(path_to(at)), why);
}

class TextWriter {
 public:
  TextWriter(const Outline& outline, const Speller& speller)
      : outline_(outline), speller_(speller), text_(outline.text()), newline_(speller.newline) {}

  Result<std::vector<Splice>> run(std::span<const Edit> edits) {
    for (const Edit& edit : edits) {
      SAVE_CHECK(note(edit));
    }
    SAVE_CHECK(write(outline_.tree.root(), {}));
    put_in_order(splices_);
    return std::move(splices_);
  }

 private:
  Result<void> note(const Edit& edit) {
    Fate& fate = fates_[(edit.target ? edit.target : edit.parent).id()];
    std::string json = edit.json;
    switch (edit.type) {
      case Edit::Type::Remove: fate.is_removed = true; return {};
      case Edit::Type::Rename: fate.new_name = &edit.name; return {};
      case Edit::Type::Wrap:
        fate.is_wrapped = true;
        json = fmt::format("[{}]", edit.target.json());
        break;
      case Edit::Type::Patch: json = apply_splices(edit.target.json(), edit.splices); break;
      default: break;
    }
    SAVE_TRY(tree, read_json(std::move(json)));
    const Arrival arrival{edit.name, trees_.emplace_back(std::move(tree)).root(), edit.stored};
    if (edit.type == Edit::Type::Insert) {
      (edit.target ? fate.before : fate.last).push_back(arrival);
    } else {
      fate.next = arrival;
      fate.is_retyped = edit.retypes;
    }
    return {};
  }

  const Fate& fate_of(Value value) const {
    const auto found = fates_.find(value.id());
    return found == fates_.end() ? none_ : found->second;
  }

  void put(std::size_t begin, std::size_t end, std::string text = {}) {
    splices_.push_back({begin, end, std::move(text)});
  }

  static Result<std::string> located(Value at, Result<std::string> text) {
    return text ? std::move(text) : refusal(at, text.error().message);
  }

  // Replaces a list or object child by child, so that the types, comments and layout of the old one
  // stay. Returns false if the old one has a fixed shape that `next` does not match.
  bool spread(Value old, Value next) {
    const std::vector<Value> olds = old.children();
    const std::vector<Value> nexts = next.children();
    Pairing pairing(nexts.size(), kUnpaired);
    if (old.is(Kind::Object)) {
      pairing = pair_members(olds, nexts);
    }
    for (std::size_t i = 0; old.is(Kind::Array) && i < std::min(olds.size(), nexts.size()); ++i) {
      pairing[i] = i;
    }
    if (outline_[old].form == Form::Fixed &&
        (olds.size() != nexts.size() || std::ranges::count(pairing, kUnpaired) > 0)) {
      return false;
    }
    for (const Value child : olds) {
      fates_[child.id()] = {.is_removed = true};
    }
    fates_[old.id()].last.clear();
    for (std::size_t j = 0; j < nexts.size(); ++j) {
      if (pairing[j] == kUnpaired) {
        fates_[old.id()].last.push_back({nexts[j].is_member() ? nexts[j].name() : "", nexts[j]});
      } else {
        fates_[olds[pairing[j]].id()] = {.next = {"", nexts[j]}, .is_part = true};
      }
    }
    return true;
  }

  bool is_inline(Value value) const {
    const Form form = outline_[value].form;
    return form == Form::Single || form == Form::Commas || form == Form::Fixed;
  }

  Result<std::string> spelled(const Arrival& arrival, Value parent, Value neighbour) const {
    if (is_section(arrival)) {
      return refusal(parent, "a section cannot become a value; move its keys one by one");
    }
    return located(parent ? parent : outline_.tree.root(),
                   speller_.new_child(arrival.value, arrival.stored, parent, neighbour));
  }

  Result<void> replace(Value old, Value parent, const Fate& fate) {
    const Place& at = outline_[old];
    const Arrival& next = fate.next;
    if (at.form == Form::Section && is_section(next)) {
      put(at.begin, at.end, ended(std::string(next.stored)));
      return {};
    }
    if (!is_inline(old)) {
      return refusal(old, "only other keys or sections can take the place of these");
    }
    Result<std::string> text = Error();
    if (fate.is_wrapped) {
      // A typed value keeps its text. Untyped text may need quotes once it is in a list.
      const std::string list = old.rules().is_untyped ? "" : fmt::format("[{}]", old.stored());
      text = spelled({"", next.value, list}, parent, {});
    } else if (fate.is_retyped || !next.stored.empty()) {
      text = spelled(next, parent, {});
    } else {
      text = speller_.replacement(next.value, old, parent);
      text = text || !fate.is_part ? located(old, text) : spelled(next, parent, old);
    }
    SAVE_TRY(spelling, std::move(text));
    put(at.begin, at.end, std::move(spelling));
    return {};
  }

  Result<void> write(Value value, Value parent) {
    const Fate& fate = fate_of(value);
    const Place& at = outline_[value];
    if (fate.new_name != nullptr) {
      SAVE_TRY(name, new_name(value, parent, *fate.new_name));
      put(at.name_begin, at.name_end, std::move(name));
    }
    if (const Value next = fate.next.value) {
      const bool is_plain = fate.next.stored.empty() && !fate.is_wrapped && !fate.is_retyped;
      if (is_plain && next.json() == value.json()) {
        return {};
      }
      if (!is_plain || !value.is_container() || next.kind() != value.kind() || stated_value(next) ||
          !spread(value, next)) {
        return replace(value, parent, fate);
      }
    }
    return value.is_container() ? write_children(value) : Result<void>();
  }

  Result<std::string> new_name(Value member, Value parent, const std::string& name) const {
    const Place& at = outline_[member];
    if (outline_[parent].form == Form::Fixed || at.is_in_header || is_attribute(name, parent) ||
        (speller_.has_tags && !is_inline(member))) {
      return refusal(member, "the engine gives it this name");
    }
    return at.form == Form::Section ? section_name(name)
                                    : located(member, speller_.name(name, parent, member));
  }

  static Result<std::string> section_name(std::string_view name) {
    if (name.empty() || trimmed(name) != name || !is_text(name) ||
        holds_any_of(name, "[]{}\"\\\r\n")) {
      return fail(ErrorCode::Refused,
                  "a section's name cannot be empty, start or end with a space, or hold a bracket, "
                  "a quote, a backslash or a line break");
    }
    return std::string(name);
  }

  bool is_attribute(std::string_view name, Value parent) const {
    return speller_.has_tags && name.starts_with('@') &&
           (!parent || outline_[parent].form == Form::Section);
  }

  Result<void> write_children(Value container) {
    bool is_reshaped = !fate_of(container).last.empty();
    for (const Value child : container) {
      const auto touched = fates_.lower_bound(child.id());
      if (touched != fates_.end() && touched->first < child.node().next) {
        const Fate& fate = fate_of(child);
        is_reshaped = is_reshaped || fate.is_removed || !fate.before.empty();
        SAVE_CHECK(fate.is_removed ? Result<void>() : write(child, container));
      }
    }
    if (!is_reshaped) {
      return {};
    }
    const Form form = outline_[container].form;
    if (form == Form::Fixed || (form == Form::Root && speller_.has_tags)) {
      return refusal(container, "its parts are fixed, so none can be added or removed");
    }
    return form == Form::Commas ? reshape_commas(container) : reshape_lines(container);
  }

  // Returns the text between two offsets if it differs from `usual` only in white space, and
  // otherwise `usual`.
  std::string_view gap(std::size_t begin, std::size_t end, std::string_view usual) const {
    const std::string_view found = outline_.text(begin, end);
    return trimmed(found) == trimmed(usual) ? found : usual;
  }

  Result<std::string> entry(const Arrival& arrival, Value parent, Value like,
                            std::string_view mark) const {
    SAVE_TRY(value, spelled(arrival, parent, like));
    if (parent.is(Kind::Array)) {
      return std::move(value);
    }
    SAVE_TRY(name, speller_.name(arrival.name, parent, like));
    return fmt::format("{}{}{}", name,
                       like ? gap(outline_[like].name_end, outline_[like].begin, mark) : mark,
                       value);
  }

  Result<void> reshape_commas(Value container) {
    const std::vector<Value> children = container.children();
    const Place& at = outline_[container];
    std::string comma(speller_.comma);
    if (children.size() > 1) {
      comma = gap(outline_[children[0]].end, outline_[children[1]].entry, comma);
    } else if (!children.empty() &&
               outline_.text(at.inner, outline_[children[0]].entry) == newline_) {
      comma = ',' + newline_;
    }
    std::size_t kept = children.size();  // All from here on are removed.
    while (kept > 0 && fate_of(children[kept - 1]).is_removed) {
      --kept;
    }
    for (std::size_t i = 0; i < kept; ++i) {
      const std::size_t start = outline_[children[i]].entry;
      for (const Arrival& arrival : fate_of(children[i]).before) {
        SAVE_TRY(text, entry(arrival, container, children[i], speller_.colon));
        put(start, start, text + comma);
      }
      if (fate_of(children[i]).is_removed) {
        put(start, outline_[children[i + 1]].entry);
      }
    }
    const Value like = children.empty() ? Value() : children.back();
    std::string tail;
    for (const Arrival& arrival : fate_of(container).last) {
      SAVE_TRY(text, entry(arrival, container, like, speller_.colon));
      tail += (kept > 0 || !tail.empty() ? comma : "") + text;
    }
    const std::size_t middle = at.inner + (text_[at.inner] == ' ' ? 1 : 0);
    const std::size_t begin = kept > 0 ? outline_[children[kept - 1]].end
                              : like   ? outline_[children[0]].entry
                                       : middle;
    const std::size_t end = like ? outline_[like].end : middle;
    // A comma may follow the last child, but cannot stand alone.
    const std::size_t after = text_.find_first_not_of(" \t\r\n", end);
    put(begin, kept == 0 && tail.empty() && text_[after] == ',' ? after + 1 : end, tail);
    return {};
  }

  std::string ended(std::string lines) const {
    return lines.ends_with('\n') ? std::move(lines) : lines + newline_;
  }

  // Inserts `lines`, which end with a line break. A file that has no final line break still has
  // none afterwards.
  void put_lines(std::size_t at, std::string lines) {
    if (at == text_.size() && !without_bom(text_).empty() && !text_.ends_with('\n')) {
      lines = newline_ + lines.substr(0, lines.size() - (lines.ends_with("\r\n") ? 2 : 1));
    }
    put(at, at, std::move(lines));
  }

  // Removes a key, with its line if it is alone there, or a section, with the blank lines before
  // it. Nothing before the offset `floor` is removed.
  void remove_lines(Value child, std::size_t floor) {
    const Place& at = outline_[child];
    const std::string_view blank = is_inline(child) ? " \t" : " \t\r\n";
    std::size_t begin = at.entry;
    while (begin > floor && blank.find(text_[begin - 1]) != std::string_view::npos) {
      --begin;
    }
    if (!is_inline(child)) {
      const bool ends_a_line = begin > floor && text_[begin - 1] != '\n';
      put(ends_a_line ? std::min(next_line(text_, begin), at.entry) : begin, at.end);
      return;
    }
    const std::size_t after = std::min(text_.find_first_not_of(" \t\r", at.end), text_.size());
    const bool is_alone = (begin == floor || text_[begin - 1] == '\n') && !at.is_in_header &&
                          (after == text_.size() || text_[after] == '\n');
    put(begin, is_alone ? next_line(text_, after) : at.end);
  }

  Result<std::string> attribute(const Arrival& arrival) const {
    const std::string_view name = arrival.name.substr(1);
    if (name.empty() ||
        !std::ranges::all_of(name, [](char c) { return is_letter(c) || c == '_'; })) {
      return fail(ErrorCode::Refused, "{} cannot be the name of an attribute", arrival.name);
    }
    SAVE_TRY(value, spelled(arrival, {}, {}));
    return fmt::format(" {}={}", name, value);
  }

  Result<std::string> section(const Arrival& arrival, Value parent) const {
    const std::string_view name = parent.is_member() ? parent.name() : arrival.name;
    SAVE_TRY(header, section_name(name));
    if (is_section(arrival) || arrival.stored.starts_with('[' + header + ' ')) {
      return ended((is_section(arrival) ? '[' + header : "").append(arrival.stored));
    }
    if (!arrival.value.is(Kind::Object) || !arrival.stored.empty()) {
      return refusal(parent, "this value cannot become a section; move its members one by one");
    }
    std::string lines;
    for (const Value member : arrival.value) {
      const bool is_in_header = is_attribute(member.name(), {});
      SAVE_TRY(text, is_in_header ? attribute({member.name(), member})
                                  : entry({member.name(), member}, {}, {}, speller_.equals));
      (is_in_header ? header : lines) += is_in_header ? text : text + newline_;
    }
    return '[' + header + ']' + newline_ + (speller_.has_blank_after_header ? newline_ : "") +
           lines;
  }

  Result<void> reshape_lines(Value container) {
    const Place& at = outline_[container];
    Value last_key;
    std::size_t floor = at.form == Form::Root ? at.inner : at.entry;
    for (const Value child : container) {
      for (const Arrival& arrival : fate_of(child).before) {
        SAVE_TRY(text, section(arrival, container));
        put(outline_[child].entry, outline_[child].entry, text + newline_);
      }
      if (fate_of(child).is_removed) {
        remove_lines(child, floor);
      }
      floor = outline_[child].end;
      last_key = is_inline(child) && !outline_[child].is_in_header ? child : last_key;
    }
    std::string keys;
    std::string sections;
    for (const Arrival& arrival : fate_of(container).last) {
      if (is_attribute(arrival.name, container)) {
        SAVE_TRY(text, attribute(arrival));
        put(at.inner, at.inner, std::move(text));
      } else if (at.form == Form::Sections ||
                 (at.form == Form::Root && arrival.value.is(Kind::Object) &&
                  !stated_value(arrival.value) &&
                  (!last_key || arrival.stored.empty() || is_section(arrival)))) {
        SAVE_TRY(text, section(arrival, container));
        const bool is_apart = speller_.has_blank_before_header && !text_.empty() &&
                              !outline_.text(0, at.end).ends_with('\n' + newline_);
        sections += (is_apart ? newline_ : "") + text;
      } else {
        SAVE_TRY(text, entry(arrival, container, last_key, speller_.equals));
        keys += text + newline_;
      }
    }
    if (!keys.empty()) {
      const bool lacks_blank = speller_.has_blank_after_header && at.form == Form::Section &&
                               !last_key && next_line(text_, at.inner) == at.end;
      const std::size_t last_line = last_key ? next_line(text_, outline_[last_key].end) : at.inner;
      put_lines(at.form == Form::Root ? last_line : at.end, (lacks_blank ? newline_ : "") + keys);
    }
    if (!sections.empty()) {
      put_lines(at.end, std::move(sections));
    }
    return {};
  }

  const Outline& outline_;
  const Speller& speller_;
  std::string_view text_;
  std::string newline_;
  std::deque<Tree> trees_;
  std::map<NodeId, Fate> fates_;
  Fate none_;
  std::vector<Splice> splices_;
};

}  // namespace

Result<std::vector<Splice>> text_splices(const Outline& outline, std::span<const Edit> edits,
                                         const Speller& speller) {
  return TextWriter(outline, speller).run(edits);
}

}  // namespace save::settings
