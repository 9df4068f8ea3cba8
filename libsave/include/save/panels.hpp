// Remembers where the player left each panel of the user interface.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "save/export.hpp"
#include "save/owner.hpp"
#include "save/result.hpp"

namespace save {

/// In the game's own units.
struct PanelPlacement {
  friend bool operator==(const PanelPlacement&, const PanelPlacement&) = default;

  float x = 0;
  float y = 0;
  float width = 0;
  float height = 0;
};

/// Owns the section "libsave.panels". The root's own `uiPanels`, whose fields are not known, is
/// left as it is.
class SAVE_API PanelLayout final : public PackageOwner {
 public:
  std::string package_id() const override { return "libsave.panels"; }
  std::int32_t schema_version() const override { return 1; }
  Result<std::string> capture() override;
  Result<void> restore(std::string_view payload) override;
  Result<void> reset() override;

  /// By panel id. A panel looks itself up when it opens, and writes here when it moves.
  std::map<std::string, PanelPlacement> panels;
};

}  // namespace save
