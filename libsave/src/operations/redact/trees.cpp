#include "operations/redact/trees.hpp"

#include <algorithm>
#include <ranges>

#include "base/binary.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "operations/redact/forms.hpp"

namespace save::redaction {
namespace {

// The member that holds an element's text has a name that the parser makes up.
bool has_stored_name(Value value) {
  return value.is_member() && value.role() != Role::Text;
}

// Any stand-in for true, false, null, NaN or blank text would change its type or give it away.
bool can_be_hidden(Value value, std::string_view text) {
  if (value.is(Kind::Number)) {
    return is_number(text);
  }
  return value.is(Kind::String) && !trimmed(text).empty() &&
         !(value.rules().is_untyped && (text == "true" || text == "false"));
}

bool is_type_name(Value member) {
  const std::string_view name = member.name();
  if (name != "@") {
    return is_one_of(name, "$type $class __type @xsi:type");
  }
  // RPG Maker names a class so, but a game may use the name for anything.
  const std::string type = member.text();
  return !type.empty() && type[0] >= 'A' && type[0] <= 'Z' &&
         std::ranges::all_of(type, [](char c) { return is_letter(c) || is_digit(c) || c == '_'; });
}

// Whether this is the member in which the Odin serializer stores the length of a sibling list.
bool is_item_count(Value member, Value object) {
  const Value items = member.name() == "$rlength"   ? object.member("$rcontent")
                      : member.name() == "$plength" ? object.member("$pcontent")
                                                    : Value();
  return items.is(Kind::Array) && member.json() == std::to_string(items.size());
}

}  // namespace

void learn_bytes(PrivateValues& values, std::string_view bytes) {
  values.learn(bytes);
  // These are the high bytes of a player's Steam id.
  constexpr std::string_view kMark("\x01\x00\x10\x01", 4);
  for (std::size_t at = bytes.find(kMark, 4); at != std::string_view::npos;
       at = bytes.find(kMark, at + 1)) {
    if (const std::uint64_t id = ByteReader(bytes.substr(at - 4)).number(8); id != kFirstSteamId) {
      values.learn(std::to_string(id));
    }
  }
}

std::vector<PrivateValues::Hit> hits_in_bytes(const PrivateValues& values, std::string_view bytes) {
  std::vector<PrivateValues::Hit> hits = values.hits(bytes);
  if (!hits.empty() && !is_text(bytes)) {
    std::erase_if(hits, [](const PrivateValues::Hit& hit) { return hit.size < 4; });
  }
  return hits;
}

Result<bool> TreeRedaction::mark(Value start, PathView path) {
  SAVE_TRY(matches, find_all(editor_.nested(), start, path));
  for (const Match& match : matches.found) {
    named_.emplace(&match.value.tree(), match.value.id());
  }
  return !matches.missed();
}

bool TreeRedaction::is_unreadable(Value value) {
  const Result<Value> inside = editor_.nested().open(value);
  return inside && inside->is(Kind::String);
}

// Whether the value is a class name, reference id or count that the game needs to load its object.
bool TreeRedaction::is_serializers_own(Value value) {
  const auto [known, is_new] = references_.try_emplace(&value.tree());
  if (is_new) {
    known->second = References::of(value.tree());
  }
  const std::optional<References>& ids = known->second;
  return (ids && (ids->is_id(value) || ids->target(value))) ||
         (value.is_member() && !value.is_container() &&
          (is_type_name(value) || is_item_count(value, parent())));
}

Value TreeRedaction::parent() {
  return *editor_.nested().open(steps_.size() < 2 ? editor_.top().value
                                                  : steps_[steps_.size() - 2].first);
}

// Calls `visit` with each value, whether it is a scalar, and whether a private path covers it.
template <class Visit>
Result<void> TreeRedaction::walk(Value value, bool is_named, const Visit& visit) {
  if (value.role() == Role::Order) {
    return {};
  }
  SAVE_TRY(inside, editor_.nested().open(value));
  is_named = (is_named && !is_serializers_own(value)) ||
             named_.contains({&value.tree(), value.id()}) ||
             named_.contains({&inside.tree(), inside.id()});
  SAVE_CHECK(visit(value, !inside.is_container(), is_named));
  std::size_t index = 0;
  for (const Value child : inside) {
    steps_.emplace_back(child, index++);
    SAVE_CHECK(walk(child, is_named, visit));
    steps_.pop_back();
  }
  return {};
}

std::string_view TreeRedaction::nearest_name() const {
  for (const auto& [value, index] : steps_ | std::views::reverse) {
    // Serializers put a value inside a member that only names its type.
    if (has_stored_name(value) && value.name() != "value" && value.name() != "string") {
      return value.name();
    }
  }
  return {};
}

Address TreeRedaction::place() {
  Path path;
  for (const auto& [value, index] : steps_) {
    path.push_back(value.is_member() ? PathSegment::member(values_.replace_uncounted(value.name()))
                                     : PathSegment::item(index));
  }
  return {format_path(path),
          section_ ? std::optional(values_.replace_uncounted(*section_)) : std::nullopt};
}

Result<void> TreeRedaction::learn() {
  return walk(editor_.top().value, false, [this](Value value, bool is_single, bool is_named) {
    if (has_stored_name(value)) {
      values_.learn(value.name());
      values_.reserve(value.name());
    }
    if (const std::string text = is_single ? value.text() : ""; !text.empty()) {
      values_.learn(text, nearest_name());
      values_.reserve(text);
      if (is_named && can_be_hidden(value, text)) {
        values_.add(PrivateKind::Named, text);
      } else if (const auto decoded = value.is(Kind::String) ? decode(text) : std::nullopt) {
        learn_bytes(values_, decoded->bytes);
      }
    }
    return Result<void>();
  });
}

void TreeRedaction::replace_name(Value member, Doubts& doubts) {
  const std::vector<PrivateValues::Hit> hits = values_.hits(member.name());
  if (hits.empty()) {
    return;
  }
  editor_.add({.type = Edit::Type::Rename,
               .target = member,
               .parent = parent(),
               .name = values_.replace(member.name(), hits)});
  if (std::ranges::any_of(hits, [](const PrivateValues::Hit& hit) {
        return std::ranges::all_of(hit.needle->entry->value, is_letter);
      })) {
    doubts.renamed.push_back(place());
  }
}

Result<std::string> TreeRedaction::replace_text(const std::string& text, Doubts& doubts) {
  constexpr std::size_t kLongestId = 32;
  const std::vector<PrivateValues::Hit> plain = values_.hits(text);
  const std::optional<Decoded> decoded = decode(text);
  if (!decoded) {
    return values_.replace(text, plain);
  }
  const bool is_data = decoded->bytes.size() > kLongestId;
  if (is_data && !is_text(decoded->bytes)) {
    doubts.binary.push_back(place());
  }
  if (const auto hits = hits_in_bytes(values_, decoded->bytes); !hits.empty()) {
    SAVE_TRY(encoded, decoded->encode(values_.replace(decoded->bytes, hits)));
    return plain.empty() ? encoded : values_.replace(encoded);
  }
  // The letters of long base64 spell short words by chance.
  std::vector<PrivateValues::Hit> hits = plain;
  std::erase_if(hits, [&](const PrivateValues::Hit& hit) { return is_data && hit.size < 6; });
  return values_.replace(text, hits);
}

Result<ViewPtr> TreeRedaction::replace(Doubts& doubts) {
  values_.note_place([] { return Address(); });
  const auto visit = [&](Value value, bool is_single, bool is_named) -> Result<void> {
    if (has_stored_name(value)) {
      replace_name(value, doubts);
    }
    if (const std::string text = is_single ? value.text() : ""; can_be_hidden(value, text)) {
      const bool is_numeric = value.is(Kind::Number);
      SAVE_TRY(next, is_named     ? values_.replace_whole(text)
                     : is_numeric ? values_.replace_number(text)
                                  : replace_text(text, doubts));
      if (next != text) {
        editor_.add({.type = Edit::Type::Replace,
                     .target = value,
                     .json = is_numeric ? next : quote(next)});
      }
    }
    values_.note_place([this] { return place(); });
    return {};
  };
  SAVE_CHECK(walk(editor_.top().value, false, visit));
  return editor_.has_edits() ? editor_.finish() : ViewPtr();
}

}  // namespace save::redaction
