#include "store/recognise.hpp"

#include <algorithm>
#include <array>

#include "core/strings.hpp"
#include "core/utf16.hpp"
#include "core/utf8.hpp"
#include "formats/cocoflow/cocoflow.hpp"
#include "formats/wyrd/frames.hpp"
#include "save/document.hpp"
#include "syntax/prefs/file.hpp"
#include "syntax/xml_reader.hpp"

namespace save {
namespace {

bool looks_like_save(std::string_view file_name, std::string_view head) {
  // Logs often start with a bracket, and a game's own .bak and .tmp are not slots.
  constexpr std::array<std::string_view, 7> kNever{".log", ".bak", ".tmp", ".md",
                                                   ".ini", ".cfg", "~"};
  // These count whatever they hold, so that a damaged save is reported and not passed over.
  constexpr std::array<std::string_view, 7> kAlways{".json", ".sav", ".save", ".dat",
                                                    ".es3",  ".bin", ".xml"};
  const std::string name = lowercase(file_name);
  const auto ends_with = [&](std::string_view ending) { return name.ends_with(ending); };
  if (std::ranges::any_of(kNever, ends_with) || name.find(".tmp-") != std::string::npos ||
      head.starts_with("SQLite format 3")) {
    return false;
  }
  const std::string text = as_utf8(head);
  const std::string_view start = trimmed(without_bom(text));
  const bool zeroed = head.find_first_not_of('\0') == std::string_view::npos &&
                      (!head.empty() || name.find('.') == std::string::npos);
  const bool packed = head.starts_with("\x1F\x8B") && name.find('.') == std::string::npos;
  const bool list = start.starts_with('[') && (start.size() == 1 || !is_letter(start[1]));
  return std::ranges::any_of(kAlways, ends_with) || start.starts_with('{') || list || zeroed ||
         packed || wyrd::is_checkpoint(head) || prefs::flavour_of(head) ||
         (is_xml(text) && !name.ends_with(".html") && !name.ends_with(".svg"));
}

}  // namespace

bool is_game_save(const Bundle& bundle) {
  const Result<Document> document = Document::parse(bundle);
  return document && document->format() != "json" && document->format() != "es3" &&
         document->format() != "xml" && document->format() != "prefs";
}

FileTraits judge_file(std::string_view file_name, std::string_view head) {
  head = head.substr(0, kJudgedBytes);
  return {.is_save = looks_like_save(file_name, head),
          .has_log = wyrd::is_checkpoint(head),
          .has_screenshot = is_xml(head) && !prefs::flavour_of(head),
          .read_from_backup = starts_like_cocoflow(head)};
}

}  // namespace save
