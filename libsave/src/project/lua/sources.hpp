// Which value of the save each value of a script's result came from.
//
// The trace says that for objects and lists. A single value has no identity in Lua, but in a binary
// save it has a type that its JSON does not show. So it is looked up among the equal values that
// the script has read.
#pragma once

#include <string_view>
#include <unordered_map>

#include "project/steps/provenance.hpp"

namespace save::lua {

class ValueSources {
 public:
  /// Both must outlive this.
  ValueSources(const Tree& input, const Provenance& provenance);

  /// Nothing for a value that the script made.
  Value find(Value result);
  /// Fails if find() was asked for a value that could have come from two of different types.
  Result<void> check() const;

 private:
  struct Read {
    Value first;
    Value other{};  // An equal one of another type.
  };

  const Provenance& provenance_;
  std::unordered_map<std::string_view, Read> read_;  // By JSON.
  Read unclear_{};
};

}  // namespace save::lua
