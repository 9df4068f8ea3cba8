// A backend of a game's own, which keeps its slots in memory.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "runtime/game.hpp"

class Shelf final : public save::SaveBackend {
 public:
  /// Called with "read", "write" or "remove" before each of them. It may throw.
  using Hook = std::function<void(const std::string&)>;

  explicit Shelf(
      std::map<std::string, save::Bundle>& slots, Hook before = [](const std::string&) {})
      : slots_(slots), before_(std::move(before)) {}

  std::string describe(const save::SlotId& slot) const override {
    return "shelf:top?slot=" + slot.name;
  }
  save::Result<save::Listing> list() override { return save::Listing{}; }
  save::Result<std::optional<save::Bundle>> read(const save::SlotId& slot) override {
    before_("read");
    return slots_.contains(slot.name) ? std::optional(slots_.at(slot.name)) : std::nullopt;
  }
  save::Result<void> write(const save::SlotId& slot, const save::Bundle& next,
                           const std::optional<save::Bundle>& /*previous*/,
                           save::Backup /*backup*/) override {
    before_("write");
    slots_[slot.name] = next;
    return {};
  }
  save::Result<void> remove(const save::SlotId& slot, const save::Bundle& /*current*/) override {
    before_("remove");
    slots_.erase(slot.name);
    return {};
  }

 private:
  std::map<std::string, save::Bundle>& slots_;
  Hook before_;
};

inline std::unique_ptr<save::SaveSystem> system_on(std::map<std::string, save::Bundle>& slots,
                                                   const Shelf::Hook& before) {
  save::SaveBackendRegistry backends;
  must(backends.add({"shelf", "shelf", {}, [&slots, before](const auto&, const auto&) {
                       return std::unique_ptr<save::SaveBackend>(
                           std::make_unique<Shelf>(slots, before));
                     }}));
  return taken(save::SaveSystem::open({"shelf", {{"shelf", "shelf:top"}}}, {}, backends));
}
