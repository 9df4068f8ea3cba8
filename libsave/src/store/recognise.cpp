#include "store/recognise.hpp"

#include <algorithm>
#include <array>

#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/games/cocoflow/cocoflow.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "formats/syntax/prefs/file.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/wrappers/envelope.hpp"
#include "save/document.hpp"

namespace save {
namespace {

bool is_never_a_save(std::string_view file_name, std::string_view head) {
  // Logs often start with a bracket, and a game's own .bak and .tmp are not slots.
  constexpr std::array<std::string_view, 7> kNever{".log", ".bak", ".tmp", ".md",
                                                   ".ini", ".cfg", "~"};
  const std::string name = lowercase(file_name);
  return std::ranges::any_of(kNever, [&](std::string_view end) { return name.ends_with(end); }) ||
         name.find(".tmp-") != std::string::npos || head.starts_with("SQLite format 3") ||
         (name.ends_with(".trace.json") && trimmed(without_bom(head)).starts_with('['));
}

bool looks_like_save(std::string_view file_name, std::string_view head) {
  // These count whatever they hold, so that a damaged save is reported and not passed over.
  constexpr std::array<std::string_view, 7> kAlways{".json", ".sav", ".save", ".dat",
                                                    ".es3",  ".bin", ".xml"};
  if (is_never_a_save(file_name, head)) {
    return false;
  }
  const std::string name = lowercase(file_name);
  const auto ends_with = [&](std::string_view ending) { return name.ends_with(ending); };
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

// A save in gzip, base64 or the like under another name, such as slot1.json.gz or export.txt.
bool looks_like_packed_save(std::string_view file_name, std::string_view head) {
  if (is_never_a_save(file_name, head)) {
    return false;
  }
  const std::string_view inner_name = file_name.substr(0, file_name.rfind('.'));
  const Result<Envelope> envelope = Envelope::open(Bytes(nullptr, head), {});
  if (!envelope || envelope->layers.empty()) {
    return false;
  }
  return looks_like_save(inner_name, envelope->text.view().substr(0, kJudgedBytes));
}

bool is_packed_save(const Bundle& bundle, const std::string& password) {
  const Result<Document> document = Document::parse(bundle, {.password = password});
  return document && !document->wrappers().empty();
}

bool is_save_systems_format(std::string_view format) {
  constexpr std::array<std::string_view, 4> kOwn{"zoa", "cocoflow", "bksavegame", "wyrd"};
  return std::ranges::count(kOwn, format) > 0;
}

}  // namespace

bool is_save_file(std::string_view file_name, const Bundle& bundle, const std::string& password) {
  const Bytes bytes = bundle.data();
  return judge_file(file_name, bytes.view()).is_save ||
         (!is_never_a_save(file_name, bytes.view()) && is_packed_save(bundle, password));
}

bool is_surely_a_save(std::string_view file_name, const Bundle& bundle, std::string_view format) {
  const Bytes bytes = bundle.data();
  if (!file_name.empty() && !bytes.empty() &&
      !looks_like_save(file_name, bytes.view().substr(0, kJudgedBytes))) {
    return false;
  }
  if (is_save_systems_format(format)) {
    return true;
  }
  const Result<Document> document = Document::parse(bundle);
  return document && is_save_systems_format(document->format());
}

FileTraits judge_file(std::string_view file_name, std::string_view head) {
  head = head.substr(0, kJudgedBytes);
  const bool is_plain = looks_like_save(file_name, head);
  const bool is_packed = !is_plain && looks_like_packed_save(file_name, head);
  return {.is_save = is_plain || is_packed,
          .has_log = wyrd::is_checkpoint(head),
          .has_screenshot = is_xml(head) && !prefs::flavour_of(head),
          .read_from_backup = starts_like_cocoflow(head),
          .is_packed_copy = is_packed};
}

}  // namespace save
