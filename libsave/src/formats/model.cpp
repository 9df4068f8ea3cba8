#include "formats/model.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "formats/edit_faults.hpp"
#include "formats/formats.hpp"

namespace save {

Result<std::size_t> Model::find_section(std::string_view id) const {
  const Result<std::size_t> index = section_index(id);
  return index ? index : within(name(), index.error());
}

Result<std::size_t> Model::section_index(std::string_view id) const {
  const auto count = std::ranges::count(sections, id, &Section::id);
  if (count == 1) {
    return static_cast<std::size_t>(std::ranges::find(sections, id, &Section::id) -
                                    sections.begin());
  }
  if (count > 1) {
    return fail(ErrorCode::Ambiguous, "{} sections have the id {}", count, id);
  }
  std::vector<std::string> ids;
  ids.reserve(sections.size());
  for (const Section& section : sections) {
    ids.push_back(section.id);
  }
  return fail(ErrorCode::NotFound, "no section {}{}; it has {}", id, suggestion(id, ids),
              ids.empty() ? "no sections" : listed(ids));
}

Result<Document> Model::file(std::size_t /*index*/) const {
  return fail(ErrorCode::Usage, "a save in the format {} is a single file", format);
}

Result<Bytes> Model::copy_files(const std::map<std::size_t, Bytes>& /*contents*/,
                                const Renamer& /*rename*/) const {
  return fail(ErrorCode::Usage, "a save in the format {} is a single file", format);
}

Result<SectionForm> Model::form_of(const std::string& /*id*/) const {
  return fail(ErrorCode::Refused, "a save in the format {} has no sections in its root", format);
}

std::optional<std::string> Model::new_fault(const Model& before) const {
  const auto faults = [](const Model& model) {
    std::vector<Finding> all = model.check();
    all.insert(all.end(), model.findings.begin(), model.findings.end());
    std::erase_if(all, [](const Finding& finding) {
      return finding.severity != Severity::Error && finding.code != kMisreadText &&
             finding.code != kMisreadEntry;
    });
    return all;
  };
  const std::vector<Finding> now = faults(*this);
  if (now.empty() || now.size() <= faults(before).size()) {
    return new_load_fault(before, *this);
  }
  return (now.back().section.empty() ? "" : "section " + now.back().section + ": ") +
         now.back().message;
}

Result<Document> Model::reread(Bytes next, const ViewPtr& parsed) const {
  ReadOptions same = options;
  same.format = format;
  SAVE_TRY(stored, !wrap ? next : next == bytes ? wrapped : wrap(std::move(next)));
  SAVE_TRY(model, read_model(bundle_with(std::move(stored)), same, parsed));
  if (std::optional<Bytes> renewed = with_counts_renewed(*this, *model)) {
    return reread(std::move(*renewed));
  }
  if (std::optional<Finding> stale = stale_checksum(*this, *model)) {
    model->findings.push_back(std::move(*stale));
  }
  return Document(std::move(model));
}

std::vector<std::pair<std::string_view, Version>> Model::owner_versions() const {
  std::vector<std::pair<std::string_view, Version>> versions;
  for (const Section& section : sections) {
    if (section.version) {
      versions.emplace_back(section.owner, *section.version);
    }
  }
  return versions;
}

const std::optional<World>& Model::log_summary() const {
  static const std::optional<World> kNone;
  return kNone;
}

Bundle Model::bundle_with(Bytes stored) const {
  Bundle next = bundle;
  next.parts[Bundle::kMain] = std::move(stored);
  next.interrupted = false;
  return next;
}

Error Model::locate(std::optional<std::size_t> section, Error error) const {
  if (section) {
    error.section = sections[*section].id;
    error = within("section " + error.section, error);
  }
  return within(name(), std::move(error));
}

}  // namespace save
