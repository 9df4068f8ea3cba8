// .NET writes null as an XML element with the attribute xsi:nil, and loads such an element as null
// whatever else it holds.
#pragma once

#include "tree/value/tree.hpp"

namespace save {

inline bool marks_nil(Value member) {
  return member.role() == Role::Attribute && member.name().ends_with(":nil") &&
         (member.text() == "true" || member.text() == "1");
}

inline bool is_nil_element(Value value) {
  if (value && value.has_elements() && value.is(Kind::Object)) {
    for (const Value member : value) {
      if (member.role() != Role::Attribute) {
        break;  // Attributes come first.
      }
      if (marks_nil(member)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace save
