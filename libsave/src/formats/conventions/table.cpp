#include "formats/conventions/table.hpp"

#include <array>

#include "formats/conventions/dollar_ids.hpp"
#include "formats/conventions/rpg_maker_ids.hpp"
#include "formats/conventions/unity_references.hpp"
#include "formats/games/cocoflow/state_graph.hpp"

namespace save {

Conventions conventions() {
  static constexpr std::array kTable{&kUnityReferences, &kRpgMakerIds, &kDollarIds,
                                     &kStateGraphFrames};
  return kTable;
}

}  // namespace save
