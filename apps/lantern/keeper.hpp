// The game's own section, which has changed shape in each of three releases.
#pragma once

#include <cstdint>
#include <string>

#include "save/save.hpp"

namespace lantern {

class Keeper final : public save::PackageOwner {
 public:
  explicit Keeper(int release) : release_(release) {}

  std::string package_id() const override { return "lantern.keeper"; }
  std::int32_t schema_version() const override { return release_; }
  save::Result<std::string> capture() override;
  save::Result<void> restore(std::string_view payload) override;
  save::Result<void> reset() override;

  struct State {
    std::uint64_t weather_seed = 18446744073709551557U;
    std::uint64_t oil = 12;
    std::uint64_t nights = 0;
    std::string lens = "\"brass\"";  // As JSON.
  } state;

 private:
  int release_;
};

/// The steps up to the keeper's version in this release.
save::Result<save::Project> keeper_steps(int release);

}  // namespace lantern
