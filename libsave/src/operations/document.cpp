#include "save/document.hpp"

#include "base/hash.hpp"
#include "formats/formats.hpp"
#include "project/project_data.hpp"

namespace save {

Result<Document> Document::parse(const Bundle& bundle, const ReadOptions& options) {
  const auto find_layout = [project = options.project](
                               std::string_view type,
                               std::optional<std::uint32_t> hash) -> const Layout* {
    const Package* package = project.data().package_of(std::string(type));
    if (package == nullptr) {
      return nullptr;
    }
    auto found = package->layouts.find(hash);
    found = found == package->layouts.end() ? package->layouts.find(std::nullopt) : found;
    return found == package->layouts.end() ? nullptr : &found->second;
  };
  SAVE_TRY(model, read_model(bundle, options, find_layout));
  return Document(std::move(model));
}

const std::string& Document::name() const {
  return model_->name();
}

std::string_view Document::format() const {
  return model_->format;
}

const Bytes& Document::bytes() const {
  return model_->wrapped;
}

const std::vector<std::string>& Document::wrappers() const {
  return model_->wrappers;
}

const Bundle& Document::bundle() const {
  return model_->bundle;
}

const std::optional<World>& Document::world() const {
  return model_->world;
}

const std::optional<Version>& Document::version() const {
  return model_->version;
}

std::span<const Section> Document::sections() const {
  return model_->sections;
}

std::span<const Finding> Document::findings() const {
  return model_->findings;
}

Bytes Document::payload(const Section& section) const {
  return model_->payload_text(static_cast<std::size_t>(&section - model_->sections.data()));
}

std::size_t Document::payload_size(const Section& section) const {
  return model_->payload_size(static_cast<std::size_t>(&section - model_->sections.data()));
}

SaveSnapshot SaveSnapshot::of(const Document& document) {
  SaveSnapshot snapshot{
      digest(document.bytes().view()), std::chrono::system_clock::now(), {}, document};
  for (const Section& section : document.sections()) {
    if (section.version) {
      snapshot.schema_versions.set_version(section.owner, *section.version);
    }
  }
  return snapshot;
}

}  // namespace save
