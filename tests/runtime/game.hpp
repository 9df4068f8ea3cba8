// A save system on a scratch folder, and an owner that a test steers.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "support/saves.hpp"
#include "support/scratch.hpp"

inline constexpr const char* kSlotFile = "saves/savegame_slot_0.json";

/// As must(), for what cannot be copied.
template <class T>
T taken(save::Result<T> result) {
  if (!result) {
    throw std::runtime_error(result.error().message);
  }
  return *std::move(result);
}

inline std::unique_ptr<save::SaveSystem> system_in(const Scratch& scratch,
                                                   const save::Project& steps = {}) {
  return taken(save::SaveSystem::open({.stores = {{"local-file", scratch.path("saves")}}}, steps));
}

/// The same, with other settings.
inline std::unique_ptr<save::SaveSystem> system_with(const Scratch& scratch,
                                                     save::SaveBackendSettings settings) {
  settings.stores["local-file"] = scratch.path("saves");
  return taken(save::SaveSystem::open(settings));
}

inline std::string payload_in(const Scratch& scratch, const std::string& id) {
  const save::Document saved = document(scratch.read(kSlotFile));
  for (const save::Section& section : saved.sections()) {
    if (section.id == id) {
      return std::string(saved.payload(section).view());
    }
  }
  return "no section";
}

/// "code;" for each finding.
inline std::string codes_in(const std::vector<save::Finding>& findings) {
  std::string codes;
  for (const save::Finding& finding : findings) {
    codes += finding.code + ';';
  }
  return codes;
}

struct Keeps final : save::PackageOwner {
  explicit Keeps(std::string name, std::string first = "{}", int current = 1)
      : id(std::move(name)), state(std::move(first)), version(current) {}

  std::string package_id() const override { return id; }
  std::int32_t schema_version() const override { return version; }
  save::Result<std::string> capture() override {
    on_call();
    return state;
  }
  save::Result<void> restore(std::string_view payload) override {
    on_call();
    ++restores;
    state = payload;
    return {};
  }
  save::Result<void> reset() override {
    on_reset();
    state = "{}";
    return {};
  }
  bool ready() const override { return is_ready; }
  int priority() const override { return rank; }
  std::string parent() const override { return above; }

  void join(save::SaveSystem& system) { registration = taken(system.owners().add(*this)); }

  std::string id;
  std::string state;
  int version;
  int rank = 0;
  std::string above;
  bool is_ready = true;
  int restores = 0;
  std::function<void()> on_call = [] {};
  std::function<void()> on_reset = [] {};
  save::Registration registration;
};
