// Registry files: regedit's exports, and Wine's user.reg, which is the whole hive.
#include "formats/syntax/prefs/registry.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/prefs/registry_text.hpp"
#include "formats/syntax/prefs/text_file.hpp"
#include "save/text.hpp"

namespace save::prefs {
namespace {

// Takes the rest of the line from the front of the text, but not the line end.
std::string_view take_rest_of_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  text.remove_prefix(line.size());
  return line;
}

class RegistryFile final : public TextFile {
 public:
  Result<void> load(Bytes source, Flavour kind) {
    flavour = kind;
    bytes = std::move(source);
    text_ =
        kind == Flavour::Reg ? Bytes(utf8_from_utf16(bytes.view(), std::endian::little)) : bytes;
    std::string_view rest = text_.view();
    header = trimmed(without_bom(take_rest_of_line(rest)));
    line_end_ = rest.starts_with('\n') ? "\n" : "\r\n";
    if (kind == Flavour::Reg && bytes.size() % 2 != 0) {
      return damaged(rest.substr(rest.size()), "the rest of a character");
    }
    while (!trimmed(rest).empty()) {
      SAVE_CHECK(take_line(rest));
    }
    return {};
  }

  Result<FilePtr> with_section(const std::string& name) const override {
    constexpr std::int64_t kSecondsFrom1601 = 11'644'473'600;
    const std::string path = name.substr(name.size() - section_key(name).size());
    if (path.empty() || lowercase(path).starts_with("hkey_") || printable(path) != path) {
      return fail(ErrorCode::Usage,
                  "a new section is a key of the user's, as in Software\\Company\\Product");
    }
    const auto now = std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
    std::string text(text_.view());
    for (int i = 0; i < 2 && !text.ends_with(line_end_ + line_end_); ++i) {
      text += line_end_;
    }
    text += is_wine() ? fmt::format("[{}] {}\n#time={:x}\n", registry_escaped(path, true, "[]"),
                                    now, (now + kSecondsFrom1601) * 10'000'000)
                      : fmt::format("[HKEY_CURRENT_USER\\{0}]{1}{1}", path, line_end_);
    return read(encoded(text));
  }

  Result<RegistryValues> values(bool must_be_whole) const {
    if (sections.size() != 1 || sections[0].name.starts_with('-')) {
      return fail(ErrorCode::Refused, "it must set the values of one key, and it names {}",
                  counted(sections.size(), "key"));
    }
    if (must_be_whole && has_comments_) {
      return fail(ErrorCode::Refused, "it has comments, which the registry does not keep");
    }
    RegistryValues all;
    std::set<std::string> names;
    for (const EntrySpots& spots : spots_) {
      std::string_view quoted = spots.name.text.substr(1);
      const std::string name = take_escaped(quoted, '"', is_wine()).value_or("");
      std::optional<os::RegistryValue> value = stored_value(name, spots.value.text, is_wine());
      // REGEDIT4 lists the bytes of text in a code page that the file does not name.
      const bool in_code_page =
          header == "REGEDIT4" && is_one_of(spots.value.text.substr(0, 6), "hex(1) hex(2) hex(7)");
      if (!value || in_code_page || !is_utf8(name) || name.find('\0') != std::string::npos) {
        return fail(ErrorCode::Refused, "its value \"{}\" is a deletion, or is not Unicode", name);
      }
      if (!names.insert(lowercase(name)).second) {
        return fail(ErrorCode::Refused, "it has the value \"{}\" twice", name);
      }
      all.push_back(std::move(*value));
    }
    std::ranges::sort(all, {}, &os::RegistryValue::name);
    return all;
  }

 private:
  bool is_wine() const { return flavour == Flavour::Wine; }

  Error damaged(std::string_view rest, std::string_view expected) const {
    return damage_at(
        text_.view(), static_cast<std::size_t>(rest.data() - text_.view().data()),
        fmt::format("{}expected {}", trimmed(rest).empty() ? "cut short: " : "", expected));
  }

  // `rest` starts at the end of the line before, and is left at the end of this one.
  Result<void> take_line(std::string_view& rest) {
    const std::string_view gap = rest.substr(0, rest.find_first_not_of(" \t\r\n"));
    rest.remove_prefix(gap.size());
    if (rest[0] == ';') {
      has_comments_ = true;
      take_rest_of_line(rest);
      return {};
    }
    if (rest[0] == '#' && is_wine()) {
      const std::string_view line = trimmed(take_rest_of_line(rest));
      if (!line.starts_with("#time=") || !parse_integer<std::uint64_t>(line.substr(6), 16)) {
        (current_ ? sections[*current_].details : header).append(" ").append(line);
      }
    } else if (rest[0] == '[') {
      SAVE_CHECK(take_section(rest));
    } else if ((rest[0] == '"' || rest[0] == '@') && current_) {
      const std::size_t line = gap.rfind(gap.find('\r') == std::string_view::npos ? '\n' : '\r');
      SAVE_CHECK(take_entry(rest, gap.data() + (line == std::string_view::npos ? 0 : line)));
    } else {
      return damaged(
          rest, current_ ? "a value's name in quotes, or a key in brackets" : "a key in brackets");
    }
    if (current_) {
      ends_[*current_].spot = {rest.substr(0, 0)};
    }
    return {};
  }

  Result<void> take_section(std::string_view& rest) {
    std::string_view line = take_rest_of_line(rest).substr(1);
    const std::size_t close = line.rfind(']');
    const std::optional<std::string> name = is_wine() ? take_escaped(line, ']', true)
                                            : close == std::string_view::npos
                                                ? std::nullopt
                                                : std::optional(std::string(line.substr(0, close)));
    if (!name) {
      return damaged(rest, "] after the key's name");
    }
    const auto [known, fresh] = by_name_.emplace(section_key(*name), sections.size());
    if (fresh) {
      sections.push_back({*name, false});
      ends_.push_back({{}, line_end_});
    }
    current_ = known->second;
    // Wine follows the name with the time of the key's last change.
    const std::string_view after = trimmed(is_wine() ? line : line.substr(close + 1));
    if (!after.starts_with(';') && !(is_wine() && std::ranges::all_of(after, is_digit))) {
      sections[*current_].details += after;
    }
    return {};
  }

  Result<void> take_entry(std::string_view& rest, const char* start) {
    const char* name_start = rest.data();
    const bool is_default = rest[0] == '@';
    rest.remove_prefix(1);
    const std::optional<std::string> name = is_default ? "@" : take_escaped(rest, '"', is_wine());
    const std::string_view name_text(name_start, rest.data());
    const auto skip_blanks = [&] {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t"), rest.size()));
    };
    skip_blanks();
    if (!name || !rest.starts_with('=')) {
      take_rest_of_line(rest);
      return damaged(rest, "a name in quotes and then =");
    }
    rest.remove_prefix(1);
    skip_blanks();
    const char* value_start = rest.data();
    const std::optional<std::string> key = key_in_name(*name);
    std::optional<Setting> setting = take_value(rest, is_wine(), key.has_value());
    const std::string_view value_text(value_start, rest.data());
    const std::string_view after = setting ? trimmed(take_rest_of_line(rest)) : rest;
    if (!setting || (!after.empty() && after[0] != ';')) {
      return damaged(after, fmt::format("the rest of a value for \"{}\"", *name));
    }
    has_comments_ |= !after.empty();
    const std::string type(value_text.substr(0, value_text.find_first_of(":\"")));
    entries.push_back({key.value_or(*name), std::move(*setting), *current_, !key, lowercase(type)});
    spots_.push_back({{start, rest.data()}, {name_text}, {value_text}});
    sections[*current_].has_prefs |= key.has_value();
    return {};
  }

  Result<std::string> name_text(const std::string& key, std::size_t section) const override {
    if (!std::ranges::all_of(key, is_printable_ascii)) {
      return fail(ErrorCode::Refused,
                  "how Unity names a key in the registry is known only for printable ASCII, so the "
                  "game might not find \"{}\"",
                  key);
    }
    const std::string name = name_of_key(key);
    for (const Entry& entry : entries) {
      if (entry.section == section && !entry.is_foreign && entry.key != key &&
          lowercase(entry.key) == lowercase(key) &&
          lowercase(name_of_key(entry.key)) == lowercase(name)) {
        return fail(ErrorCode::Refused, R"(the registry cannot tell "{}" from "{}")", key,
                    entry.key);
      }
    }
    return '"' + registry_escaped(name, is_wine()) + '"';
  }

  Result<std::string> value_text(const Setting& setting, const EntrySpots* old) const override {
    return old == nullptr ? registry_value(setting, "", is_wine())
                          : wrapped(registry_value(setting, old->value.text, is_wine()),
                                    count_characters(old->name.text) + 1, line_end_);
  }

  std::string entry_text(const std::string& name, const std::string& value, Type /*type*/,
                         const std::string& /*lead*/) const override {
    return name + '=' + wrapped(value, name.size() + 1, line_end_);
  }

  std::string encoded(std::string edited) const override {
    return flavour == Flavour::Reg ? utf16_from_utf8(edited, std::endian::little) : edited;
  }

  bool has_comments_ = false;
  std::string line_end_;
  std::map<std::string, std::size_t> by_name_;
  std::optional<std::size_t> current_;
};

}  // namespace

Result<FilePtr> read_registry(Bytes bytes, Flavour flavour) {
  return load_file<RegistryFile>(std::move(bytes), flavour);
}

Result<RegistryValues> values_in_export(const Bytes& bytes, bool must_be_whole) {
  const std::optional<Flavour> flavour = flavour_of(bytes.view());
  if (flavour < Flavour::Reg) {
    return fail(ErrorCode::Refused,
                "it is not a .reg file. To store it as a string, name a slot after prefs:");
  }
  RegistryFile file;
  SAVE_CHECK(file.load(bytes, flavour.value_or(Flavour::Reg)));
  return file.values(must_be_whole);
}

Bytes export_of(const std::string& key, std::span<const os::RegistryValue> values) {
  std::string text = fmt::format(
      "\xEF\xBB\xBFWindows Registry Editor Version 5.00\r\n\r\n[HKEY_CURRENT_USER\\{}]\r\n", key);
  for (const os::RegistryValue& value : values) {
    const std::string name =
        value.name.empty() ? "@" : '"' + registry_escaped(value.name, false) + '"';
    text +=
        name + '=' + wrapped(exported_value(value), count_characters(name) + 1, "\r\n") + "\r\n";
  }
  return utf16_from_utf8(text + "\r\n", std::endian::little);
}

}  // namespace save::prefs
