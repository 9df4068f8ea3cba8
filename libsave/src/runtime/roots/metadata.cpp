#include "runtime/roots/metadata.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "formats/model.hpp"
#include "formats/syntax/xml/xml_tree.hpp"
#include "tree/json/json_reader.hpp"

namespace save {
namespace {

using TimePoint = std::chrono::system_clock::time_point;

constexpr std::size_t kMetadataStartsWithin = 1024;

// In XML, the metadata's members are attributes.
std::string name_in(Value any, std::string_view name) {
  return (any.has_elements() ? "@" : "") + std::string(name);
}

std::string text_in(Value object, std::string_view name) {
  const Value member = object ? object.member(name_in(object, name)) : Value();
  return member && !member.is_container() && !member.is(Kind::Null) ? member.text() : "";
}

// Reads what utc_now() writes. Any other text gives the epoch.
TimePoint time_in(const std::string& text) {
  namespace time = std::chrono;
  if (text.size() < 20 || !matches_glob("*-*-*T*:*:*Z", text)) {
    return {};
  }
  const auto at = [&](std::size_t start, std::size_t size) {
    return parse_integer<unsigned>(std::string_view(text).substr(start, size)).value_or(0);
  };
  const time::year_month_day date(time::year(static_cast<int>(at(0, 4))), time::month(at(5, 2)),
                                  time::day(at(8, 2)));
  // The clock counts nanoseconds in 64 bits, so it cannot represent every year.
  if (!date.ok() || date.year() < time::year(1970) || date.year() > time::year(2200)) {
    return {};
  }
  return time::time_point_cast<TimePoint::duration>(
      time::sys_days(date) + time::hours(at(11, 2)) + time::minutes(at(14, 2)) +
      time::seconds(at(17, 2)) + time::nanoseconds(100) * at(20, 7));
}

SlotMetadata read_metadata(Value object) {
  return {parse_integer<std::uint64_t>(text_in(object, "serial")).value_or(0),
          time_in(text_in(object, "updatedUtc")),
          {text_in(object, "displayName"), text_in(object, "summary"),
           from_base64(text_in(object, "thumbnail")).value_or("")},
          text_in(object, "createdUtc")};
}

// The size of the flat object or the empty element that `text` starts with, or 0 if it is cut off.
std::size_t size_of_first(std::string_view text, bool is_xml) {
  bool in_quotes = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == (is_xml ? '>' : '}') && !in_quotes) {
      return at + 1;
    }
    in_quotes = in_quotes != (text[at] == '"');
    at += !is_xml && text[at] == '\\' ? 1U : 0U;
  }
  return 0;
}

}  // namespace

SlotMetadata metadata_of(const Document& root, const RootFormat& format) {
  const Model& model = root.model();
  const Value object = model.root->root().member(format.metadata_member);
  SlotMetadata metadata = read_metadata(object);
  if (metadata.playthrough.empty()) {
    metadata.playthrough = text_in(model.root->root(), "createdUtc");
  }
  for (const SectionPlace& place : object ? std::vector<SectionPlace>() : model.places) {
    metadata.saved_at =
        std::max(metadata.saved_at, time_in(text_in(place.record, "lastModifiedUtc")));
  }
  return metadata;
}

MetadataInHead metadata_in_head(std::string_view head, const RootFormat& format) {
  const bool is_xml = &format == &kBksavegameRoots;
  const std::string_view start = head.substr(0, kMetadataStartsWithin);
  const std::string name(format.metadata_member);
  const std::size_t at =
      start.find(is_xml ? '<' : '{', start.find(is_xml ? '<' + name : quote(name)));
  if (at == std::string_view::npos || !format.starts_like(start)) {
    return {};
  }
  head.remove_prefix(at);
  if (const std::size_t size = size_of_first(head, is_xml); size > 0) {
    const Bytes text(nullptr, head.substr(0, size));
    const Result<Tree> tree = is_xml ? read_xml_tree(text, nullptr) : read_json(text);
    return {tree ? std::optional(read_metadata(tree->root())) : std::nullopt};
  }
  head.remove_prefix(std::min(head.find_first_of("0123456789", head.find("size")), head.size()));
  const auto size =
      parse_integer<std::uint32_t>(head.substr(0, head.find_first_not_of("0123456789")));
  return {.wanted = size ? *size + 2 * kMetadataStartsWithin : 0};
}

Result<Document> with_metadata(const Document& root, const RootFormat& format,
                               std::optional<int> slot_index, std::uint64_t serial,
                               const SlotSummary& summary) {
  const Value top = root.model().root->root();
  const Value old = top.member(format.metadata_member);
  const std::string name = quote(summary.display_name);
  const std::string text = quote(summary.text);
  const std::string thumbnail = '"' + to_base64(summary.thumbnail) + '"';
  const bool is_long = !summary.text.empty() || !summary.thumbnail.empty();
  std::vector<std::pair<std::string, std::string>> members;
  const auto add = [&](std::string_view member, std::string json, bool is_needed) {
    if (is_needed || old.member(name_in(top, member))) {
      members.emplace_back(name_in(top, member), std::move(json));
    }
  };
  add("slotIndex", std::to_string(slot_index.value_or(-1)), slot_index.has_value());
  add("displayName", name, !summary.display_name.empty());
  if (text_in(old, "createdUtc").empty()) {
    const std::string created = text_in(top, "createdUtc");
    add("createdUtc", quote(created.empty() ? utc_now() : created), true);
  }
  add("updatedUtc", quote(utc_now()), true);
  add("serial", std::to_string(serial), true);
  add("size", std::to_string(name.size() + text.size() + thumbnail.size()), is_long);
  add("summary", text, !summary.text.empty());
  add("thumbnail", thumbnail, !summary.thumbnail.empty());

  std::vector<Edit> edits;
  if (old.is(Kind::Object)) {
    for (auto& [member, json] : members) {
      edits.push_back(assignment(old, member, std::move(json)));
    }
    return edited_root(root, edits);
  }
  const bool pretty = is_pretty(root);
  std::string object;
  for (const auto& [member, json] : members) {
    object += ',' + line_at(2, pretty) + quote(member) + (pretty ? ": " : ":") + json;
  }
  object = '{' + object.substr(1) + line_at(1, pretty) + '}';
  edits.push_back(assignment(top, std::string(format.metadata_member), std::move(object)));
  for (const Value member : top) {
    if (!edits[0].target && (member.is_container() || member.is_element())) {
      edits[0].target = member;
    }
  }
  return edited_root(root, edits);
}

}  // namespace save
