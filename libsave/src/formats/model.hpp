// What a format makes of a save's bytes: its root, its sections and how to write them back.
// A Document is a handle to a Model.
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

/// How the root holds a section of some id.
struct SectionForm {
  Path list;
  std::vector<std::pair<std::string, std::string>> id_members;  ///< Names, and their text.
  std::string version_member{};
  std::string payload_member{};  ///< A string that holds it. Empty: the record is the payload.
};

struct SectionChange {
  std::size_t index;
  Bytes stored;
  std::optional<Version> version;
  ViewPtr view;  ///< Only if the sections are records, which are encoded from it.
};

/// Which entity of one save is which of a later save, where each load hands out new ids.
struct EntityRenaming {
  std::map<std::string, std::string> later_ids{};  ///< By the id in the earlier save.
  std::vector<Finding> findings{};
  /// For each section of the two saves, whether it is known to equal its partner and to name no
  /// entity that has changed, so that a diff need only count it. Both may be empty.
  std::vector<bool> is_idle_earlier{};
  std::vector<bool> is_idle_later{};
};

/// What a diff calls a section, and the entity that it belongs to, if any.
struct SectionIdentity {
  std::string id;
  std::string entity{};
  std::optional<std::string> entity_label{};  ///< If this section names its entity for people.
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

  /// Parses a payload anew. An error names the place in the save, but not the save or section.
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

  /// A section that is a file, read as a save of its own. Errors are as for payload(), and their
  /// code is Unavailable for a file that is in no known format, and so is not damaged.
  virtual Result<Document> file(std::size_t index) const;
  /// The bytes of a new save that has only the files of these sections, with these bytes, for
  /// reread(). `rename` gets the path of each file, of each empty folder and of the folder that
  /// holds them all.
  virtual Result<Bytes> copy_files(const std::map<std::size_t, Bytes>& contents,
                                   const Renamer& rename) const;

  /// The save need not have that section yet. Fails for an id that the format cannot have.
  virtual Result<SectionForm> form_of(const std::string& id) const;

  /// What the game's own loader would drop or refuse, beyond `findings`.
  virtual std::vector<Finding> check() const { return {}; }
  /// What a member's value means, such as an enum's name, or nothing. `above` names the nearest
  /// member that it lies in.
  virtual std::string label(std::size_t /*section*/, std::string_view /*above*/,
                            Value /*member*/) const {
    return {};
  }
  /// One sentence for each difference from `before` that lies where no path leads.
  virtual std::vector<std::string> differences_outside_paths(const Model& /*before*/) const {
    return {};
  }
  /// What the save holds that neither a path nor a search of its text can read, or nothing.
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

  /// Each owner with each version that its sections have, in order. Pairs may repeat.
  virtual std::vector<std::pair<std::string_view, Version>> owner_versions() const;

  /// For Document::world().
  virtual const std::optional<World>& log_summary() const;
  /// Visits each state that the section has had, the oldest first. If the save records no earlier
  /// states, it visits none and returns false.
  virtual Result<bool> for_each_state(const std::string& /*section*/,
                                      const StateVisitor& /*visit*/) const {
    return false;
  }
  /// What the slot must hold once `stored` is its save.
  virtual Bundle bundle_with(Bytes stored) const;

  /// Why the game could not load this save, if it has more such faults than `before` had.
  std::optional<std::string> new_fault(const Model& before) const;

  const std::string& name() const { return options.name; }
  /// The one section with this id.
  Result<std::size_t> section_index(std::string_view id) const;
  /// The same, but an error also names the save.
  Result<std::size_t> find_section(std::string_view id) const;
  /// The same slot with another text for the save, in the same format and wrappers. `parsed` is
  /// the root's view of that text, if the caller has one.
  Result<Document> reread(Bytes next, const ViewPtr& parsed = nullptr) const;
  /// Names the save and, if there is one, the section before the message.
  Error locate(std::optional<std::size_t> section, Error error) const;

  ReadOptions options;
  std::string_view format;
  Bundle bundle;
  Bytes bytes;    ///< The text, out of its wrappers.
  Bytes wrapped;  ///< As it is stored.
  std::vector<std::string> wrappers;
  std::string wrapper_data;                  ///< Layer::user_data, of all the layers.
  std::function<Result<Bytes>(Bytes)> wrap;  ///< Only with wrappers.
  /// The root is not stored, and gives at most the game's clock. It has no steps and cannot be
  /// edited.
  bool root_is_synthetic = false;
  /// The sections are many small records that the format encodes itself. They are reported by type,
  /// and the game loads one that has no version as it is.
  bool sections_are_records = false;
  /// Each section is a file, in order of id. Its version, if any, lies in its own payload.
  bool sections_are_files = false;
  ViewPtr root;
  std::string root_name;  ///< Of the root element, which XML has and paths leave out.
  std::optional<Version> version;
  bool version_on_root = false;  ///< Sections then have none, and only root steps apply.
  Sections sections;
  std::vector<SectionPlace> places;  ///< One for each section, unless they lie outside the root.
  std::vector<Finding> findings;
};

inline constexpr std::string_view kDuplicateSection = "duplicate-section";
inline constexpr std::string_view kDamagedPayload = "damaged-payload";

}  // namespace save
