#include "keeper.hpp"

#include <charconv>

namespace lantern {
namespace {

// Any JSON library would do here. A Document needs no other, and keeps every digit.
save::Result<std::string> value_at(std::string_view payload, const std::string& path) {
  SAVE_TRY(document, save::Document::parse(std::string(payload), {"the keeper", "json"}));
  SAVE_TRY(found, document.get({path}));
  return found.front().json;
}

save::Result<std::uint64_t> number_at(std::string_view payload, const std::string& path) {
  SAVE_TRY(text, value_at(payload, path));
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) {
    return save::Error{save::ErrorCode::Damaged, path + " must be a count, but is " + text};
  }
  return number;
}

save::Result<std::string> gather_fuel(std::string_view old) {
  SAVE_TRY(seed, value_at(old, "weatherSeed"));
  SAVE_TRY(oil, value_at(old, "oil"));
  SAVE_TRY(nights, value_at(old, "nights"));
  return R"({"weatherSeed":)" + seed + R"(,"fuel":{"oil":)" + oil + R"(},"nights":)" + nights + "}";
}

save::Result<std::string> fit_lens(std::string_view old) {
  SAVE_TRY(seed, value_at(old, "weatherSeed"));
  SAVE_TRY(fuel, value_at(old, "fuel"));
  SAVE_TRY(nights, value_at(old, "nights"));
  return R"({"weatherSeed":)" + seed + R"(,"fuel":)" + fuel + R"(,"nightsKept":)" + nights +
         R"(,"lens":"brass"})";
}

}  // namespace

save::Result<std::string> Keeper::capture() {
  const std::string oil = R"("oil":)" + std::to_string(state.oil);
  return R"({"weatherSeed":)" + std::to_string(state.weather_seed) + ',' +
         (release_ < 2 ? oil : R"("fuel":{)" + oil + '}') +
         (release_ < 3 ? R"(,"nights":)" : R"(,"nightsKept":)") + std::to_string(state.nights) +
         (release_ < 3 ? "" : R"(,"lens":)" + state.lens) + '}';
}

save::Result<void> Keeper::restore(std::string_view payload) {
  SAVE_TRY(seed, number_at(payload, "weatherSeed"));
  SAVE_TRY(oil, number_at(payload, release_ < 2 ? "oil" : "fuel.oil"));
  SAVE_TRY(nights, number_at(payload, release_ < 3 ? "nights" : "nightsKept"));
  SAVE_TRY(lens, release_ < 3 ? State().lens : value_at(payload, "lens"));
  state = {seed, oil, nights, lens};
  return {};
}

save::Result<void> Keeper::reset() {
  state = {};
  return {};
}

save::Result<save::Project> keeper_steps(int release) {
  save::Project project;
  for (int from = 1; from < release; ++from) {
    SAVE_TRY(next,
             project.with({"lantern.keeper", from, from + 1, from == 1 ? gather_fuel : fit_lens}));
    project = next;
  }
  return project;
}

}  // namespace lantern
