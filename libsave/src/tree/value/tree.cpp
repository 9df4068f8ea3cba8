#include "tree/value/tree.hpp"

#include <algorithm>

#include "base/decimal.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"

namespace save {

std::string_view describe(Kind kind) {
  switch (kind) {
    case Kind::Null: return "null";
    case Kind::Bool: return "a boolean";
    case Kind::Number: return "a number";
    case Kind::String: return "text";
    case Kind::Array: return "a list";
    case Kind::Object: return "an object";
  }
  return {};
}

std::string Value::text() const {
  if (kind() != Kind::String) {
    return std::string(json());
  }
  return node().escaped ? unescape(body()) : std::string(body());
}

bool Value::takes_members() const {
  return is(Kind::Object) || (is_element() && is(Kind::String) && trimmed(text()).empty());
}

Value Value::own_text() const {
  return is_element() && member("#text") ? member("#text") : *this;
}

std::size_t Value::size() const {
  std::size_t count = 0;
  for (auto child = begin(); child != end(); ++child) {
    ++count;
  }
  return count;
}

std::vector<Value> Value::children() const {
  std::vector<Value> out;
  for (const Value child : *this) {
    out.push_back(child);
  }
  return out;
}

std::vector<std::string> Value::names() const {
  std::vector<std::string> out;
  for (const Value child : *this) {
    out.emplace_back(child.name());
  }
  return out;
}

Value Value::member(std::string_view wanted) const {
  if (is(Kind::Object)) {
    for (const Value child : *this) {
      if (child.name() == wanted) {
        return child;
      }
    }
  }
  return {};
}

bool equivalent(Value a, Value b) {
  if (a.kind() != b.kind()) {
    const bool untyped =
        (a.tree().is_xml || b.tree().is_xml) && !a.is_container() && !b.is_container();
    return untyped && a.text() == b.text();
  }
  if (!a.is_container()) {
    return a.is(Kind::Number) ? same_number(a.json(), b.json()) : a.text() == b.text();
  }
  std::vector<Value> left = a.children();
  std::vector<Value> right = b.children();
  if (a.is(Kind::Object)) {
    std::ranges::stable_sort(left, {}, &Value::name);
    std::ranges::stable_sort(right, {}, &Value::name);
    if (!std::ranges::equal(left, right, {}, &Value::name, &Value::name)) {
      return false;
    }
  }
  return std::ranges::equal(left, right, equivalent);
}

std::string compact(Value value) {
  const std::string_view json = value.json();
  std::string out;
  bool in_string = false;
  for (std::size_t i = 0; i < json.size(); ++i) {
    if (json[i] == '\\') {
      out += json[i++];
    } else if (json[i] == '"') {
      in_string = !in_string;
    } else if (!in_string && is_space(json[i])) {
      continue;
    }
    out += json[i];
  }
  return out;
}

}  // namespace save
