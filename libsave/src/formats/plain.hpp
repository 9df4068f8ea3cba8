// The model of a save that has no sections, so that the root is the whole save.
#pragma once

#include <utility>

#include "formats/format.hpp"

namespace save {

class PlainModel : public Model {
 public:
  explicit PlainModel(ViewPtr view) { root = std::move(view); }

  Result<ViewPtr> payload(std::size_t index) const override;
  Bytes payload_text(std::size_t /*index*/) const override { return {}; }
  Result<Bytes> rewrite(std::span<const SectionChange> /*changes*/) const override {
    return root->stored();
  }
};

Result<ModelPtr> read_plain(const SaveInput& input);

}  // namespace save
