// A parsed save: its root, its sections and the means to write them back. A Document is a handle to
// a Model.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/builtin_rules.hpp"
#include "formats/sections.hpp"
#include "save/document.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"
#include "tree/value/view.hpp"

namespace save {

/// Where a section lies in the root's tree.
struct SectionPlace {
  Value list;     ///< The list or object that holds the sections of its kind.
  Value record;   ///< The whole section, with its id and version.
  Value payload;  ///< The value that belongs to its owner.
};

/// Describes how a section with a given id is stored in the root.
struct SectionForm {
  Path list;
  /// The name and text of each member that makes up the id.
  std::vector<std::pair<std::string, std::string>> id_members;
  std::string version_member{};
  /// The string member that holds the payload. If empty, the whole record is the payload.
  std::string payload_member{};
};

struct SectionChange {
  std::size_t index;
  Bytes stored;
  std::optional<Version> version;
  ViewPtr view;  ///< Set only if the sections are records, which are encoded from it.
};

/// Maps the entities of one save to those of a later save, for games that assign new ids at each
/// load.
struct EntityRenaming {
  std::map<std::string, std::string> later_ids{};  ///< By the id in the earlier save.
  std::vector<Finding> findings{};
  /// One flag for each section of the two saves. It is set if the section is known to equal its
  /// counterpart and does not label a changed entity, so that a diff only has to count it. Both
  /// vectors may be empty.
  std::vector<bool> is_idle_earlier{};
  std::vector<bool> is_idle_later{};
};

/// What a diff calls a section, and the entity that it belongs to, if any.
struct SectionIdentity {
  std::string id;
  std::string entity{};
  /// Set if this section gives its entity a readable name.
  std::optional<std::string> entity_label{};
};

using StateVisitor = std::function<Result<void>(const Document&)>;
using Renamer = std::function<std::string(const std::string&)>;

class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  virtual BuiltinRules builtin_rules() const { return {}; }

  /// Parses a payload, with no caching. An error gives the position, but does not name the save or
  /// the section.
  virtual Result<ViewPtr> payload(std::size_t index) const = 0;
  /// Two payloads with the same stored bytes are the same.
  virtual std::string_view stored_payload(std::size_t index) const {
    return places[index].payload.json();
  }
  virtual Bytes payload_text(std::size_t index) const { return bytes.share(stored_payload(index)); }
  virtual std::size_t payload_size(std::size_t index) const { return payload_text(index).size(); }
  /// `edited` was made from payload(index). Its tree may be large, so the result keeps it only if
  /// rewrite() needs it.
  SectionChange change_to(std::size_t index, const ViewPtr& edited,
                          std::optional<Version> next = {}) const {
    return {index, edited->stored(), std::move(next), sections_are_records ? edited : nullptr};
  }
  /// The save's bytes with these sections changed, in order of index.
  virtual Result<Bytes> rewrite(std::span<const SectionChange> changes) const = 0;

  /// Reads a section that is a file as a save of its own. Errors are as for payload(). A file in no
  /// known format gives the code Unavailable, because it is not damaged.
  virtual Result<Document> file(std::size_t index) const;
  /// Returns the bytes of a new save, for reread(), that holds only the given files. `contents` is
  /// keyed by section index. `rename` is called with the path of each file, of each empty folder
  /// and of the top folder.
  virtual Result<Bytes> copy_files(const std::map<std::size_t, Bytes>& contents,
                                   const Renamer& rename) const;

  /// Describes how the section with this id is stored, even if the save does not have it yet. Fails
  /// for an id that the format does not allow.
  virtual Result<SectionForm> form_of(const std::string& id) const;

  /// What the game's own loader would drop or refuse, beyond `findings`.
  virtual std::vector<Finding> check() const { return {}; }
  /// Returns a readable name for a member's value, such as an enum's name, or an empty string.
  /// `above` is the name of the nearest enclosing member.
  virtual std::string label(std::size_t /*section*/, std::string_view /*above*/,
                            Value /*member*/) const {
    return {};
  }
  /// Returns one sentence for each difference from `before` that no path can address.
  virtual std::vector<std::string> differences_outside_paths(const Model& /*before*/) const {
    return {};
  }
  /// Describes any data in the save that neither a path nor a text search can reach. Empty if there
  /// is none.
  virtual std::string unread_data() const { return {}; }
  /// Two sections with one id but of different kinds are not compared value by value. Empty if the
  /// format has only one kind.
  virtual std::string_view kind_of(std::size_t /*section*/) const { return {}; }
  /// `key` is the type of section that identifies an entity, and may be empty.
  virtual EntityRenaming match_entities(const Model& /*later*/, const std::string& /*key*/) const {
    return {};
  }
  virtual SectionIdentity identity_of(std::size_t section, const EntityRenaming& /*renaming*/,
                                      const std::string& /*key*/) const {
    return {sections[section].id};
  }

  /// Lists the owner and version of each section that has a version, in order. Pairs may repeat.
  virtual std::vector<std::pair<std::string_view, Version>> owner_versions() const;

  /// For Document::world().
  virtual const std::optional<World>& log_summary() const;
  /// Visits each state that the section has had, the oldest first. If the save records no earlier
  /// states, it visits none and returns false.
  virtual Result<bool> for_each_state(const std::string& /*section*/,
                                      const StateVisitor& /*visit*/) const {
    return false;
  }
  /// Returns the parts that the slot must hold when `stored` becomes its save.
  virtual Bundle bundle_with(Bytes stored) const;

  /// Describes a reason why the game could not load this save, if it has a fault that `before` did
  /// not have.
  std::optional<std::string> new_fault(const Model& before) const;

  const std::string& name() const { return options.name; }
  /// Finds the section with this id. Fails if there is none, or more than one.
  Result<std::size_t> section_index(std::string_view id) const;
  /// The same, but an error also names the save.
  Result<std::size_t> find_section(std::string_view id) const;
  /// Reads `next` as the new text of this save, in the same format and wrappers. `parsed` is the
  /// root's view of that text, if the caller has one.
  Result<Document> reread(Bytes next, const ViewPtr& parsed = nullptr) const;
  /// Prefixes the message with the name of the save and, if one is given, of the section.
  Error locate(std::optional<std::size_t> section, Error error) const;

  ReadOptions options;
  std::string_view format;
  Bundle bundle;
  Bytes bytes;    ///< The content, with its wrappers removed.
  Bytes wrapped;  ///< The bytes as they are stored.
  std::vector<std::string> wrappers;
  std::string wrapper_data;                  ///< Layer::user_data, of all the layers.
  std::function<Result<Bytes>(Bytes)> wrap;  ///< Empty if there are no wrappers.
  /// The reader made up the root, which holds at most the game's clock. It has no steps and cannot
  /// be edited.
  bool root_is_synthetic = false;
  /// The sections are many small records that the format encodes itself. They are reported by type,
  /// and the game loads one that has no version as it is.
  bool sections_are_records = false;
  /// Each section is a file, in order of id. Its version, if any, lies in its own payload.
  bool sections_are_files = false;
  ViewPtr root;
  std::string root_name;  ///< The name of the root element in XML, which paths leave out.
  std::optional<Version> version;
  bool version_on_root = false;  ///< If set, sections have no version and only root steps apply.
  Sections sections;
  std::vector<SectionPlace> places;  ///< One for each section, unless they lie outside the root.
  std::vector<Finding> findings;
};

inline constexpr std::string_view kDuplicateSection = "duplicate-section";
inline constexpr std::string_view kDamagedPayload = "damaged-payload";

}  // namespace save
