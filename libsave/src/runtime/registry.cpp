#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "save/owner.hpp"

namespace save {

struct SaveOwnershipRegistry::State {
  PackageOwner* find(const std::string& id) const {
    const auto found = owners.find(id);
    return found == owners.end() ? nullptr : found->second;
  }

  // A listener may subscribe, or end any subscription including its own. Listeners that are added
  // meanwhile are not called.
  void notify(Event event, const std::string& id) {
    const std::size_t end = next_listener;
    for (auto at = listeners.begin(); at != listeners.end() && at->first < end;) {
      const auto [number, listener] = *at;
      listener(event, id);
      at = listeners.upper_bound(number);
    }
  }

  std::map<std::string, PackageOwner*> owners;
  std::map<std::size_t, Listener> listeners;
  std::size_t next_listener = 0;
};

SaveOwnershipRegistry::SaveOwnershipRegistry() : state_(std::make_shared<State>()) {}

SaveOwnershipRegistry::~SaveOwnershipRegistry() = default;

Result<Registration> SaveOwnershipRegistry::add(PackageOwner& owner) {
  const std::string id = owner.package_id();
  if (id.empty() || id == "root") {
    return fail(ErrorCode::Usage, "\"{}\" cannot be a package id", id);
  }
  if (find(id) != nullptr) {
    return fail(ErrorCode::Ambiguous,
                "{} has an owner already, and two would overwrite each other's section", id);
  }
  const PackageOwner* above = &owner;
  for (std::size_t left = state_->owners.size() + 1; above != nullptr && left > 0; --left) {
    if (above->parent() == id) {
      return fail(ErrorCode::Usage, "{} would be its own ancestor, as the parent of {}", id,
                  above->package_id());
    }
    above = find(above->parent());
  }
  state_->owners.emplace(id, &owner);
  Registration registration([weak = std::weak_ptr(state_), id] {
    if (const auto state = weak.lock()) {
      state->owners.erase(id);
      state->notify(Event::Unregistered, id);
    }
  });
  state_->notify(Event::Registered, id);
  return registration;
}

PackageOwner* SaveOwnershipRegistry::find(const std::string& package_id) const {
  return state_->find(package_id);
}

std::vector<std::string> SaveOwnershipRegistry::packages() const {
  return keys_of(state_->owners);
}

Registration SaveOwnershipRegistry::subscribe(Listener listener) {
  const std::size_t number = state_->next_listener++;
  state_->listeners.emplace(number, std::move(listener));
  return Registration([weak = std::weak_ptr(state_), number] {
    if (const auto state = weak.lock()) {
      state->listeners.erase(number);
    }
  });
}

}  // namespace save
