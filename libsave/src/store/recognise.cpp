#include "store/recognise.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>

#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/table.hpp"
#include "formats/unread.hpp"
#include "formats/wrappers/envelope.hpp"
#include "save/document.hpp"

namespace save {
namespace {

constexpr std::array<std::string_view, 2> kSettingsEndings{".ini", ".cfg"};

bool has_ending(std::string_view name, std::span<const std::string_view> endings) {
  return std::ranges::any_of(endings, [&](std::string_view end) { return name.ends_with(end); });
}

// Here and below, `name` is in lower case.
bool is_never_a_save(std::string_view name, std::string_view head) {
  // Logs often start with a bracket, and a game's own .bak and .tmp are not slots.
  constexpr std::array<std::string_view, 5> kNever{".log", ".bak", ".tmp", ".md", "~"};
  const UnreadFormat* unread = unread_format(head);
  return has_ending(name, kNever) || has_ending(name, kSettingsEndings) ||
         name.find(".tmp-") != std::string::npos ||
         (unread != nullptr && !unread->scheme.empty()) ||
         (name.ends_with(".shape.json") && head.find("\"$schema\"") != std::string::npos) ||
         (name.ends_with(".trace.json") && trimmed(without_bom(head)).starts_with('['));
}

// Whether the file counts as a save whatever its format, so that a damaged one is reported.
bool is_save_of_any_format(std::string_view name, std::string_view head) {
  constexpr std::array<std::string_view, 4> kAlways{".sav", ".save", ".dat", ".bin"};
  const bool has_no_ending = name.find('.') == std::string::npos;
  const auto is_packed = [&](const Wrapper* wrapper) {
    return wrapper->is_primary && wrapper->has_magic_of(head);
  };
  return has_ending(name, kAlways) || (zero_tail(head) == 0 && (!head.empty() || has_no_ending)) ||
         (has_no_ending && std::ranges::any_of(all_wrappers(), is_packed));
}

// Tests the file against every format, without opening any wrapper. A save that matches no primary
// format is marked as a packed copy, so that folders and replay prefer another file with the same
// slot name.
FileTraits judge_unpacked(std::string_view name, std::string_view head) {
  FileTraits all{.is_save = is_save_of_any_format(name, head)};
  bool is_primary = all.is_save;
  for (const KnownFormat& known : all_formats()) {
    const Format& format = *known.format;
    const FileTraits own = format.traits == nullptr ? FileTraits() : format.traits(name, head);
    if (own.is_save || has_ending(name, format.endings)) {
      all.is_save = true;
      is_primary = is_primary || format.is_primary;
    }
    all.has_log = all.has_log || own.has_log;
    all.has_screenshot = all.has_screenshot || own.has_screenshot;
    all.read_from_backup = all.read_from_backup || own.read_from_backup;
  }
  for (const Wrapper* wrapper : all_wrappers()) {
    all.is_save = all.is_save || (!wrapper->ending.empty() && name.ends_with(wrapper->ending));
  }
  all.is_save = all.is_save && !is_never_a_save(name, head);
  all.is_packed_copy = all.is_save && !is_primary;
  return all;
}

// Finds a wrapped save under another name, such as slot1.json.gz or export.txt.
bool looks_like_packed_save(std::string_view name, std::string_view head) {
  if (is_never_a_save(name, head)) {
    return false;
  }
  const Result<Envelope> envelope = Envelope::open(Bytes(nullptr, head), {});
  if (!envelope || envelope->layers.empty()) {
    return false;
  }
  const std::string_view inner_name = name.substr(0, name.rfind('.'));
  const std::string_view inner_head = envelope->content.view().substr(0, kJudgedBytes);
  // A wrapper that unpacks whole blocks may return nothing for the first bytes. Then only the name
  // can decide.
  return (!inner_head.empty() || inner_name.find('.') != std::string_view::npos) &&
         judge_unpacked(inner_name, inner_head).is_save;
}

// The first bytes do not show a save that is encrypted, or in a format with no magic number.
bool is_save_by_whole_content(const Bundle& bundle, const ReadOptions& keys) {
  const Result<Document> document = Document::parse(bundle, keys);
  return document &&
         (!document->wrappers().empty() || !find_format(document->format())->format->is_primary);
}

bool has_only_primary_wrappers(const Bytes& bytes, ReadOptions keys) {
  keys.max_size = std::numeric_limits<std::uint32_t>::max();
  const Result<Envelope> envelope = Envelope::open(bytes, keys);
  return envelope && envelope->declared == 0 &&
         std::ranges::all_of(envelope->layers,
                             [](const Layer& layer) { return layer.wrapper->is_primary; });
}

}  // namespace

bool is_save_file(std::string_view file_name, const Bundle& bundle, const ReadOptions& keys) {
  const Bytes bytes = bundle.data();
  return judge_file(file_name, bytes.view()).is_save ||
         (!is_never_a_save(lowercase(file_name), bytes.view()) &&
          is_save_by_whole_content(bundle, keys));
}

bool is_named_settings_file(std::string_view file_name, std::span<const std::string> globs) {
  const std::string_view ending =
      file_name.substr(std::min(file_name.rfind('.'), file_name.size()));
  return has_ending(lowercase(ending), kSettingsEndings) &&
         std::ranges::any_of(globs, [&](const std::string& glob) {
           return glob.ends_with(ending) && matches_glob(glob, file_name);
         });
}

bool is_surely_a_save(std::string_view file_name, const Bundle& bundle, const ReadOptions& keys,
                      std::string_view format) {
  const Bytes bytes = bundle.data();
  if (!file_name.empty() && !bytes.empty()) {
    const FileTraits traits =
        judge_unpacked(lowercase(file_name), bytes.view().substr(0, kJudgedBytes));
    if (!traits.is_save || traits.is_packed_copy) {
      return false;
    }
  }
  const auto is_sure = [](std::string_view id) {
    const KnownFormat* known = find_format(id);
    return known != nullptr && known->format->is_surely_a_save;
  };
  if (!is_sure(format)) {
    const Result<Document> document = Document::parse(bundle);
    if (!document || !is_sure(document->format())) {
      return false;
    }
  }
  return has_only_primary_wrappers(bytes, keys);
}

FileTraits judge_file(std::string_view file_name, std::string_view head) {
  const std::string name = lowercase(file_name);
  head = head.substr(0, kJudgedBytes);
  FileTraits traits = judge_unpacked(name, head);
  if (!traits.is_save && looks_like_packed_save(name, head)) {
    traits.is_save = true;
    traits.is_packed_copy = true;
  }
  return traits;
}

}  // namespace save
