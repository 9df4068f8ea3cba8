#include "operations/reports/object_text.hpp"

#include <algorithm>

#include "base/escape.hpp"
#include "save/text.hpp"

namespace save::reports {

void ObjectText::add(const Json& members) {
  for (auto member = members.begin(); member != members.end(); ++member) {
    add(member.key(), member.value());
  }
}

void ObjectText::add(std::string_view name, const Json& value) {
  start_member(name);
  append(value);
}

void ObjectText::add_object(std::string_view name, ObjectText value) {
  start_member(name);
  append(std::move(value));
}

void ObjectText::add_text(std::string_view name, std::string_view value) {
  constexpr std::size_t kLarge = std::size_t{1} << 16U;
  start_member(name);
  // escape() is several times faster than nlohmann_json, but does not escape non-ASCII characters.
  if (std::ranges::all_of(value, [](unsigned char c) { return c < '\x7F'; })) {
    text_.append("\"").append(escape(value)).append("\"");
  } else {
    append(Json(valid_utf8(value)));
  }
  if (sink_ && text_.size() > kLarge) {
    sink_(text_);
    text_.clear();
  }
}

std::string ObjectText::finish() {
  text_ += '}';
  return std::move(text_);
}

void ObjectText::start_member(std::string_view name) {
  text_.append(std::exchange(has_members_, true) ? ",\"" : "\"").append(name).append("\":");
}

// The text is ASCII, so that a report shown on a terminal cannot control it.
void ObjectText::append(const Json& value) {
  text_ += value.dump(-1, ' ', true);
}

}  // namespace save::reports
