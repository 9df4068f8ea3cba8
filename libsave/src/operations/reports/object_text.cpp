#include "operations/reports/object_text.hpp"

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

std::string ObjectText::finish() {
  text_ += '}';
  return std::move(text_);
}

void ObjectText::start_member(std::string_view name) {
  text_.append(text_.size() == 1 ? "\"" : ",\"").append(name).append("\":");
}

// The text is ASCII, so that a report shown on a terminal cannot control it.
void ObjectText::append(const Json& value) {
  text_ += value.dump(-1, ' ', true);
}

}  // namespace save::reports
