#include "formats/games/es3/es3.hpp"

#include <algorithm>
#include <array>

#include "formats/games/es3/spelling.hpp"
#include "formats/plain.hpp"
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

class EasySaveModel final : public PlainModel {
 public:
  using PlainModel::PlainModel;

  std::vector<Finding> check() const override { return find_misread_text(bytes.view()); }
};

Result<ModelPtr> read_easy_save(const SaveInput& input) {
  SAVE_TRY(plain, input.view());
  SAVE_TRY(view, read_any_json(input.bytes, plain->tree().conventions, {}, &kEasySaveSpelling));
  return ModelPtr(std::make_unique<EasySaveModel>(view));
}

}  // namespace

constinit const SaveLayout kEasySaveLayout{.format = {.id = "es3",
                                                      .endings = kEasySaveEndings,
                                                      .is_primary = true,
                                                      .read = read_easy_save},
                                           .syntax = &kJsonSyntax,
                                           .bid = bid_on_easy_save};

}  // namespace save
