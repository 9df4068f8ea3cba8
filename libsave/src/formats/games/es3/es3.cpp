#include "formats/games/es3/es3.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/decimal.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/edit_faults.hpp"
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

std::string fault_of_entry(Value entry) {
  const Value type = entry.member("__type");
  const Value value = entry.member("value");
  if (!type.is(Kind::String) || !value) {
    return fmt::format("Easy Save needs a __type and a value in the entry {}", entry.name());
  }
  const std::string_view name = type.body();
  const bool matches =
      is_one_of(name, "int long short byte System.Int32 System.Int64")
          ? value.is(Kind::Number) && is_integer_text(value.json())
      : is_one_of(name, "float double System.Single System.Double") ? value.is(Kind::Number)
      : is_one_of(name, "bool System.Boolean")                      ? value.is(Kind::Bool)
                                               : !is_one_of(name, "string System.String") ||
                                                     value.is(Kind::String) || value.is(Kind::Null);
  return matches ? ""
                 : fmt::format("the entry {} has the __type {}, which cannot hold {}", entry.name(),
                               name, shortened(value.json(), 40));
}

class EasySaveModel final : public PlainModel {
 public:
  using PlainModel::PlainModel;

  std::vector<Finding> check() const override {
    std::vector<Finding> found = find_misread_text(bytes.view());
    for (const Value entry : root->root()) {
      if (std::string fault = entry.is_member() ? fault_of_entry(entry) : ""; !fault.empty()) {
        found.push_back({std::string(kMisreadEntry),
                         Severity::Warning,
                         {},
                         format_path(Path{PathSegment::member(entry.name())}),
                         std::move(fault)});
      }
    }
    return found;
  }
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
