// A PlayerPrefs file of any platform, as a list of typed entries that can be changed one by one.
// docs/reference/player-prefs.md describes each flavour.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/bytes.hpp"
#include "save/finding.hpp"
#include "save/result.hpp"

namespace save::prefs {

enum class Flavour : std::uint8_t { Linux, Android, Plist, PlistXml, Reg, Reg8Bit, Wine };

/// Other is whatever else a platform's store can hold. It is shown and kept, and never written.
enum class Type : std::uint8_t { Int, Float, Text, Other };

/// "an int" and so on.
std::string_view describe(Type type);

struct Setting {
  friend bool operator==(const Setting&, const Setting&) = default;

  Type type = Type::Other;
  std::string value{};  ///< Text as it is; anything else as JSON.
};

/// Parses a float, and gives it the same spelling for every platform. Returns nothing if the text
/// is not a number.
std::optional<Setting> float_setting(std::string_view text);
Setting float_setting(double number);
/// A Float's value as the game holds it.
float float_of(const Setting& setting);

struct Entry {
  std::string key;
  Setting setting;
  std::size_t section = 0;
  bool is_foreign = false;      ///< A registry value that Unity did not name, and so does not see.
  std::string registry_type{};  ///< As the file spells it, such as "hex(4)".
  /// Distinguishes two entries that look the same in JSON, such as a plist's date and a dictionary
  /// with the key "date". Empty where the flavour has no such pairs.
  std::string stored_as{};
};

/// A key of the registry. Any other file is one section with no name.
struct Section {
  std::string name;
  bool has_prefs = true;
  std::string details{};  ///< Wine's lines about the key itself, such as its class.
};

/// Normalises a section's name, by ignoring case and any HKEY_CURRENT_USER prefix.
std::string section_key(std::string_view name);

struct Change {
  std::optional<std::size_t> entry;  ///< None to add one.
  std::string key;
  std::optional<Setting> setting;  ///< None to remove the entry.
  std::size_t section = 0;
};

class File;
using FilePtr = std::shared_ptr<const File>;

class File {
 public:
  File() = default;
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  virtual ~File() = default;

  static Result<FilePtr> read(Bytes bytes);
  /// A file with no keys.
  static FilePtr blank(Flavour flavour);

  /// Returns the file after the changes, of which at most one may concern each entry. The result is
  /// parsed again, and refused unless it holds exactly the expected entries.
  Result<FilePtr> changed(std::span<const Change> changes) const;
  /// The registry with one more key, as its last section.
  virtual Result<FilePtr> with_section(const std::string& name) const;
  std::optional<std::size_t> find_section(std::string_view name) const;
  bool is_registry() const { return flavour >= Flavour::Reg; }

  Flavour flavour = Flavour::Linux;
  Bytes bytes;
  std::vector<Section> sections;
  std::vector<Entry> entries;
  std::vector<Finding> findings;
  /// The file's own metadata, such as the version of its layout.
  std::string header;
  /// Content that the flavour has no place for, and that no entry shows. Usually empty.
  std::string unread;

 private:
  virtual Result<std::string> written(std::span<const Change> changes) const = 0;
};

/// None for anything but a prefs file. The first few hundred bytes are enough.
std::optional<Flavour> flavour_of(std::string_view head);

}  // namespace save::prefs
