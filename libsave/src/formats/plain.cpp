#include "formats/plain.hpp"

#include "core/error.hpp"

namespace save {
namespace {

class PlainModel final : public Model {
 public:
  Result<PartPtr> payload(std::size_t /*index*/) const override {
    return fail(ErrorCode::NotFound, "a plain save has no sections");
  }
  Bytes payload_text(std::size_t /*index*/) const override { return {}; }
  Result<Bytes> rewrite(std::span<const SectionChange> /*changes*/) const override {
    return root->stored();
  }
};

}  // namespace

Result<std::unique_ptr<Model>> read_plain(const PartPtr& root) {
  std::unique_ptr<Model> model = std::make_unique<PlainModel>();
  model->root = root;
  return model;
}

}  // namespace save
