#include "save/retired.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace save {
namespace {

bool is_valid_retired_id(std::string_view id) {
  return is_utf8(id) && std::ranges::none_of(id, [](char c) {
           return static_cast<unsigned char>(c) < 0x20 || c == 0x7F;
         });
}

std::string_view text_of(const Bundle& bundle) {
  const Bytes* list = bundle.find(Bundle::kRetired);
  return list == nullptr ? std::string_view() : list->view();
}

// Each line includes its line end.
std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  for (text = without_bom(text); !text.empty(); text.remove_prefix(lines.back().size())) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    lines.push_back(text.substr(0, end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
  }
  return lines;
}

}  // namespace

RetiredList read_retired(const Bundle& bundle) {
  RetiredList list;
  std::size_t number = 0;
  for (const std::string_view line : lines_of(text_of(bundle))) {
    ++number;
    if (const std::string_view id = trimmed(line); !is_valid_retired_id(id)) {
      list.findings.push_back(
          {"damaged-retired-list",
           Severity::Warning,
           {},
           {},
           fmt::format("line {} of the retired list is damaged, and was skipped", number)});
    } else if (!id.empty()) {
      list.ids.emplace_back(id);
    }
  }
  return list;
}

Result<Bundle> retire(Bundle bundle, std::span<const std::string> ids) {
  const std::vector<std::string> old = read_retired(bundle).ids;
  std::set<std::string_view> known(old.begin(), old.end());
  std::string text(text_of(bundle));
  const char* line_end = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  for (const std::string& id : ids) {
    if (id.empty() || id != trimmed(without_bom(id)) || !is_valid_retired_id(id)) {
      return fail(
          ErrorCode::Usage,
          "\"{}\" cannot be retired: an id is one line of text, with no space at either end", id);
    }
    if (known.insert(id).second) {
      text.append(without_bom(text).empty() || text.ends_with('\n') ? "" : line_end)
          .append(id)
          .append(line_end);
    }
  }
  if (!text.empty()) {
    bundle.parts[Bundle::kRetired] = std::move(text);
  }
  return bundle;
}

Bundle unretire(Bundle bundle, std::span<const std::string> ids) {
  const std::string_view old = text_of(bundle);
  const std::set<std::string_view> gone(ids.begin(), ids.end());
  std::string text(old.starts_with(kBom) ? kBom : "");
  for (const std::string_view line : lines_of(old)) {
    text += gone.contains(trimmed(line)) ? "" : line;
  }
  if (text == old) {
    return bundle;
  }
  if (without_bom(text).empty()) {
    bundle.parts.erase(Bundle::kRetired);
  } else {
    bundle.parts[Bundle::kRetired] = std::move(text);
  }
  return bundle;
}

}  // namespace save
