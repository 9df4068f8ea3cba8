#include "runtime/zoa_root.hpp"

#include <algorithm>
#include <chrono>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "formats/games/zoa/zoa.hpp"
#include "formats/model.hpp"
#include "formats/wrappers/aes.hpp"
#include "formats/wrappers/deflate.hpp"
#include "project/project_data.hpp"

namespace save {
namespace {

// The time in .NET's round-trip format, with seven decimal places.
std::string utc_now() {
  namespace time = std::chrono;
  const auto now = time::system_clock::now();
  const auto day = time::floor<time::days>(now);
  const time::year_month_day date(day);
  const time::hh_mm_ss clock(time::floor<time::nanoseconds>(now - day));
  return fmt::format(
      "\"{:04}-{:02}-{:02}T{:02}:{:02}:{:02}.{:07}Z\"", static_cast<int>(date.year()),
      static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), clock.hours().count(),
      clock.minutes().count(), clock.seconds().count(), clock.subseconds().count() / 100);
}

// Where a line of this depth starts, or nothing in a root that is all one line.
std::string line_at(std::size_t depth, bool pretty) {
  return pretty ? '\n' + std::string(4 * depth, ' ') : "";
}

std::string record_text(const CapturedSection& section, const std::string& now, bool pretty) {
  return fmt::format(R"({{{0}"packageId":{1}{3},{0}"schemaVersion":{1}{4},{0}"payload":{1}{5},)"
                     R"({0}"lastModifiedUtc":{1}{6}{2}}})",
                     line_at(3, pretty), pretty ? " " : "", line_at(2, pretty), quote(section.id),
                     section.version, quote(section.payload), now);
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

// This includes records that are too damaged to count as sections, as long as they have an id.
std::vector<std::pair<std::string, Value>> records_by_id(const Document& root) {
  std::vector<std::pair<std::string, Value>> records;
  if (const Value list = root.model().root->root().member("packageSections")) {
    for (const Value record : list) {
      if (record.is(Kind::Object) && record.member("packageId").is(Kind::String)) {
        records.emplace_back(record.member("packageId").text(), record);
      }
    }
  }
  return records;
}

}  // namespace

Result<Version> current_root_version(const Project& project, const Document& root) {
  SAVE_TRY(package, root_package(project.data(), root.model()));
  return *package.ladder.version;
}

Result<Document> new_root(const Project& project, bool pretty) {
  const auto at_version = [&](const Version& version) {
    const char* colon = pretty ? ": " : ":";
    std::string text = fmt::format(R"({{{0}"version"{1}{2},{0}"createdUtc"{1}{3})",
                                   line_at(1, pretty), colon, version.text(), utc_now());
    for (const char* list : {"inventories", "embeddedInventories", "lootContainers", "weaponMods",
                             "uiPanels", "packageSections"}) {
      text += fmt::format(",{}\"{}\"{}[]", line_at(1, pretty), list, colon);
    }
    return Document::parse(text + line_at(0, pretty) + '}',
                           {"a new root", std::string(kZoaLayout.format.id)});
  };
  SAVE_TRY(any, at_version(0));
  SAVE_TRY(version, current_root_version(project, any));
  return at_version(version);
}

Result<Document> with_sections(const Document& root, std::span<const CapturedSection> sections) {
  const Model& model = root.model();
  const Value top = model.root->root();
  const Value list = top.member("packageSections");
  const bool pretty = model.bytes.view().substr(0, 8).find('\n') != std::string_view::npos;
  const std::string now = utc_now();
  std::vector<Edit> edits;
  std::string first_records;
  for (const CapturedSection& section : sections) {
    const auto old = std::ranges::find(model.sections, section.id, &Section::id);
    if (!list.is(Kind::Array) || list.empty()) {
      first_records += ',' + line_at(2, pretty) + record_text(section, now, pretty);
    } else if (old == model.sections.end()) {
      edits.push_back({Edit::Type::Insert, {}, list, record_text(section, now, pretty)});
    } else if (old->version != Version(section.version) ||
               root.payload(*old).view() != section.payload) {
      const Value record =
          model.places[static_cast<std::size_t>(old - model.sections.begin())].record;
      edits.push_back(assignment(record, "schemaVersion", std::to_string(section.version)));
      edits.push_back(assignment(record, "payload", quote(section.payload)));
      edits.push_back(assignment(record, "lastModifiedUtc", now));
    }
  }
  if (!first_records.empty()) {
    edits.push_back(assignment(top, "packageSections",
                               '[' + first_records.substr(1) + line_at(1, pretty) + ']'));
  }
  return edited_root(root, edits);
}

Result<Document> without_section(const Document& root, const std::string& id) {
  const Value list = root.model().root->root().member("packageSections");
  std::vector<Edit> edits;
  for (const auto& [each, record] : records_by_id(root)) {
    if (each == id) {
      edits.push_back({Edit::Type::Remove, record, list});
    }
  }
  return edits.empty() ? root.model().find_section(id).error() : edited_root(root, edits);
}

std::set<std::string> unusable_sections(const Document& root) {
  std::set<std::string> sound;
  for (const Section& section : root.sections()) {
    sound.insert(section.id);
  }
  std::set<std::string> unusable;
  for (const auto& record : records_by_id(root)) {
    if (sound.erase(record.first) == 0) {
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

Result<Document> encrypted_root(const Document& root, const std::string& password, bool as_text) {
  const Model& model = root.model();
  if (password.empty() || std::ranges::count(model.wrappers, kAes.id) > 0) {
    return root;
  }
  ReadOptions options = model.options;
  options.password = password;
  // Easy Save 3 compresses before it encrypts, and puts no other wrapper inside the encryption.
  const bool compressed = model.wrappers.size() == 1 && model.wrappers[0] == kGzip.id;
  SAVE_TRY(bytes, new_encryption(password).wrap((compressed ? model.wrapped : model.bytes).view()));
  return Document::parse(as_text ? to_base64(bytes) : std::move(bytes), options);
}

}  // namespace save
