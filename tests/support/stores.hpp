// An empty store on each backend.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "save/save.hpp"
#include "support/servers.hpp"

save::Bundle saved(const std::string& bytes);
save::Slot slot_at(const std::string& location);
/// The slot's save, or the error.
std::string bytes_of(const save::Slot& slot);

struct TestStore {
  /// `name` is percent-encoded.
  std::string location(const std::string& name) const {
    return whole + (whole.find('?') == std::string::npos ? "?slot=" : "&slot=") + name;
  }
  save::Slot operator()(const std::string& name) const { return slot_at(location(name)); }

  std::string backend;
  std::string whole;
};

class Stores {
 public:
  /// Stores of different names are apart.
  std::vector<TestStore> named(const std::string& name) const;

  Scratch scratch;
  RedisServer redis;
  MariaDbServer mariadb;
};

void on_each_backend(const std::function<void(const TestStore&, const Stores&)>& test);
