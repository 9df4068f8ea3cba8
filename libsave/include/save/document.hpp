// A save in memory: its exact bytes, and an index of its root and sections.
//
// Every format gives three guarantees: an unedited save keeps its exact bytes, an edit changes only
// the bytes of the edited value, and what is written reads back equal.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "save/bundle.hpp"
#include "save/bytes.hpp"
#include "save/export.hpp"
#include "save/finding.hpp"
#include "save/project.hpp"
#include "save/result.hpp"
#include "save/version.hpp"

namespace save {

class Model;

/// The data of one owner in a save.
struct Section {
  std::string id;
  std::string owner;               ///< The package whose ladder and rules apply.
  std::optional<Version> version;  ///< None where only the root has one, or a record has no hash.
  std::string note{};              ///< For people: a kind or a state, such as "tag" or "Active".
};

/// One file of a log, and how much of it was applied.
struct LogSegment {
  std::string part;  ///< Its name in the Bundle.
  std::size_t bytes = 0;
  std::size_t records = 0;
  std::size_t applied = 0;  ///< The records between the checkpoint's tick and the world's.
  std::size_t torn_bytes = 0;
  bool merged = false;  ///< It has no record after the world's tick.
};

/// What a Wyrd.Ecs slot's state was made from.
struct World {
  std::int32_t checkpoint_tick = 0;
  std::int32_t tick = 0;
  std::vector<LogSegment> segments{};
};

/// A format that can be read.
struct FormatInfo {
  std::string_view id;        ///< As ReadOptions::format takes it and Document::format() gives it.
  bool has_sections = false;  ///< If not, all of a save is its root.
};

/// Every format, in the order in which help lists them. The views last as long as the program.
SAVE_API std::vector<FormatInfo> formats();
/// Every name that Document::wrappers() can give.
SAVE_API std::vector<std::string_view> wrapper_names();

/// How to read a save. The defaults suit any that is not encrypted.
struct ReadOptions {
  std::string name = "save";  ///< What messages call the save.
  std::string
      format{};  ///< An id from docs/reference/formats.md. Empty: detect it from the content.
  /// For a save with a log: the state to see. By default, the latest.
  std::optional<std::int32_t> tick{};
  Project project{};  ///< Supplies wrappers and the layouts of binary payloads.
  std::size_t max_size = kDefaultMaxSize;  ///< Of the save once it is unpacked.
  std::string password{};                  ///< For a save that Easy Save 3 or Godot has encrypted.
};

/// A value inside the root, or inside a section's payload. docs/reference/paths.md has the syntax.
struct Address {
  std::string path;
  std::optional<std::string> section{};
};

/// What get() found.
struct FoundValue {
  std::string path;  ///< With each wildcard filled in.
  std::string json;  ///< As the save spells it, which in an XML save is XML.
  std::string raw;   ///< A string without its quotes and escapes; otherwise the same as `json`.
};

/// One value that set() changed, as JSON.
struct Assignment {
  std::string path;
  std::optional<std::string> old_value;  ///< None where the member or item is new.
  std::string new_value;
};

/// What set() made. Nothing has been stored.
struct EditedDocument;

/// Immutable: copies are cheap, and any number of threads may read one.
class SAVE_API Document {
 public:
  /// Reads the root. Payloads are parsed only when something looks inside them.
  static Result<Document> parse(const Bundle& bundle, const ReadOptions& options = {});

  /// What messages call it. This and the other references last while any copy lives.
  const std::string& name() const;
  /// Such as "zoa"; docs/reference/formats.md lists them.
  std::string_view format() const;
  /// What a slot must hold to be this document. After an edit it no longer has the log segments
  /// that went into the new checkpoint.
  const Bundle& bundle() const;
  /// The save's own file: the .bak if that was read instead, or a checkpoint with its log merged.
  const Bytes& bytes() const;
  /// The encodings around its text, the outermost first, such as "gzip" and "UTF-16LE".
  const std::vector<std::string>& wrappers() const;
  /// Only for a save that is a checkpoint and a log.
  const std::optional<World>& world() const;
  /// The root's version, in a format that has one of its own.
  const std::optional<Version>& version() const;
  /// In the order of the save. Valid while any copy of the document lives.
  std::span<const Section> sections() const;
  /// Whether it is a zip or a tree. Its sections are then its files, and its root is empty.
  bool has_files() const;
  /// The findings from reading the root, such as two sections with one id.
  std::span<const Finding> findings() const;
  /// The text of a payload, whether or not it parses. `section` is an element of sections(),
  /// or a copy of one, which stands for the first section with its id. Any other has no bytes.
  Bytes payload(const Section& section) const;
  /// In bytes; for a binary payload, as stored.
  std::size_t payload_size(const Section& section) const;

  /// Every value at `address`. Finding none is an error, unless a wildcard met an empty list.
  Result<std::vector<FoundValue>> get(const Address& address) const;
  /// A new document with `json` at `address` and every other byte the same. A missing member is
  /// added last in its object.
  Result<EditedDocument> set(const Address& address, std::string_view json) const;

  /// For libsave's own use.
  explicit Document(std::shared_ptr<const Model> model) : model_(std::move(model)) {}
  const Model& model() const { return *model_; }

 private:
  std::shared_ptr<const Model> model_;
};

struct EditedDocument {
  Document document;
  std::vector<Assignment> assignments;
};

/// A save as it was at one moment.
struct SAVE_API SaveSnapshot {
  /// Shares the document's bytes, and reads the clock.
  static SaveSnapshot of(const Document& document);

  std::string id;  ///< A digest of the bytes: equal saves have equal ids.
  std::chrono::system_clock::time_point captured_at;
  SaveSchemaVersionMap schema_versions;
  Document document;  ///< Holds the root's version and the payloads.
};

}  // namespace save
