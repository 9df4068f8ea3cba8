#include "formats/syntax/gvas/tags.hpp"

#include <algorithm>
#include <vector>

#include "base/strings.hpp"

namespace save::gvas {
namespace {

constexpr unsigned kHasIndex = 1;
constexpr unsigned kHasGuid = 2;
constexpr unsigned kHasExtension = 4;
constexpr unsigned kIsNative = 8;
constexpr unsigned kIsTrue = 16;
constexpr std::size_t kGuidSize = 16;
constexpr std::size_t kDeepestType = 16;

Type plain_type(Cursor& in) {
  const std::string_view name = in.text().data;
  return {layout_named(name), name};
}

void skip_type_trees(Cursor& in, std::uint32_t count, std::size_t depth) {
  if (count > 0 && depth > kDeepestType) {
    in.fail();
  }
  for (; count > 0 && in.ok(); --count) {
    in.text();
    skip_type_trees(in, in.u32(), depth + 1);
  }
}

// If `tag` is given, the key and item types of a collection are stored in it.
Type read_type_tree(Cursor& in, Tag* tag) {
  const char* start = in.at();
  Type type = plain_type(in);
  std::uint32_t count = in.u32();
  if (tag != nullptr && is_collection(type.layout) &&
      count == (type.layout == Layout::Map ? 2U : 1U)) {
    tag->key = count == 2 ? read_type_tree(in, nullptr) : Type();
    tag->item = read_type_tree(in, nullptr);
    count = 0;
  } else if (count > 0) {
    type.detail = Cursor(in).text().data;
  }
  skip_type_trees(in, count, 1);
  type.tree = in.since(start);
  return type;
}

void read_new_details(Cursor& in, Tag& tag) {
  constexpr unsigned kIsOverridable = 2;
  tag.flags = static_cast<std::uint8_t>(in.number(1));
  tag.truth = (tag.flags & kIsTrue) != 0;
  tag.index = (tag.flags & kHasIndex) != 0 ? in.u32() : 0;
  const char* start = in.at();
  in.take((tag.flags & kHasGuid) != 0 ? kGuidSize : 0);
  if ((tag.flags & kHasExtension) != 0) {
    in.take((in.number(1) & kIsOverridable) != 0 ? 5 : 0);
  }
  tag.extra = in.since(start);
}

void read_old_details(Cursor& in, Tag& tag) {
  tag.index = in.u32();
  const Layout layout = tag.type.layout;
  const char* start = in.at();
  if (layout == Layout::Bool) {
    // Any other byte than 0 or 1 could not be written back, so it stays a part of the tag.
    const std::uint64_t byte = in.number(1);
    tag.truth = byte == 1;
    tag.type.layout = byte > 1 ? Layout::Raw : layout;
    start = byte > 1 ? start : in.at();
  }
  if (layout == Layout::Tags || layout == Layout::UInt8 || layout == Layout::Enum) {
    tag.type.detail = in.text().data;
    in.take(layout == Layout::Tags ? kGuidSize : 0);
  } else if (is_collection(layout) ||
             (layout == Layout::Raw && tag.type.name == "OptionalProperty")) {
    tag.key = layout == Layout::Map ? plain_type(in) : Type();
    tag.item = plain_type(in);
  }
  const std::uint64_t has_guid = in.number(1);
  in.take(has_guid == 1 ? kGuidSize : 0);
  if (has_guid > 1) {
    in.fail();
  }
  tag.extra = in.since(start);
}

bool read_one_tag(Cursor& in, Dialect dialect, Tag& tag) {
  const char* start = in.at();
  tag.name = in.text();
  tag.name_bytes = in.since(start);
  start = in.at();
  tag.type = dialect.has_type_trees() ? read_type_tree(in, &tag) : plain_type(in);
  tag.type_bytes = in.since(start);
  const std::uint32_t size = in.u32();
  if (dialect.has_type_trees()) {
    read_new_details(in, tag);
  } else {
    read_old_details(in, tag);
  }
  tag.value = in.take(size);
  return in.ok() && !tag.name.data.empty() &&
         (tag.type.layout != Layout::Raw || tag.type.name.ends_with("Property"));
}

void print_type_tree(Cursor& in, std::string& out) {
  std::string buffer;
  out += in.text().decoded(buffer);
  const std::uint32_t count = in.u32();
  for (std::uint32_t i = 0; i < count; ++i) {
    out += i == 0 ? '(' : ',';
    print_type_tree(in, out);
  }
  out += count > 0 ? ")" : "";
}

struct StatedType {
  Layout layout() const { return layout_named(name); }
  std::string_view detail() const { return parts.empty() ? "None" : parts[0].name; }

  std::string_view name;
  std::vector<StatedType> parts{};
};

std::optional<StatedType> parse_type(std::string_view& text, std::size_t depth) {
  const std::string_view word = text.substr(0, text.find_first_of("(,)"));
  text.remove_prefix(word.size());
  StatedType type{trimmed(word)};
  if (text.starts_with('(')) {
    do {
      text.remove_prefix(1);
      auto part = depth < kDeepestType ? parse_type(text, depth + 1) : std::nullopt;
      if (!part) {
        return std::nullopt;
      }
      type.parts.push_back(std::move(*part));
    } while (text.starts_with(','));
    if (!text.starts_with(')')) {
      return std::nullopt;
    }
    text.remove_prefix(1);
  }
  return type.name.empty() ? std::nullopt : std::optional(std::move(type));
}

// `holder` is the collection that the type is a part of, if any.
bool is_complete(const StatedType& type, Layout holder, Dialect dialect) {
  const Layout layout = type.layout();
  if (is_collection(layout)) {
    return holder == Layout::None && type.parts.size() == (layout == Layout::Map ? 2U : 1U) &&
           std::ranges::all_of(type.parts, [&](const StatedType& part) {
             return is_complete(part, layout, dialect);
           });
  }
  if (layout != Layout::Tags && layout != Layout::Enum && layout != Layout::UInt8) {
    return layout != Layout::Raw && type.parts.empty();
  }
  if (type.parts.empty()) {
    const bool goes_unnamed = !dialect.has_type_trees() && holder != Layout::None &&
                              (holder != Layout::Array || layout != Layout::Tags);
    return layout == Layout::UInt8 || goes_unnamed;
  }
  return !dialect.has_type_trees() || !type.parts[0].parts.empty();
}

void append_type_tree(std::string& out, const StatedType& type) {
  append_text(out, type.name);
  append_number(out, type.parts.size(), 4);
  for (const StatedType& part : type.parts) {
    append_type_tree(out, part);
  }
}

std::string old_tag(const StatedType& type) {
  const Layout layout = type.layout();
  const bool has_inner = layout == Layout::Array && type.parts[0].layout() == Layout::Tags;
  const std::string value = has_inner ? std::string(4, '\0') + old_tag(type.parts[0]) : "";
  std::string out;
  append_text(out, "?");
  append_text(out, type.name);
  append_number(out, value.size(), 8);
  if (is_collection(layout)) {
    for (const StatedType& part : type.parts) {
      append_text(out, part.name);
    }
  } else if (layout == Layout::Tags || layout == Layout::Enum || layout == Layout::UInt8) {
    append_text(out, type.detail());
  }
  out.append(layout == Layout::Tags ? kGuidSize + 1 : layout == Layout::Bool ? 2 : 1, '\0');
  return out + value;
}

}  // namespace

bool read_tag(Cursor& in, Dialect dialect, Tag& tag) {
  if (!read_one_tag(in, dialect, tag)) {
    return false;
  }
  if (tag.type.layout == Layout::Array && tag.item.layout == Layout::Tags &&
      !dialect.has_type_trees()) {
    Cursor value(tag.value);
    value.u32();
    const std::string_view rest = value.rest();
    if (Tag inner; read_one_tag(value, dialect, inner) && value.left() == 0 &&
                   inner.type.layout == Layout::Tags) {
      tag.item = inner.type;
      tag.inner = rest;
    }
  }
  return true;
}

Tag tag_in(std::string_view bytes, Dialect dialect) {
  Cursor in(bytes);
  Tag tag;
  read_tag(in, dialect, tag);
  return tag;
}

Tag tag_of(Value property, Dialect dialect) {
  return tag_in(entry_of(property), dialect);
}

std::string_view entry_of(Value value) {
  const StoredSpan& at = value.tree().spans[value.id()];
  return value.tree().stored.view().substr(at.entry, at.end - at.entry);
}

std::string_view blueprint_suffix(std::string_view name) {
  constexpr std::size_t kDigits = 32;
  if (name.size() < kDigits + 4 || name[name.size() - kDigits - 1] != '_') {
    return {};
  }
  const std::size_t last = name.size() - kDigits - 1;
  std::size_t first = last - 1;
  while (first > 0 && is_digit(name[first])) {
    --first;
  }
  const bool matches = first > 0 && first + 1 < last && name[first] == '_' &&
                       std::ranges::all_of(name.substr(last + 1), [&](char c) {
                         return is_digit(c) || (c >= 'A' && c <= 'F');
                       });
  return matches ? name.substr(first) : std::string_view();
}

OpenTag::OpenTag(std::string& out, const Tag& tag, const PropertyName& name, bool truth,
                 Dialect dialect)
    : out_(&out) {
  out.append(name.bytes).append(tag.type_bytes);
  size_at_ = out.size();
  out.append(4, '\0');
  if (dialect.has_type_trees()) {
    const bool has_index = name.index != 0 || ((tag.flags & kHasIndex) != 0 && tag.index == 0);
    out += static_cast<char>((tag.flags & ~(kHasIndex | kIsTrue)) | (truth ? kIsTrue : 0) |
                             (has_index ? kHasIndex : 0));
    append_number(out, name.index, has_index ? 4 : 0);
  } else {
    append_number(out, name.index, 4);
    append_number(out, truth ? 1 : 0, tag.type.layout == Layout::Bool ? 1 : 0);
  }
  out += tag.extra;
  value_at_ = out.size();
}

std::string type_text(const Type& type) {
  if (type.tree.empty()) {
    const bool is_named = !type.detail.empty() && type.detail != "None";
    return std::string(type.name) + (is_named ? '(' + std::string(type.detail) + ')' : "");
  }
  std::string text;
  Cursor in(type.tree);
  print_type_tree(in, text);
  return text;
}

std::string type_text(const Tag& tag) {
  if (!tag.type.tree.empty() || tag.item.name.empty()) {
    return type_text(tag.type);
  }
  return type_text(tag.type) + '(' + (tag.key.name.empty() ? "" : type_text(tag.key) + ',') +
         type_text(tag.item) + ')';
}

std::optional<std::string> make_tag(std::string_view text, Dialect dialect) {
  const std::optional<StatedType> type = parse_type(text, 1);
  if (!type || !text.empty() || !is_complete(*type, Layout::None, dialect)) {
    return std::nullopt;
  }
  if (!dialect.has_type_trees()) {
    return old_tag(*type);
  }
  const bool is_native =
      type->layout() == Layout::Tags &&
      certain_layout({Layout::Tags, type->name, type->detail()}, dialect) != Layout::Tags;
  std::string out;
  append_text(out, "?");
  append_type_tree(out, *type);
  append_number(out, 0, 4);
  return out + static_cast<char>(is_native ? kIsNative : 0);
}

}  // namespace save::gvas
