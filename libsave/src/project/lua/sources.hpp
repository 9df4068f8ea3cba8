// Which value of the save each value of a script's result came from.
//
// The trace records the source of each object and list. A scalar has no identity in Lua, but in a
// binary save it has a stored type that its JSON does not show. To recover that type, the scalar is
// looked up among the equal values that the script read.
#pragma once

#include <string_view>
#include <unordered_map>

#include "project/steps/provenance.hpp"

namespace save::lua {

class ValueSources {
 public:
  /// Both must outlive this.
  ValueSources(const Tree& input, const Provenance& provenance);

  /// Returns the source of `result`, or an empty Value if the script created it.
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
