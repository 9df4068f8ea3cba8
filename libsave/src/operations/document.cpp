#include "save/document.hpp"

#include <algorithm>
#include <functional>

#include "base/hash.hpp"
#include "formats/formats.hpp"

namespace save {
namespace {

std::optional<std::size_t> index_among(std::span<const Section> sections, const Section& section) {
  const bool is_element = std::less_equal<>()(sections.data(), &section) &&
                          std::less<>()(&section, sections.data() + sections.size());
  if (is_element) {
    return static_cast<std::size_t>(&section - sections.data());
  }
  const auto found = std::ranges::find(sections, section.id, &Section::id);
  return found == sections.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - sections.begin());
}

}  // namespace

Result<Document> Document::parse(const Bundle& bundle, const ReadOptions& options) {
  SAVE_TRY(model, read_model(bundle, options));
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
  return model_->log_summary();
}

const std::optional<Version>& Document::version() const {
  return model_->version;
}

std::span<const Section> Document::sections() const {
  return model_->sections;
}

bool Document::has_files() const {
  return model_->sections_are_files;
}

std::span<const Finding> Document::findings() const {
  return model_->findings;
}

Bytes Document::payload(const Section& section) const {
  const auto index = index_among(model_->sections, section);
  return index ? model_->payload_text(*index) : Bytes();
}

std::size_t Document::payload_size(const Section& section) const {
  const auto index = index_among(model_->sections, section);
  return index ? model_->payload_size(*index) : 0;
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
