// savetool is killed at seeded random moments, on every backend.
#include <chrono>
#include <random>
#include <utility>

#include "support/saves.hpp"
#include "support/stores.hpp"

namespace {

save::Bundle numbered(int number) {
  save::Bundle bundle = '[' + std::to_string(number) + ",\"" + std::string(300'000, 'x') + "\"]";
  bundle.parts[save::Bundle::kRetired] = std::to_string(number);
  return bundle;
}

}  // namespace

TEST_CASE("200 kills at random moments each leave the old slot or the new one") {
  std::mt19937 random(20);  // NOLINT(cert-msc32-c, cert-msc51-cpp): the same moments each time
  on_each_backend([&](const TestStore& store, const Stores& stores) {
    const std::string command =
        "savetool convert-backend in.json '" + store.location("a") + "' --overwrite";
    const auto run_with = [&](int number, const std::string& prefix) {
      for (const auto& [part, bytes] : numbered(number).parts) {
        stores.scratch.write("in.json" + part, std::string(bytes.view()));
      }
      return stores.scratch.shell(prefix + command).exit;
    };
    REQUIRE(run_with(-1, "") == 0);
    const auto start = std::chrono::steady_clock::now();
    REQUIRE(run_with(0, "") == 0);
    const std::chrono::duration<double> whole_run = std::chrono::steady_clock::now() - start;
    std::uniform_real_distribution<double> moment(0.001, 0.001 + whole_run.count());
    int before = -1;
    int now = 0;
    for (int next = 1, kills = 0; kills < (SANITIZED ? 8 : 40); ++next) {
      const int exit = run_with(next, "timeout -s KILL " + std::to_string(moment(random)) + ' ');
      kills += exit == 0 ? 0 : 1;
      // This waits for any transaction that the server has yet to finish.
      [[maybe_unused]] const auto conflict = store("a").replace(saved("no"), saved("never"));
      const save::Bundle found = must(store("a").read());
      REQUIRE((found == numbered(next) || (exit != 0 && found == numbered(now))));
      if (found == numbered(next)) {
        before = std::exchange(now, next);
      }
      must(store("a").restore());
      REQUIRE((must(store("a").read()) == numbered(before)));
      std::swap(before, now);
    }
  });
}
