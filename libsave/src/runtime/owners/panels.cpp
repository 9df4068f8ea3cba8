#include "save/panels.hpp"

#include <utility>

#include "save/fields.hpp"

namespace save {

template <>
inline constexpr auto kFields<PanelPlacement> =
    std::tuple{field("x", &PanelPlacement::x), field("y", &PanelPlacement::y),
               field("width", &PanelPlacement::width), field("height", &PanelPlacement::height)};

Result<std::string> PanelLayout::capture() {
  return to_payload(panels);
}

Result<void> PanelLayout::restore(std::string_view payload) {
  SAVE_TRY(saved, from_payload<decltype(panels)>(payload));
  panels = std::move(saved);
  return {};
}

Result<void> PanelLayout::reset() {
  panels.clear();
  return {};
}

}  // namespace save
