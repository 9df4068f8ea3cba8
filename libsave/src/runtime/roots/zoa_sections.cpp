// ZOA roots, whose sections each have a version, and a payload in a string.
#include <algorithm>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "formats/games/zoa/zoa.hpp"
#include "formats/model.hpp"
#include "runtime/roots/root.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

std::string blank_zoa(const Version& version, bool pretty,
                      std::span<const CapturedSection> /*sections*/) {
  const char* colon = pretty ? ": " : ":";
  std::string text = fmt::format(R"({{{0}"version"{1}{2},{0}"createdUtc"{1}"{3}")",
                                 line_at(1, pretty), colon, version.text(), utc_now());
  for (const char* list : {"inventories", "embeddedInventories", "lootContainers", "weaponMods",
                           "uiPanels", "packageSections"}) {
    text += fmt::format(",{}\"{}\"{}[]", line_at(1, pretty), list, colon);
  }
  return text + line_at(0, pretty) + '}';
}

std::string record_text(const CapturedSection& section, const std::string& now, bool pretty) {
  return fmt::format(R"({{{0}"packageId":{1}{3},{0}"schemaVersion":{1}{4},{0}"payload":{1}{5},)"
                     R"({0}"lastModifiedUtc":{1}{6}{2}}})",
                     line_at(3, pretty), pretty ? " " : "", line_at(2, pretty), quote(section.id),
                     section.version, quote(section.payload), now);
}

Result<Document> with_zoa_sections(const Document& root, std::span<const CapturedSection> sections,
                                   RefusedSections& refused) {
  const Model& model = root.model();
  const Value top = model.root->root();
  const Value list = top.member("packageSections");
  const bool pretty = is_pretty(root);
  const std::string now = quote(utc_now());
  std::vector<Edit> edits;
  std::string first_records;
  for (const CapturedSection& section : sections) {
    // The pre-migration copy of a section, "ID@vN", comes after that section in the list. It is
    // skipped if that section was refused.
    if (refused.contains(section.id.substr(0, section.id.rfind("@v")))) {
      continue;
    }
    if (const Result<Tree> parsed = read_json(Bytes(nullptr, section.payload)); !parsed) {
      refused.emplace(section.id, within("what it captured is not JSON", parsed.error()));
      continue;
    }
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

}  // namespace

constinit const RootFormat kZoaRoots{"zoa",     ".json",           "slotMetadata",
                                     blank_zoa, with_zoa_sections, starts_like_zoa};

}  // namespace save
