#include "diff/trail.hpp"

#include <algorithm>

namespace save {
namespace {

using Type = Segment::Type;

Segment segment_of(bool is_member, const Foothold& side) {
  if (is_member) {
    return Segment::member(side.value.name(), side.number);
  }
  return side.key ? Segment::selector(side.key.name(), side.key.text())
                  : Segment::item(side.number.value_or(0));
}

bool fits(const Segment& segment, bool is_member, const Foothold& side) {
  if (segment.type == Type::AnyChild) {
    return true;
  }
  if (is_member) {
    return segment.names_member() && segment.name == side.value.name() &&
           (!segment.number || segment.number == side.number.value_or(0));
  }
  if (segment.type == Type::Selector) {
    const Value key =
        side.key && side.key.name() == segment.name ? side.key : side.value.member(segment.name);
    return key && key.text() == segment.value;
  }
  return segment.type == Type::AnyItem || segment.index() == side.number;
}

}  // namespace

std::string Trail::path() const {
  Path path;
  for (const Stride& stride : strides_) {
    path.push_back(segment_of(stride.is_member, on_first_side() ? stride.a : stride.b));
  }
  return format_path(path);
}

std::string Trail::general_path() const {
  Path path;
  for (const Stride& stride : strides_) {
    path.push_back(stride.is_member ? segment_of(true, stride.either()) : Segment{Type::AnyItem});
  }
  return format_path(path);
}

std::string_view Trail::name(std::size_t skip) const {
  const auto member =
      std::find_if(strides_.rbegin() + static_cast<std::ptrdiff_t>(std::min(skip, strides_.size())),
                   strides_.rend(), [](const Stride& stride) { return stride.is_member; });
  return member == strides_.rend() ? "" : member->either().value.name();
}

// As a glob is matched: on a mismatch, the last `**` takes one more stride.
bool Trail::match(PathView pattern, bool or_below) const {
  std::size_t p = 0;
  std::size_t s = 0;
  std::optional<std::size_t> after_any;
  std::size_t retry = 0;
  // An XML element that is not repeated has no stride for its being an item.
  const auto take_lone_item = [&] {
    if (p == pattern.size() || s == 0 || !strides_[s - 1].is_member ||
        (s < strides_.size() && !strides_[s].is_member)) {
      return false;
    }
    const Value element = (on_first_side() ? strides_[s - 1].a : strides_[s - 1].b).value;
    const bool taken = element.is_lone_element() && pattern[p].type != Type::AnyChild &&
                       fits(pattern[p], false, {element, 0});
    p += taken ? 1 : 0;
    return taken;
  };
  while (s < strides_.size() && !(or_below && p == pattern.size())) {
    const Stride& stride = strides_[s];
    if (take_lone_item()) {
      continue;
    }
    if (p < pattern.size() && pattern[p].type == Type::AnyDepth) {
      after_any = ++p;
      retry = s;
    } else if (p < pattern.size() &&
               fits(pattern[p], stride.is_member, on_first_side() ? stride.a : stride.b)) {
      ++p;
      ++s;
    } else if (after_any) {
      p = *after_any;
      s = ++retry;
    } else {
      return false;
    }
  }
  if (or_below) {
    take_lone_item();
  }
  return std::ranges::all_of(pattern.subspan(p),
                             [](const Segment& rest) { return rest.type == Type::AnyDepth; });
}

}  // namespace save
