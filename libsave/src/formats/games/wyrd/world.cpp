#include "formats/games/wyrd/world.hpp"
#include "formats/declarations.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <set>
#include <utility>

#include "base/encodings.hpp"
#include "base/error.hpp"
#include "base/interner.hpp"
#include "base/strings.hpp"
#include "formats/conventions/table.hpp"
#include "formats/formats.hpp"
#include "formats/games/wyrd/codec.hpp"
#include "formats/games/wyrd/frames.hpp"
#include "formats/games/wyrd/identity.hpp"
#include "formats/games/wyrd/merge.hpp"
#include "formats/games/wyrd/states.hpp"
#include "tree/json/json_view.hpp"
#include "tree/value/builder.hpp"

namespace save::wyrd {
namespace {

bool starts_like_json(std::string_view payload) {
  return payload == "{}" || payload.starts_with("{\"");
}

// No header says whether a file's payloads are JSON or binary, so each is tested.
bool is_json(const Bytes& payload) {
  return starts_like_json(payload.view()) && read_json(payload);
}

Result<Tree> as_bytes(std::string_view payload) {
  TreeBuilder builder(kJsonRules);
  builder.open(Kind::Object);
  builder.name("bytes");
  builder.bytes(payload);
  builder.close();
  return builder.finish();
}

// A section's id leaves out the record's kind and separates its fields with slashes. Two ids can
// therefore clash only if a type has a slash, or is used for two kinds of record.
bool ids_may_clash(std::span<const Record> records) {
  std::map<std::string_view, RecordKind> kinds;
  return std::ranges::any_of(records, [&](const Record& record) {
    const auto [known, is_new] = kinds.try_emplace(record.type, record.kind);
    return is_new ? holds_any_of(record.type, "/") : known->second != record.kind;
  });
}

class WorldModel final : public Model {
 public:
  Result<void> index(Merged merged) {
    bytes = std::move(merged.checkpoint);
    findings = std::move(merged.findings);
    world_ = std::move(merged.world);
    root_is_synthetic = sections_are_records = true;
    SAVE_TRY(top, read_json_view(fmt::format(R"({{"tick":{}}})", world_->tick), {}));
    root = top;
    std::size_t repeats = 0;
    SAVE_CHECK(walk_checkpoint(
        bytes.view(), [&](const Record&, std::string_view) { ++repeats; }, Checksums::Trust));
    records_.reserve(repeats);
    frames_.reserve(repeats);
    Interner<KeyOf, Hash> seen(repeats);
    const auto add = [&](const Record& record, std::string_view frame) {
      const std::size_t index = seen.add({&records_.emplace_back(record)});
      frames_.push_back(frame);
      if (index + 1 < records_.size()) {
        records_[index] = record;
        frames_[index] = frame;
        records_.pop_back();
        frames_.pop_back();
      }
    };
    SAVE_CHECK(walk_checkpoint(bytes.view(), add, Checksums::Trust));
    repeats -= records_.size();
    if (repeats > 0) {
      findings.push_back({"repeated-record",
                          Severity::Warning,
                          {},
                          {},
                          fmt::format("the checkpoint repeats {}; the last of each counts",
                                      counted(repeats, "record"))});
    }
    if (applied() > 0) {
      findings.push_back(
          {"log-applied",
           Severity::Info,
           {},
           {},
           fmt::format("this is the state at tick {}: the checkpoint of tick {}, and {}",
                       world_->tick, world_->checkpoint_tick, counted(applied(), "log record"))});
    }
    sections.make_on_demand(records_.size(), [this](std::size_t index) {
      const Record& record = records_[index];
      const std::string type(record.type);
      return Section{record.entity.text() + '/' + type +
                         (record.kind == RecordKind::Relation ? '/' + record.target.text() : ""),
                     type, record.hash ? std::optional(Version::hash(*record.hash)) : std::nullopt,
                     std::string(kind_of(index))};
    });
    if (ids_may_clash(records_)) {
      find_duplicates(*this);
    }
    return {};
  }

  std::span<const Record> records() const { return records_; }
  std::string_view kind_of(std::size_t section) const override {
    constexpr std::array kKinds{"component", "relation", "tag"};
    return kKinds[static_cast<std::size_t>(records_[section].kind)];
  }
  const std::optional<World>& log_summary() const override { return world_; }

  std::vector<std::pair<std::string_view, Version>> owner_versions() const override {
    std::set<std::pair<std::uint32_t, std::string_view>> seen;
    std::vector<std::pair<std::string_view, Version>> versions;
    for (const Record& each : records_) {
      if (each.hash && seen.insert({*each.hash, each.type}).second) {
        versions.emplace_back(each.type, Version::hash(*each.hash));
      }
    }
    return versions;
  }

  EntityRenaming match_entities(const Model& later, const std::string& key) const override {
    return rename_entities(records_, records_of(later), key);
  }

  SectionIdentity identity_of(std::size_t section, const EntityRenaming& renaming,
                              const std::string& key) const override {
    return identity_of_record(*this, section, renaming, key);
  }

  Result<bool> for_each_state(const std::string& section,
                              const StateVisitor& visit) const override {
    if (world_->tick <= world_->checkpoint_tick) {
      return false;
    }
    SAVE_CHECK(visit_states(*this, section, visit));
    return true;
  }

  Bundle bundle_with(Bytes stored) const override {
    return merged_bundle(bundle, std::move(stored), *world_);
  }

  // Includes the schema hash before the payload, since that chooses the layout. A tag has neither.
  std::string_view stored_payload(std::size_t index) const override {
    constexpr std::size_t kValueHeaderSize = 9;
    const Record& stored = *record(index);
    return stored.kind == RecordKind::Tag
               ? std::string_view()
               : std::string_view(stored.payload.begin() - kValueHeaderSize, stored.payload.end());
  }

  std::size_t payload_size(std::size_t index) const override {
    return record(index)->payload.size();
  }

  Bytes payload_text(std::size_t index) const override {
    const Result<Tree> tree = decoded(*record(index));
    return tree ? tree->text : as_bytes(record(index)->payload)->text;
  }

  Result<ViewPtr> payload(std::size_t index) const override {
    SAVE_TRY(tree, decoded(*record(index)));
    tree.conventions = conventions();
    return json_view_of(std::move(tree));
  }

  Result<Bytes> rewrite(std::span<const SectionChange> changes) const override {
    std::vector<Splice> splices;
    for (const SectionChange& change : changes) {
      const std::string_view frame = frames_[change.index];
      const auto begin = static_cast<std::size_t>(frame.data() - bytes.view().data());
      Result<std::string> next = new_frame(change);
      if (!next) {
        Error error = next.error();
        error.section = sections[change.index].id;
        return error;
      }
      splices.push_back({begin, begin + frame.size(), std::move(*next)});
    }
    put_in_order(splices);
    return Bytes(apply_splices(bytes.view(), splices));
  }

  std::vector<Finding> check() const override {
    if (bundle.find(Bundle::kMain) == nullptr) {
      return {{"load-failure",
               Severity::Error,
               {},
               {},
               "the game's load reads only the checkpoint, and there is none; compact makes one"}};
    }
    if (applied() == 0) {
      return {};
    }
    return {
        {"log-not-merged",
         Severity::Warning,
         {},
         {},
         fmt::format("the game's load never reads the log, and would miss {}; compact merges them",
                     counted(applied(), "record"))}};
  }

 private:
  std::size_t applied() const {
    std::size_t count = 0;
    for (const LogSegment& segment : world_->segments) {
      count += segment.applied;
    }
    return count;
  }

  const Record* record(std::size_t section) const { return &records_[section]; }
  const Layout* layout_of(const Record& of) const {
    return options.project.declarations().layout_of(of.type, of.hash);
  }

  Result<Tree> decoded(const Record& of) const {
    if (of.kind == RecordKind::Tag) {
      return read_json(std::string("{}"));
    }
    if (Result<Tree> json =
            starts_like_json(of.payload) ? read_json(bytes.share(of.payload)) : Error{}) {
      return json;
    }
    const Layout* layout = layout_of(of);
    return layout == nullptr ? as_bytes(of.payload) : decode_payload(of.payload, *layout);
  }

  // The reverse of decoded(): `next` has the new hash, which may choose another layout.
  Result<std::string> encoded(const Record& old, const Record& next, const View& edited) const {
    if (old.kind == RecordKind::Tag) {
      return fail(ErrorCode::Refused, "a tag holds no value");
    }
    if (is_json(bytes.share(old.payload))) {
      const Bytes json = is_json(edited.stored()) ? edited.stored() : save::compact(edited.root());
      return is_json(json) ? Result<std::string>(std::string(json.view()))
                           : fail(ErrorCode::Refused, "a payload must be an object");
    }
    const Layout* from = layout_of(old);
    const Layout* to = layout_of(next);
    if (from != nullptr && to != nullptr) {
      StoredStrings strings;
      SAVE_CHECK(decode_payload(old.payload, *from, &strings));
      return encode_payload(edited.root(), *to, strings);
    }
    const Value hex = edited.root().member("bytes");
    const auto raw =
        hex.is(Kind::String) && edited.root().size() == 1 ? from_hex(hex.text()) : std::nullopt;
    if (!raw) {
      return fail(
          ErrorCode::Refused,
          R"(the project file gives {} no layout{}, so its payload must be {{"bytes": "HEX"}})",
          old.type, from != nullptr && next.hash ? " for " + Version::hash(*next.hash).text() : "");
    }
    if (to != nullptr) {
      SAVE_CHECK(decode_payload(*raw, *to));
    }
    return *raw;
  }

  Result<std::string> new_frame(const SectionChange& change) const {
    const Record& old = *record(change.index);
    Record next = old;
    if (change.version) {
      const std::int64_t hash = change.version->number().value_or(-1);
      if (hash < 0 || hash > std::numeric_limits<std::uint32_t>::max()) {
        return fail(ErrorCode::Refused, "{} is not a schema hash", change.version->text());
      }
      next.hash = static_cast<std::uint32_t>(hash);
    }
    SAVE_TRY(stored, encoded(old, next, *change.view));
    next.payload = stored;
    std::string frame;
    append_record(frame, next);
    return frame;
  }

  std::optional<World> world_;
  std::vector<Record> records_;
  std::vector<std::string_view> frames_;  // One for each record.
};

}  // namespace

Result<std::unique_ptr<Model>> read_world(const Bundle& bundle, const ReadOptions& options) {
  SAVE_TRY(merged, merge(bundle, options.tick));
  auto model = std::make_unique<WorldModel>();
  SAVE_CHECK(model->index(std::move(merged)));
  return std::unique_ptr<Model>(std::move(model));
}

std::span<const Record> records_of(const Model& model) {
  const auto* world = dynamic_cast<const WorldModel*>(&model);
  return world == nullptr ? std::span<const Record>() : world->records();
}

}  // namespace save::wyrd
