#include "formats/archives/archive.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf8.hpp"
#include "formats/archives/zip_entries.hpp"
#include "os/durable.hpp"

namespace save {
namespace {

constexpr std::string_view kTreeComment = "libsave tree";

// The format's own encoding for names, which Windows Explorer still writes.
std::string from_code_page_437(std::string_view name) {
  constexpr std::u16string_view kUpperHalf =
      u"ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐"
      u"└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00A0";
  static_assert(kUpperHalf.size() == 128);
  std::string text;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    append_utf8(text, byte < 0x80 ? char32_t{byte} : char32_t{kUpperHalf[byte - 0x80U]});
  }
  return text;
}

// An entry and its normalised path. A folder's path ends with a slash.
struct NamedEntry {
  std::string path;
  std::size_t index;
  bool is_left_out = false;
};

Result<NamedEntry> named(const zip::Entry& entry, std::size_t index, bool is_tree) {
  // Many tools write UTF-8 without the flag that says so.
  std::string name = !entry.unicode_name.empty()      ? std::string(entry.unicode_name)
                     : is_tree || is_utf8(entry.name) ? std::string(entry.name)
                                                      : from_code_page_437(entry.name);
  std::ranges::replace(name, '\\', '/');
  SAVE_CHECK(check_stays_inside(name));
  if (entry.is_special) {
    return fail(ErrorCode::Damaged,
                "the entry \"{}\" is a link or a device, and a save holds only files and folders",
                name);
  }
  NamedEntry found{{}, index};
  for (std::string_view rest = name; !rest.empty();) {
    if (const std::string_view part = take_until(rest, '/'); !part.empty() && part != ".") {
      found.path.append(part) += '/';
      found.is_left_out = found.is_left_out || is_outside_save(part);
    }
  }
  const bool is_folder = name.ends_with('/');
  if (is_folder ? entry.measures.size.value > 0 : found.path.empty()) {
    return fail(ErrorCode::Damaged, "the entry \"{}\" is a file, but its name is that of a folder",
                name);
  }
  found.path.resize(found.path.size() - (is_folder ? 0 : 1));
  return found;
}

// `all` is in order of path. No folder can hold two files of one name, or a file and a folder.
Result<void> check_no_clash(const std::vector<NamedEntry>& all) {
  for (auto at = all.begin(); at != all.end(); ++at) {
    if (at->path.ends_with('/')) {
      continue;
    }
    const std::string as_folder = at->path + '/';
    const auto below = std::ranges::lower_bound(at, all.end(), as_folder, {}, &NamedEntry::path);
    if ((at + 1 != all.end() && at[1].path == at->path) ||
        (below != all.end() && below->path.starts_with(as_folder))) {
      return fail(ErrorCode::Damaged,
                  "two entries are called \"{}\", so it is not clear which one the game reads",
                  at->path);
    }
  }
  return {};
}

// Returns the folder that holds all the entries, with its slash, or an empty string. `all` is
// sorted by path, so only the first and the last need checking.
std::string top_folder_of(const std::vector<NamedEntry>& all) {
  const auto first = std::ranges::find(all, false, &NamedEntry::is_left_out);
  if (first == all.end()) {
    return {};
  }
  const auto last = std::ranges::find(all.rbegin(), all.rend(), false, &NamedEntry::is_left_out);
  const std::string top = first->path.substr(0, first->path.find('/') + 1);
  return last->path.starts_with(top) ? top : std::string();
}

Result<Bytes> pack_files(const FileMap& files, const std::string& top, bool is_tree) {
  std::vector<zip::NewEntry> entries;
  if (!top.empty()) {
    entries.push_back({top + '/'});
  }
  for (const auto& [path, content] : files) {
    entries.push_back({top.empty() ? path : top + '/' + path, content});
  }
  return zip::new_archive(entries, is_tree ? zip::kStored : zip::kDeflated,
                          is_tree ? kTreeComment : "");
}

}  // namespace

Result<Archive> Archive::read(const Bytes& bytes, std::size_t max_size) {
  SAVE_TRY(directory, zip::read_directory(bytes.view()));
  Archive archive;
  archive.bytes = bytes;
  archive.is_tree = directory.comment == kTreeComment;
  archive.notes = archive.is_tree ? "" : directory.comment;
  archive.notes += directory.unclaimed.empty() ? "" : '\0' + directory.unclaimed;
  std::vector<NamedEntry> all;
  for (std::size_t i = 0; i < directory.entries.size(); ++i) {
    SAVE_TRY(entry, named(directory.entries[i], i, archive.is_tree));
    const std::size_t size = directory.entries[i].measures.size.value;
    if (size > max_size - archive.unpacked_size) {
      return within("unpacked", too_large(max_size));
    }
    archive.unpacked_size += size;
    if (!entry.path.empty()) {
      all.push_back(std::move(entry));
    }
  }
  std::ranges::sort(all, {}, &NamedEntry::path);
  SAVE_CHECK(check_no_clash(all));
  const std::string top = archive.is_tree ? "" : top_folder_of(all);
  archive.top = top.substr(0, top.find('/'));
  for (auto at = all.begin(); at != all.end(); ++at) {
    const zip::Entry& entry = directory.entries[at->index];
    const bool is_folder = at->path.ends_with('/');
    if (at->is_left_out) {
      if (!is_folder) {
        archive.left_out.push_back(at->path);
      }
      continue;
    }
    const std::string path = at->path.substr(top.size());
    archive.notes += entry.comment.empty() ? "" : path + '\0' + std::string(entry.comment) + '\0';
    if (path.empty() || (is_folder && at + 1 != all.end() && at[1].path.starts_with(at->path))) {
      continue;
    }
    SAVE_TRY(content, zip::unpack(bytes, entry));
    archive.files.emplace_hint(archive.files.end(), path, std::move(content));
    archive.entries_.emplace_hint(archive.entries_.end(), path, at->index);
  }
  archive.directory_ = std::move(directory);
  return archive;
}

Result<Bytes> Archive::with_files(const FileMap& changed) const {
  std::map<std::size_t, Bytes> contents;
  for (const auto& [path, content] : changed) {
    if (content != files.at(path)) {
      contents.emplace(entries_.at(path), content);
    }
  }
  return zip::with_entries(bytes.view(), directory_, contents);
}

Result<Bytes> Archive::repacked(const FileMap& others, const std::string& new_top) const {
  return pack_files(others, new_top, is_tree);
}

bool starts_like_archive(std::string_view bytes) {
  return bytes.starts_with(zip::kLocalMagic) || bytes.starts_with(zip::kEndMagic);
}

bool is_packed_tree(std::string_view bytes) {
  return bytes.ends_with(std::string{static_cast<char>(kTreeComment.size()), '\0'} +
                         std::string(kTreeComment));
}

Result<Bytes> pack_tree(const FileMap& files) {
  return pack_files(files, {}, true);
}

// The first two are matched in any case, as a file system that ignores case would match them.
bool is_outside_save(std::string_view name) {
  return (name.starts_with('.') && (lowercase(name) == ".git" || lowercase(name) == ".savetool")) ||
         name == "__MACOSX" || os::is_pending_name(name);
}

Result<void> check_stays_inside(std::string_view path) {
  bool escapes = path.starts_with('/') || (path.size() > 1 && is_letter(path[0]) && path[1] == ':');
  for (std::string_view rest = path; !rest.empty();) {
    escapes = take_until(rest, '/') == ".." || escapes;
  }
  if (escapes) {
    return fail(ErrorCode::Damaged, "the name \"{}\" leads out of the save's folder", path);
  }
  if (holds_any_of(path, std::string_view("\\\0", 2))) {
    return fail(ErrorCode::Damaged,
                "the name \"{}\" has a backslash or a zero byte, which a save's file cannot have",
                path);
  }
  return {};
}

}  // namespace save
