#include "formats/plain.hpp"

#include "base/error.hpp"

namespace save {

Result<ViewPtr> PlainModel::payload(std::size_t /*index*/) const {
  return fail(ErrorCode::NotFound, "a plain save has no sections");
}

Result<ModelPtr> read_plain(const SaveInput& input) {
  SAVE_TRY(view, input.view());
  return ModelPtr(std::make_unique<PlainModel>(view));
}

}  // namespace save
