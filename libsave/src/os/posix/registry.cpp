#include "os/registry.hpp"

#include "base/error.hpp"

namespace save::os {
namespace {

Error no_registry() {
  return fail(ErrorCode::Unavailable,
              "only Windows has a registry. For a game under Wine or Proton, name the user.reg of "
              "its prefix");
}

}  // namespace

Result<std::string> registry_folder() {
  return no_registry();
}

std::string stored_key_name(const std::string& key) {
  return key;
}

Result<std::optional<RegistryKey>> read_registry_key(const std::string& /*key*/) {
  return no_registry();
}

Result<void> change_registry_key(const std::string& /*key*/,
                                 std::span<const std::string> /*removed*/,
                                 std::span<const RegistryValue> /*written*/) {
  return no_registry();
}

Result<void> remove_registry_key(const std::string& /*key*/) {
  return no_registry();
}

}  // namespace save::os
