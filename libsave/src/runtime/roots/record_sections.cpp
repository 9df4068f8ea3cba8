// CoCoFlow and bksavegame roots, in which a section's payload is its whole record.
#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/model.hpp"
#include "formats/syntax/xml/xml_view.hpp"
#include "runtime/roots/root.hpp"
#include "tree/edit/reshape.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

// CoCoFlow has two forms of containers, and the owners' ids show which the game uses.
std::string blank_cocoflow(const Version& version, bool pretty,
                           std::span<const CapturedSection> sections) {
  const bool is_gameplay_form = std::ranges::any_of(sections, [](const CapturedSection& each) {
    return each.id.starts_with("container/") && std::ranges::count(each.id, '/') == 1;
  });
  return fmt::format(
      R"({{{0}"schemaVersion":{1}{2},{0}"metadata":{1}{{{6}"createdUtc":{1}"{3}"{0}}},)"
      R"({0}"contextSection":{1}{{"records":{1}[]}},)"
      R"({0}"containerSection":{1}{{{4}"records":{1}[]}}{5}}})",
      line_at(1, pretty), pretty ? " " : "", version.text(), utc_now(),
      is_gameplay_form ? ""
      : pretty         ? R"("formatVersion": 1, )"
                       : R"("formatVersion":1,)",
      line_at(0, pretty), line_at(2, pretty));
}

bool starts_like_cocoflow(std::string_view head) {
  return head.find("\"schemaVersion\"") != std::string_view::npos &&
         head.find("\"metadata\"") != std::string_view::npos;
}

std::string blank_bksavegame(const Version& version, bool /*pretty*/,
                             std::span<const CapturedSection> /*sections*/) {
  return fmt::format(
      "\xEF\xBB\xBF<?xml version=\"1.0\" encoding=\"utf-8\"?>\n"
      "<bksavegame version=\"{}\">\n</bksavegame>",
      version.text());
}

bool starts_like_bksavegame(std::string_view head) {
  return head.find("<bksavegame") != std::string_view::npos;
}

// XML has no null, so an optional that is empty is left out.
std::string without_null_members(Value value) {
  if (!value.is_container()) {
    return std::string(value.json());
  }
  std::string text;
  for (const Value child : value) {
    if (!child.is_member() || !child.is(Kind::Null)) {
      text +=
          ',' + (child.is_member() ? quote(child.name()) + ':' : "") + without_null_members(child);
    }
  }
  text.erase(0, 1);
  return value.is(Kind::Array) ? '[' + text + ']' : '{' + text + '}';
}

// Returns the captured object, with the members that form the section's id set from the owner's id.
Result<Tree> record_of(const std::string& payload, const SectionForm& form, bool is_xml) {
  const Result<Tree> captured = read_json(Bytes(nullptr, payload));
  if (!captured || !captured->root().is(Kind::Object)) {
    return captured ? fail(ErrorCode::Refused, "what it captured is not an object")
                    : within("what it captured is not JSON", captured.error());
  }
  std::string members;
  for (const auto& [name, text] : form.id_members) {
    members += ',' + quote(name) + ':' + quote(text);
  }
  for (const Value member : captured->root()) {
    if (std::ranges::none_of(form.id_members, [&](const auto& id) {
          return lowercase(id.first) == lowercase(member.name());
        })) {
      members += ',' + quote(member.name()) + ':' + std::string(member.json());
    }
  }
  SAVE_TRY(record, read_json('{' + members.substr(1) + '}'));
  return is_xml ? read_json(without_null_members(record.root())) : std::move(record);
}

Result<Bytes> checked_element(std::string_view xml, const std::string& id) {
  const auto alone = Document::parse(fmt::format("<bksavegame>{}</bksavegame>", xml),
                                     {"what it captured", std::string(kBksavegameRoots.id)});
  SAVE_CHECK(alone);
  if (alone->sections().size() != 1 || alone->sections()[0].id != id ||
      alone->model().stored_payload(0) != trimmed(xml)) {
    return fail(ErrorCode::Refused, "what it captured is not the one element that {} names", id);
  }
  return alone->model().payload_text(0);
}

class RecordWriter {
 public:
  explicit RecordWriter(const Document& root)
      : root_(root), model_(root.model()), is_xml_(model_.root->root().has_elements()) {
    for (std::size_t i = 0; i < model_.sections.size(); ++i) {
      indexes_.emplace(model_.sections[i].id, i);
    }
  }

  // Returns whether the section changes.
  Result<bool> add(const CapturedSection& section) {
    SAVE_TRY(form, model_.form_of(section.id));
    const auto old = indexes_.find(section.id);
    const std::optional<std::size_t> index =
        old == indexes_.end() ? std::nullopt : std::optional(old->second);
    SAVE_TRY(record, stored_record(section, form, index));
    if (!index) {
      added_.emplace_back(std::move(form.list), record);
      return true;
    }
    const bool changes = record.view() != model_.stored_payload(*index);
    if (changes) {
      changes_.push_back({*index, record, {}, nullptr});
    }
    return changes;
  }

  Result<Document> finish() {
    std::ranges::sort(changes_, {}, &SectionChange::index);
    SAVE_TRY(bytes, model_.rewrite(changes_));
    SAVE_TRY(changed, changes_.empty() ? root_ : model_.reread(bytes));
    return added_.empty() ? changed
           : is_xml_      ? with_new_elements(changed)
                          : with_new_items(changed);
  }

 private:
  Result<Bytes> stored_record(const CapturedSection& section, const SectionForm& form,
                              std::optional<std::size_t> index) const {
    if (is_xml_ && trimmed(section.payload).starts_with('<')) {
      return checked_element(section.payload, section.id);
    }
    SAVE_TRY(goal, record_of(section.payload, form, is_xml_));
    if (!is_xml_ && !index) {
      return goal.text;
    }
    SAVE_TRY(old, index ? model_.payload(*index) : XmlView::read('<' + form.list[0].name + " />"));
    SAVE_TRY(next, reshape(old, goal.root()));
    return is_xml_ ? checked_element(next->stored().view(), section.id) : next->stored();
  }

  Result<Document> with_new_items(const Document& root) const {
    std::vector<Edit> edits;
    for (const auto& [path, record] : added_) {
      const Value list = root.model().root->root().member(path[0].name).member(path[1].name);
      if (!list.is(Kind::Array)) {
        return fail(ErrorCode::Refused, "{}: {} is not a list", root.name(), describe(path));
      }
      edits.push_back({Edit::Type::Insert, {}, list, std::string(record.view())});
    }
    return edited_root(root, edits);
  }

  Result<Document> with_new_elements(const Document& root) const {
    const std::string_view text = root.model().bytes.view();
    const XmlTags tags(root.model().root->root());
    const std::string_view line_end = text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
    const std::string_view content =
        tags.content.substr(0, tags.content.find_last_not_of(" \t\r\n") + 1);
    std::string next(text.begin(), tags.is_self_closing() ? tags.head.end() : content.end());
    next += tags.is_self_closing() ? ">" : "";
    for (const auto& each : added_) {
      next.append(line_end).append("\t").append(each.second.view());
    }
    next.append(line_end).append("</bksavegame>").append(tags.whole.end(), text.end());
    return root.model().reread(std::move(next));
  }

  const Document& root_;
  const Model& model_;
  bool is_xml_;
  std::map<std::string_view, std::size_t> indexes_;
  std::vector<SectionChange> changes_;
  std::vector<std::pair<Path, Bytes>> added_;  // Each new record, with the path of its list.
};

// A record that would make the format's own game fail to load is refused, like any edit.
Result<Document> with_records(const Document& root, std::span<const CapturedSection> sections,
                              RefusedSections& refused) {
  RecordWriter writer(root);
  std::set<std::string> changed;
  for (const CapturedSection& section : sections) {
    const Result<bool> changes = refused.contains(section.id) ? false : writer.add(section);
    if (!changes) {
      refused.emplace(section.id, changes.error());
    } else if (*changes) {
      changed.insert(section.id);
    }
  }
  SAVE_TRY(next, writer.finish());
  const std::size_t before = refused.size();
  for (const Finding& fault : next.model().check()) {
    if (fault.severity == Severity::Error && changed.contains(fault.section)) {
      refused.emplace(fault.section, Error{ErrorCode::Refused, fault.message});
    }
  }
  return refused.size() == before ? next : with_records(root, sections, refused);
}

}  // namespace

constinit const RootFormat kCocoflowRoots{"cocoflow",     ".json",      "metadata",
                                          blank_cocoflow, with_records, starts_like_cocoflow};
constinit const RootFormat kBksavegameRoots{"bksavegame",     ".xml",       "slotMetadata",
                                            blank_bksavegame, with_records, starts_like_bksavegame};

}  // namespace save
