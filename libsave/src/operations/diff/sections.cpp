#include "operations/diff/sections.hpp"

#include <utility>

#include "base/error.hpp"

namespace save {
namespace {

class SectionPairer {
 public:
  explicit SectionPairer(const std::string& entity_key) : entity_key_(entity_key) {}

  Result<SectionPairs> run(const Model& a, const Model& b) {
    const EntityRenaming renaming = a.match_entities(b, entity_key_);
    pairs_.findings = renaming.findings;
    SAVE_CHECK(add_side(a, &SectionPair::a, renaming));
    SAVE_CHECK(add_side(b, &SectionPair::b, {}));
    return std::move(pairs_);
  }

 private:
  Result<void> add_side(const Model& model, std::optional<std::size_t> SectionPair::* side,
                        const EntityRenaming& renaming) {
    for (std::size_t i = 0; i < model.sections.size(); ++i) {
      SectionIdentity identity = model.identity_of(i, renaming, entity_key_);
      if (!identity.entity.empty()) {
        std::string& label = pairs_.entity_labels[identity.entity];
        label = identity.entity_label.value_or(label);
        pairs_.component_types.insert(model.sections[i].owner);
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

Result<SectionPairs> pair_sections(const Model& a, const Model& b, const std::string& entity_key) {
  return SectionPairer(entity_key).run(a, b);
}

}  // namespace save
