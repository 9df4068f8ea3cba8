// The flavours that are text. A change is a splice, so every other byte stays.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/prefs/file.hpp"
#include "formats/syntax/xml/xml_reader.hpp"

namespace save::prefs {

/// A span of the text that can be replaced. The replacement is written between `before` and
/// `after`, which turn a self-closing element into a pair of tags.
struct Spot {
  std::string_view text;
  std::string before{};
  std::string after{};
};

struct EntrySpots {
  std::string_view whole;  ///< With the line end and indent before it.
  Spot name;
  Spot value;
};

/// Where a section takes new entries, each after `lead`.
struct SectionEnd {
  Spot spot;
  std::string lead;
};

class TextFile : public File {
 protected:
  virtual Result<std::string> name_text(const std::string& key, std::size_t section) const = 0;
  /// `old` is null for a new entry.
  virtual Result<std::string> value_text(const Setting& setting, const EntrySpots* old) const = 0;
  virtual std::string entry_text(const std::string& name, const std::string& value, Type type,
                                 const std::string& lead) const = 0;
  /// Converts an edited copy of `text_` to the file's encoding.
  virtual std::string encoded(std::string edited) const { return edited; }

  Bytes text_;
  std::vector<EntrySpots> spots_;  // One for each entry.
  std::vector<SectionEnd> ends_;   // One for each section.

 private:
  Result<std::string> written(std::span<const Change> changes) const final;
};

/// A text file whose entries are the children of one element.
class XmlFile : public TextFile {
 protected:
  /// Returns the root element.
  Result<XmlElement> open(Bytes source, Flavour kind, Doctype doctype = Doctype::Refuse);
  /// Sets the element to which new entries are added. `indent` is used if it has no children yet.
  void set_parent(const XmlElement& parent, std::string_view indent);
  /// Adds an entry that spans from the start of `first` to the end of `last`.
  void add(Entry entry, const XmlElement& first, const XmlElement& last, Spot name, Spot value);
  /// Reports a value that does not match its declared type, and keeps it as it is.
  Setting unreadable(const std::string& key, const XmlElement& element, std::string_view why);

  /// Adds to `unread` the element's attributes other than `known`.
  void note_other_attributes(const XmlElement& element,
                             std::initializer_list<std::string_view> known = {});
  /// Adds to `unread` any text in an element that should hold only elements, or nothing.
  void note_stray_text(const XmlElement& element);

  static Spot content_of(const XmlElement& element);
  /// None for an element with children.
  static std::optional<std::string> text_in(const XmlElement& element);
  /// Empty if there is no such attribute.
  static std::string attribute_of(const XmlElement& element, std::string_view name);
  /// Parses an int or a float.
  static std::optional<Setting> number_from(Type type, const std::optional<std::string>& text);
};

}  // namespace save::prefs
