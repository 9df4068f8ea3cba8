#include "render/world_text.hpp"

#include <fmt/core.h>

namespace savetool {

void print_segments(const Console& out, const save::World& world, bool removing) {
  std::vector<Line> rows;
  for (const save::LogSegment& segment : world.segments) {
    std::string remark =
        segment.torn_bytes > 0 ? plural(segment.torn_bytes, "byte") + " unreadable" : "";
    if (removing) {
      remark +=
          (remark.empty() ? "" : "; ") +
          std::string(segment.merged ? "removed" : "kept, because it has records after that tick");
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
