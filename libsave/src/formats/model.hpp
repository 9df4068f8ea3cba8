// The Format interface: what each save format makes of its bytes. A Document is a handle to one.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <functional>
#include <utility>
#include "formats/payload_layout.hpp"
#include "save/document.hpp"
#include "save/wyrd.hpp"
#include "tree/value/path.hpp"
#include "tree/value/tree.hpp"
#include "tree/value/view.hpp"

namespace save {

/// Where a section lies in the root's tree.
struct SectionPlace {
  Value list;     ///< What holds it and its like.
  Value record;   ///< All of it.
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
  ViewPtr view;  ///< Only in a world, whose records are encoded from it.
};

class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// What the format itself knows of its root, written like "root" in a project file.
  virtual std::string builtin_root() const { return "{}"; }
  /// Likewise the diff rules for every payload.
  virtual std::string_view builtin_package() const { return "{}"; }

  /// Parses a payload anew. An error names the place in the save, but not the save or section.
  virtual Result<ViewPtr> payload(std::size_t index) const = 0;
  /// Two payloads with the same stored bytes are the same.
  virtual std::string_view stored_payload(std::size_t index) const {
    return places[index].payload.json();
  }
  virtual Bytes payload_text(std::size_t index) const { return bytes.share(stored_payload(index)); }
  virtual std::size_t payload_size(std::size_t index) const { return payload_text(index).size(); }
  /// `edited` was made from payload(index). Its tree, which may be large, is let go if it can be.
  SectionChange change_to(std::size_t index, const ViewPtr& edited,
                          std::optional<Version> next = {}) const {
    return {index, edited->stored(), std::move(next), world ? edited : nullptr};
  }
  /// The save's bytes with these sections changed, in order of index.
  virtual Result<Bytes> rewrite(std::span<const SectionChange> changes) const = 0;

  /// Whether or not the save has that section. Fails for an id that the format cannot have.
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
  /// For a section that belongs to an entity whose id is handed out anew by each load.
  virtual const wyrd::Record* record(std::size_t /*section*/) const { return nullptr; }

  /// Why the game could not load this save, if it has more such faults than `before` had.
  std::optional<std::string> new_fault(const Model& before) const;

  const std::string& name() const { return options.name; }
  /// The one section with this id.
  Result<std::size_t> section_index(std::string_view id) const;
  /// The same, but an error also names the save.
  Result<std::size_t> find_section(std::string_view id) const;
  /// The same slot with another text for the save, in the same format and wrappers.
  Result<Document> reread(Bytes next) const;
  /// Names the save and, if there is one, the section before the message.
  Error locate(std::optional<std::size_t> section, Error error) const;

  ReadOptions options;
  LayoutFinder find_layout;
  std::string_view format;
  Bundle bundle;
  Bytes bytes;  ///< The text, out of its wrappers.
  Bytes wrapped;
  std::vector<std::string> wrappers;
  std::function<Result<Bytes>(Bytes)> wrap;  ///< Only with wrappers.
  std::optional<World> world;  ///< With one, `root` only describes the save, and cannot be edited.
  ViewPtr root;
  std::string root_name;  ///< Of the root element, which XML has and paths leave out.
  std::optional<Version> version;
  bool version_on_root = false;  ///< Sections then have none, and only root steps apply.
  std::vector<Section> sections;
  std::vector<SectionPlace> places;  ///< One for each section, unless they lie outside the root.
  std::vector<Finding> findings;
};

/// `bundle` with `checkpoint` as its save, and without the segments that went into it.
Bundle merged_bundle(Bundle bundle, Bytes checkpoint, const World& world);

inline constexpr std::string_view kDuplicateSection = "duplicate-section";
inline constexpr std::string_view kDamagedPayload = "damaged-payload";

}  // namespace save
