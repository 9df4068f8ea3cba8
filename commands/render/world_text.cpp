#include "render/world_text.hpp"

#include <fmt/core.h>

#include <map>
#include <tuple>
#include <unordered_set>

namespace savetool {

std::vector<TypeCount> count_types(const save::Document& document) {
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, TypeCount> by_type;
  for (const save::Section& section : document.sections()) {
    const std::string_view hash = section.version ? std::string_view(section.version->text()) : "";
    TypeCount& type =
        by_type.try_emplace({section.owner, section.note, hash}, TypeCount{&section}).first->second;
    ++type.count;
    type.bytes += document.payload_size(section);
  }
  std::vector<TypeCount> types;
  types.reserve(by_type.size());
  for (const auto& entry : by_type) {
    types.push_back(entry.second);
  }
  return types;
}

std::size_t count_entities(const save::Document& document) {
  std::unordered_set<std::string_view> entities;
  for (const save::Section& section : document.sections()) {
    const std::string_view id = section.id;
    entities.insert(id.substr(0, id.find('/')));
    if (section.note == "relation") {
      entities.insert(id.substr(id.rfind('/') + 1));
    }
  }
  return entities.size();
}

void print_segments(const Console& out, const save::World& world, bool removing) {
  std::vector<Line> rows;
  for (const save::LogSegment& segment : world.segments) {
    std::string remark =
        segment.torn_bytes > 0 ? plural(segment.torn_bytes, "byte") + " unreadable" : "";
    if (removing) {
      remark += (remark.empty() ? "" : "; ") +
                std::string(segment.merged ? "removed" : "kept, as it goes on past that tick");
    }
    rows.push_back(
        {{"log " + segment.part},
         {size_text(segment.bytes)},
         {fmt::format("{} of {} applied", segment.applied, plural(segment.records, "record"))},
         {remark, Style::Changed}});
  }
  out.print_table(std::move(rows));
}

}  // namespace savetool
