#include "save/panels.hpp"

#include <utility>

#include "runtime/owners/fields.hpp"

namespace save {
namespace fields {

template <>
inline constexpr auto kTable<PanelPlacement> =
    std::tuple{at("x", &PanelPlacement::x), at("y", &PanelPlacement::y),
               at("width", &PanelPlacement::width), at("height", &PanelPlacement::height)};

}  // namespace fields

Result<std::string> PanelLayout::capture() {
  return fields::write(panels);
}

Result<void> PanelLayout::restore(std::string_view payload) {
  SAVE_TRY(saved, fields::parse<decltype(panels)>(payload));
  panels = std::move(saved);
  return {};
}

Result<void> PanelLayout::reset() {
  panels.clear();
  return {};
}

}  // namespace save
