#include "formats/games/es3/es3.hpp"

#include <algorithm>
#include <array>

#include "formats/syntax/json/syntax.hpp"

namespace save {
namespace {

constexpr std::array<std::string_view, 1> kEasySaveEndings{".es3"};

Confidence bid_on_easy_save(const SaveInput& input) {
  const Value root = input.root();
  const auto has_type = [](Value entry) { return static_cast<bool>(entry.member("__type")); };
  return root.is(Kind::Object) && !root.empty() && std::ranges::all_of(root.children(), has_type)
             ? Confidence::Likely
             : Confidence::No;
}

}  // namespace

constinit const SaveLayout kEasySaveLayout{
    .format = {.id = "es3", .endings = kEasySaveEndings, .is_primary = true},
    .syntax = &kJsonSyntax,
    .bid = bid_on_easy_save};

}  // namespace save
