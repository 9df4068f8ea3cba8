#include "support/stores.hpp"

#include "support/saves.hpp"

save::Bundle saved(const std::string& bytes) {
  return bytes;
}

save::Slot slot_at(const std::string& location) {
  return must(must(save::Store::open(location)).slot());
}

std::string bytes_of(const save::Slot& slot) {
  const auto read = slot.read();
  return read ? std::string(read->data().view()) : error_of(read);
}

std::vector<TestStore> Stores::named(const std::string& name) const {
  return {{"local-file", "file:" + scratch.path(name + '/')},
          {"player-prefs", "prefs:" + scratch.path(name + ".prefs") + "?prefix=save."},
          {"sqlite", "sqlite:" + scratch.path(name + ".db")},
          {"mysql", mariadb.url() + "?table=" + name},
          {"redis", redis.url() + "?prefix=" + name + ':'}};
}

void on_each_backend(const std::function<void(const TestStore&, const Stores&)>& test) {
  const Stores stores;
  for (const TestStore& store : stores.named("saves")) {
    CAPTURE(store.backend);
    test(store, stores);
  }
}
