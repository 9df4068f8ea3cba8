// The files that may lie beside a fixture NAME.EXT and say what its replay must give.
#pragma once

#include <string>

namespace save {

struct Expectations {
  explicit Expectations(const std::string& fixture);

  std::string result;   ///< NAME.expected.EXT
  std::string refusal;  ///< NAME.refused
  std::string trace;    ///< NAME.trace.json
};

}  // namespace save
