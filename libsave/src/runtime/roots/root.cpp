#include "runtime/roots/root.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "formats/model.hpp"
#include "formats/wrappers/aes.hpp"
#include "formats/wrappers/deflate.hpp"
#include "project/project_data.hpp"

namespace save {
namespace {

// This includes ZOA records that are too damaged to count as sections, as long as they have an id.
std::vector<std::pair<std::string, SectionPlace>> records_by_id(const Document& root) {
  const Model& model = root.model();
  std::vector<std::pair<std::string, SectionPlace>> records;
  if (root.format() != kZoaRoots.id) {
    for (std::size_t i = 0; i < model.sections.size(); ++i) {
      records.emplace_back(model.sections[i].id, model.places[i]);
    }
  } else if (const Value list = model.root->root().member("packageSections")) {
    for (const Value record : list) {
      if (record.is(Kind::Object) && record.member("packageId").is(Kind::String)) {
        records.emplace_back(record.member("packageId").text(), SectionPlace{list, record, {}});
      }
    }
  }
  return records;
}

}  // namespace

Result<const RootFormat*> root_format(std::string_view id) {
  for (const RootFormat* format : {&kZoaRoots, &kCocoflowRoots, &kBksavegameRoots}) {
    if (format->id == id) {
      return format;
    }
  }
  return fail(ErrorCode::Usage,
              "a save system has no format \"{}\"; it has zoa, cocoflow and bksavegame", id);
}

Result<void> check_format(const Document& root, std::string_view format) {
  return root.format() == format
             ? Result<void>()
             : fail(ErrorCode::Refused,
                    "{}: its format is {}, and this save system's `format` is {}", root.name(),
                    root.format(), format);
}

Result<std::optional<Version>> current_root_version(const Project& project, const Document& root) {
  SAVE_TRY(package, root_package(project.data(), root.model()));
  return package.ladder.version;
}

Result<Document> new_root(const RootFormat& format, const Project& project, bool pretty,
                          std::span<const CapturedSection> sections) {
  const auto at_version = [&](const Version& version) {
    return Document::parse(format.blank(version, pretty, sections),
                           {"a new root", std::string(format.id)});
  };
  SAVE_TRY(first, at_version(1));
  SAVE_TRY(version, current_root_version(project, first));
  return version ? at_version(*version) : first;
}

Result<Document> without_section(const Document& root, const std::string& id) {
  std::vector<Edit> edits;
  for (const auto& [each, place] : records_by_id(root)) {
    if (each == id) {
      edits.push_back({Edit::Type::Remove, place.record, place.list});
    }
  }
  return edits.empty() ? root.model().find_section(id).error() : edited_root(root, edits);
}

std::set<std::string> unusable_sections(const Document& root) {
  std::set<std::string> intact;
  for (const Section& section : root.sections()) {
    intact.insert(section.id);
  }
  std::set<std::string> unusable;
  for (const auto& record : records_by_id(root)) {
    if (intact.erase(record.first) == 0) {
      unusable.insert(record.first);
    }
  }
  return unusable;
}

std::string unused_section_id(const Document& root, const std::string& wanted) {
  std::string id = wanted;
  for (int number = 2; std::ranges::count(root.sections(), id, &Section::id) > 0; ++number) {
    id = fmt::format("{}-{}", wanted, number);
  }
  return id;
}

Result<Document> unwrapped_root(const Document& root) {
  return root.wrappers().empty()
             ? root
             : Document::parse(root.model().bytes, {root.name(), std::string(root.format())});
}

Result<Document> wrapped_root(const Document& plain, const Document& base,
                              const SaveBackendSettings& settings) {
  const Model& model = base.model();
  const bool was_compressed = std::ranges::count(model.wrappers, kGzip.id) > 0;
  if ((settings.password.empty() || std::ranges::count(model.wrappers, kAes.id) > 0) &&
      (!settings.compress || was_compressed)) {
    return model.wrappers.empty() ? plain : model.reread(plain.bytes());
  }
  // Easy Save 3 compresses before it encrypts, and puts no other wrapper inside the encryption.
  Bytes bytes = settings.compress || was_compressed ? gzipped(plain.bytes().view()) : plain.bytes();
  if (!settings.password.empty()) {
    SAVE_TRY(encrypted, new_encryption(settings.password).wrap(bytes.view()));
    bytes = std::move(encrypted);
  }
  ReadOptions options = model.options;
  options.password = settings.password;
  // Backends other than local-file may be unable to store binary data.
  return Document::parse(settings.active_backend == "local-file" ? bytes : to_base64(bytes.view()),
                         options);
}

std::string utc_now() {
  namespace time = std::chrono;
  const auto now = time::system_clock::now();
  const auto day = time::floor<time::days>(now);
  const time::year_month_day date(day);
  const time::hh_mm_ss clock(time::floor<time::nanoseconds>(now - day));
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:07}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     clock.subseconds().count() / 100);
}

std::string line_at(std::size_t depth, bool pretty) {
  return pretty ? '\n' + std::string(4 * depth, ' ') : "";
}

bool is_pretty(const Document& root) {
  return root.model().bytes.view().substr(0, 8).find('\n') != std::string_view::npos;
}

Edit assignment(Value object, const std::string& name, std::string json) {
  const Value member = object.member(name);
  return {member ? Edit::Type::Replace : Edit::Type::Insert, member, object, std::move(json), name};
}

Result<Document> edited_root(const Document& root, std::span<const Edit> edits) {
  if (edits.empty()) {
    return root;
  }
  SAVE_TRY(bytes, root.model().root->edited({edits.begin(), edits.end()}));
  return root.model().reread(std::move(bytes));
}

}  // namespace save
