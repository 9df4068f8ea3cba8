#include "operations/diff/sections.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"

namespace save {
namespace {

class SectionPairer {
 public:
  explicit SectionPairer(const std::string& entity_key) : entity_key_(entity_key) {}

  Result<SectionPairs> run(const Model& a, const Model& b, bool may_skip_equals) {
    EntityRenaming renaming = a.match_entities(b, entity_key_);
    pairs_.findings = renaming.findings;
    const auto repeats_an_id = [](const Model& model) {
      return std::ranges::count(model.findings, kDuplicateSection, &Finding::code) > 0;
    };
    if (!may_skip_equals || repeats_an_id(a) || repeats_an_id(b)) {
      renaming.is_idle_earlier = renaming.is_idle_later = {};
    }
    pairs_.skipped = static_cast<std::size_t>(std::ranges::count(renaming.is_idle_later, true));
    SAVE_CHECK(add_side(a, &SectionPair::a, renaming, renaming.is_idle_earlier));
    SAVE_CHECK(add_side(b, &SectionPair::b, {}, renaming.is_idle_later));
    return std::move(pairs_);
  }

 private:
  Result<void> add_side(const Model& model, std::optional<std::size_t> SectionPair::* side,
                        const EntityRenaming& renaming, const std::vector<bool>& is_idle) {
    for (std::size_t i = 0; i < model.sections.size(); ++i) {
      if (!is_idle.empty() && is_idle[i]) {
        continue;
      }
      SectionIdentity identity = model.identity_of(i, renaming, entity_key_);
      if (!identity.entity.empty()) {
        std::string& label = pairs_.entity_labels[identity.entity];
        label = identity.entity_label.value_or(label);
        pairs_.component_types.insert(model.sections.copy_of(i).owner);
      }
      SectionPair& pair = pairs_.by_id[identity.id];
      pair.entity = std::move(identity.entity);
      if (std::exchange(pair.*side, i)) {
        return fail(ErrorCode::Ambiguous, "{}: two sections have the id {}", model.name(),
                    model.sections[i].id);
      }
    }
    return {};
  }

  const std::string& entity_key_;
  SectionPairs pairs_;
};

}  // namespace

Result<SectionPairs> pair_sections(const Model& a, const Model& b, const std::string& entity_key,
                                   bool may_skip_equals) {
  return SectionPairer(entity_key).run(a, b, may_skip_equals);
}

}  // namespace save
