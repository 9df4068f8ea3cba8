#include "formats/plain.hpp"

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/syntax/prefs/compare.hpp"
#include "formats/syntax/prefs/view.hpp"

namespace save {
namespace {

class PlainModel : public Model {
 public:
  Result<ViewPtr> payload(std::size_t /*index*/) const override {
    return fail(ErrorCode::NotFound, "a plain save has no sections");
  }
  Bytes payload_text(std::size_t /*index*/) const override { return {}; }
  Result<Bytes> rewrite(std::span<const SectionChange> /*changes*/) const override {
    return root->stored();
  }
};

class PrefsModel final : public PlainModel {
 public:
  explicit PrefsModel(prefs::FilePtr file) : file_(std::move(file)) {}

  std::vector<std::string> differences_outside_paths(const Model& before) const override {
    const auto* other = dynamic_cast<const PrefsModel*>(&before);
    return other == nullptr ? std::vector<std::string>()
                            : prefs::differences_outside_values(*other->file_, *file_);
  }

 private:
  prefs::FilePtr file_;
};

}  // namespace

Result<std::unique_ptr<Model>> read_plain(const ViewPtr& root) {
  std::unique_ptr<Model> model = std::make_unique<PlainModel>();
  model->root = root;
  return model;
}

Result<std::unique_ptr<Model>> read_prefs(const Bytes& bytes) {
  SAVE_TRY(file, prefs::File::read(bytes));
  SAVE_TRY(root, prefs::view_of(file));
  std::unique_ptr<Model> model = std::make_unique<PrefsModel>(file);
  model->root = root;
  model->findings = file->findings;
  if (const std::size_t rest = file->sections.size() - prefs::sections_in_view(*file).size();
      rest > 0) {
    model->findings.push_back(
        {.code = "other-registry-keys",
         .severity = Severity::Info,
         .message = counted(rest, "registry key") + " with no PlayerPrefs passed over"});
  }
  return model;
}

}  // namespace save
