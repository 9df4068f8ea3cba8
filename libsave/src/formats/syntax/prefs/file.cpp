#include "formats/syntax/prefs/file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <tuple>

#include "base/binary.hpp"
#include "base/decimal.hpp"
#include "base/error.hpp"
#include "base/strings.hpp"
#include "base/utf16.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/prefs/flavours.hpp"
#include "formats/syntax/xml/xml_reader.hpp"
#include "formats/syntax/xml/xml_text.hpp"

namespace save::prefs {
namespace {

constexpr std::string_view kRegHeader = "Windows Registry Editor Version 5.00";
constexpr std::string_view kWineHeader = "WINE REGISTRY Version 2";

std::string_view next_tag(std::string_view& text) {
  text.remove_prefix(find_tag(text, 0));
  return take_until(text, '>');
}

// Other programs have a <map> too, but with attributes or other children.
bool is_android_map(std::string_view root, std::string_view child) {
  constexpr std::array<std::string_view, 7> kChildren{
      "<int name=", "<float name=",   "<string name=", "<long name=",
      "<set name=", "<boolean name=", "</map"};
  return root == "<map/" || root == "<map /" ||
         (root == "<map" &&
          std::ranges::any_of(kChildren, [&](auto start) { return child.starts_with(start); }));
}

bool same_entries(std::vector<const Entry*> a, std::vector<const Entry*> b) {
  const auto fields = [](const Entry* entry) {
    return std::tie(entry->section, entry->key, entry->setting.type, entry->setting.value);
  };
  std::ranges::sort(a, {}, fields);
  std::ranges::sort(b, {}, fields);
  return std::ranges::equal(a, b, {}, fields, fields);
}

std::vector<const Entry*> pointers_to(const std::vector<Entry>& entries) {
  std::vector<const Entry*> pointers(entries.size());
  std::ranges::transform(entries, pointers.begin(), [](const Entry& entry) { return &entry; });
  return pointers;
}

}  // namespace

std::string_view describe(Type type) {
  constexpr std::array<std::string_view, 4> kNames{"an int", "a float", "a string",
                                                   "not an int, a float or a string"};
  return kNames.at(static_cast<std::size_t>(type));
}

// One platform writes the float 0.8 as 0.8, another as 0.800000012, a third as a double. All become
// 0.8. A number that is not a rounded 32-bit float is kept as a double.
std::optional<Setting> float_setting(std::string_view text) {
  const auto bits = float_bits(text, 8);
  if (!bits) {
    return std::nullopt;
  }
  const auto wide = std::bit_cast<double>(*bits);
  if (std::isnan(wide)) {
    return Setting{Type::Float, "NaN"};
  }
  const std::optional<Decimal> digits = Decimal::parse(text);
  const auto narrow = float_bits(text, 4);
  if (digits && narrow) {
    const double widened = std::bit_cast<float>(static_cast<std::uint32_t>(*narrow));
    const std::size_t count = std::max<std::size_t>(digits->digits.size(), 1);
    if (widened == wide || same_number(fmt::format("{:.{}g}", widened, count), text)) {
      return Setting{Type::Float, float_json(*narrow, 4)};
    }
  }
  return Setting{Type::Float, float_json(*bits, 8)};
}

Setting float_setting(double number) {
  return *float_setting(fmt::format("{}", number));
}

float float_of(const Setting& setting) {
  return std::bit_cast<float>(static_cast<std::uint32_t>(float_bits(setting.value, 4).value_or(0)));
}

std::optional<Flavour> flavour_of(std::string_view head) {
  constexpr std::size_t kEnough = 512;
  head = head.substr(0, kEnough);
  if (head.starts_with("bplist00")) {
    return Flavour::Plist;
  }
  if (head.starts_with("\xFF\xFE")) {
    return utf8_from_utf16(head.substr(2), std::endian::little).starts_with(kRegHeader)
               ? std::optional(Flavour::Reg)
               : std::nullopt;
  }
  head = without_bom(head);
  if (head.starts_with(kRegHeader) || head.starts_with("REGEDIT4")) {
    return Flavour::Reg8Bit;
  }
  if (head.starts_with(kWineHeader)) {
    return Flavour::Wine;
  }
  if (!is_xml(head)) {
    return std::nullopt;
  }
  const std::string_view root = next_tag(head);
  const std::string_view name = root.substr(0, root.find_first_of(" \t\r\n/"));
  if (name == "<unity_prefs") {
    return Flavour::Linux;
  }
  const std::string_view child = next_tag(head);
  if ((name == "<plist" && child.starts_with("<dict")) || root.starts_with("<!DOCTYPE plist")) {
    return Flavour::PlistXml;
  }
  return is_android_map(root, child) ? std::optional(Flavour::Android) : std::nullopt;
}

Result<FilePtr> File::read(Bytes bytes) {
  const std::optional<Flavour> flavour = flavour_of(bytes.view());
  if (!flavour) {
    return Error{ErrorCode::Damaged,
                 "not a PlayerPrefs file: expected Linux prefs, Android preferences, a plist or a "
                 "registry file"};
  }
  switch (*flavour) {
    case Flavour::Linux: return read_linux(std::move(bytes));
    case Flavour::Android: return read_android(std::move(bytes));
    case Flavour::Plist: return read_binary_plist(std::move(bytes));
    case Flavour::PlistXml: return read_xml_plist(std::move(bytes));
    default: return read_registry(std::move(bytes), *flavour);
  }
}

FilePtr File::blank(Flavour flavour) {
  const std::string reg = std::string(kRegHeader) + "\r\n\r\n";
  const std::array<std::string, 7> blanks{
      "<unity_prefs version_major=\"1\" version_minor=\"1\">\n</unity_prefs>",
      "<?xml version='1.0' encoding='utf-8' standalone='yes' ?>\n<map>\n"
      "    <int name=\"__UNITY_PLAYERPREFS_VERSION__\" value=\"1\" />\n</map>\n",
      blank_binary_plist(),
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<!DOCTYPE plist PUBLIC \"-//Apple//DTD PLIST "
      "1.0//EN\" \"http://www.apple.com/DTDs/PropertyList-1.0.dtd\">\n<plist version=\"1.0\">\n"
      "<dict>\n</dict>\n</plist>\n",
      utf16_from_utf8(std::string(kBom) + reg, std::endian::little),
      reg,
      std::string(kWineHeader) + "\n\n#arch=win64\n"};
  return *read(blanks.at(static_cast<std::size_t>(flavour)));
}

Result<FilePtr> File::with_section(const std::string& /*name*/) const {
  return fail(ErrorCode::Usage, "only a registry file has sections");
}

std::optional<std::size_t> File::find_section(std::string_view name) const {
  const auto found = std::ranges::find(sections, section_key(name),
                                       [](const Section& each) { return section_key(each.name); });
  return found == sections.end() ? std::nullopt
                                 : std::optional<std::size_t>(found - sections.begin());
}

std::string section_key(std::string_view name) {
  std::string lower = lowercase(name);
  for (const std::string_view hive : {"hkey_current_user\\", "hkcu\\"}) {
    if (lower.starts_with(hive)) {
      return lower.substr(hive.size());
    }
  }
  return lower;
}

Result<FilePtr> File::changed(std::span<const Change> changes) const {
  std::vector<const Entry*> wanted = pointers_to(entries);
  std::vector<Entry> new_entries;
  new_entries.reserve(changes.size());
  for (const Change& change : changes) {
    if (change.entry) {
      wanted[*change.entry] = nullptr;
    }
    if (!change.setting) {
      continue;
    }
    const bool is_new = !change.entry || entries[*change.entry].setting != *change.setting;
    if (!is_text(change.key) ||
        (is_new && change.setting->type == Type::Text && !is_text(change.setting->value))) {
      return fail(ErrorCode::Refused,
                  "PlayerPrefs hold only UTF-8 text with no zero bytes, and this {} is binary or "
                  "in another encoding",
                  is_text(change.key) ? "value" : "key");
    }
    wanted.push_back(&new_entries.emplace_back(Entry{change.key, *change.setting, change.section}));
  }
  std::erase(wanted, nullptr);
  SAVE_TRY(text, written(changes));
  Result<FilePtr> file = read(std::move(text));
  if (!file || !same_entries(wanted, pointers_to((*file)->entries))) {
    return fail(ErrorCode::Refused, "this kind of prefs file cannot hold the change");
  }
  return file;
}

}  // namespace save::prefs
