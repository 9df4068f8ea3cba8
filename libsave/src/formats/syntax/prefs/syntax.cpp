#include "formats/syntax/prefs/syntax.hpp"

#include <utility>

#include "base/strings.hpp"
#include "formats/plain.hpp"
#include "formats/syntax/prefs/compare.hpp"
#include "formats/syntax/prefs/view.hpp"
#include "formats/syntax/xml/syntax.hpp"
#include "formats/syntax/xml/xml_reader.hpp"

namespace save::prefs {
namespace {

class PrefsModel final : public PlainModel {
 public:
  PrefsModel(ViewPtr view, FilePtr file) : PlainModel(std::move(view)), file_(std::move(file)) {}

  std::vector<std::string> differences_outside_paths(const Model& before) const override {
    const auto* other = dynamic_cast<const PrefsModel*>(&before);
    return other == nullptr ? std::vector<std::string>()
                            : differences_outside_values(*other->file_, *file_);
  }
  std::string unread_data() const override {
    return file_->sections.size() > sections_in_view(*file_).size()
               ? "registry keys other than PlayerPrefs"
               : "";
  }

 private:
  FilePtr file_;
};

Result<ModelPtr> read_prefs(const SaveInput& input) {
  SAVE_TRY(file, File::read(input.bytes));
  SAVE_TRY(root, view_of(file));
  ModelPtr model = std::make_unique<PrefsModel>(root, file);
  model->findings = file->findings;
  if (const std::size_t rest = file->sections.size() - sections_in_view(*file).size(); rest > 0) {
    model->findings.push_back(
        {.code = "other-registry-keys",
         .severity = Severity::Info,
         .message = counted(rest, "registry key") + " with no PlayerPrefs skipped"});
  }
  return model;
}

// Other programs' XML can start like a prefs file. If the keys and values do not account for all of
// it, it is left to the XML syntax, which hides nothing.
Confidence bid_on_prefs(std::string_view bytes) {
  if (!flavour_of(bytes)) {
    return Confidence::No;
  }
  if (!is_xml(bytes)) {
    return Confidence::Certain;
  }
  const Result<FilePtr> file = File::read(Bytes(nullptr, bytes));
  return file && !(*file)->unread.empty() && read_xml(bytes) ? Confidence::No : Confidence::Certain;
}

FileTraits prefs_traits(std::string_view /*file_name*/, std::string_view head) {
  return {.is_save = flavour_of(head).has_value()};
}

std::optional<Bytes> repair_prefs(const Bytes& bytes, bool salvage, RepairNotes& notes) {
  return is_xml(bytes.view()) ? kXmlSyntax.repair(bytes, salvage, notes) : bytes;
}

std::vector<Finding> check_prefs_strictly(std::string_view text) {
  return is_xml(text) ? kXmlSyntax.check_strictly(text) : std::vector<Finding>();
}

}  // namespace

constinit const Syntax kSyntax{
    .format = {.id = "prefs", .traits = prefs_traits, .is_primary = true, .read = read_prefs},
    .bid = bid_on_prefs,
    .repair = repair_prefs,
    .check_strictly = check_prefs_strictly};

}  // namespace save::prefs
