#include "runtime/slots/saving.hpp"

#include <algorithm>
#include <utility>

#include "backends/file/screenshots.hpp"
#include "base/error.hpp"
#include "base/guarded.hpp"
#include "base/hash.hpp"
#include "base/strings.hpp"
#include "formats/model.hpp"
#include "project/project_data.hpp"
#include "runtime/slots/existing_save.hpp"
#include "runtime/slots/generations.hpp"

namespace save {
namespace {

std::optional<int> index_of_slot(std::string_view name) {
  constexpr std::string_view kNumbered = "savegame_slot_";
  return name.starts_with(kNumbered) ? parse_integer<int>(name.substr(kNumbered.size()))
                                     : std::nullopt;
}

// A generation is never restored in place, so it needs no backup of its own.
Result<void> write_generation(const Slot& slot, Bundle bundle) {
  bundle.interrupted = false;
  SAVE_CHECK(slot.put(bundle, {.overwrite = true, .backup = Backup::Skip}));
  return {};
}

class SaveWriter {
 public:
  SaveWriter(const GameStore& store, Playthrough& playthrough, SaveRequest& request,
             OpenedSlot main, std::vector<Relative> relatives)
      : store_(store),
        storage_(store.storage()),
        playthrough_(playthrough),
        request_(request),
        main_(std::move(main)),
        relatives_(std::move(relatives)),
        is_own_(playthrough.owns(request.slot, main_)) {}

  Result<void> check_allowed() const {
    if (request_.replace == Replace::AnySave) {
      return {};
    }
    SAVE_CHECK(playthrough_.check_replaceable(request_.slot, main_));
    const bool has_used_slot = std::ranges::any_of(playthrough_.own_saves, [&](const auto& own) {
      return split_slot_name(own.first, storage_.settings).main == request_.slot;
    });
    if (main_.save() == nullptr && !has_used_slot) {
      const Result<void> unused = check_no_generations(store_, request_.slot, relatives_);
      return unused ? unused : with_way_to_replace(unused.error());
    }
    return {};
  }

  Result<CaptureReport> write(Capture& capture, StorageState& state) {
    const std::string name =
        request_.is_autosave
            ? next_to_replace(relatives_, Generation::Autosave, storage_.settings.autosaves).name
            : request_.slot;
    Bundle next = is_own_ ? *main_.current : Bundle();
    playthrough_.retired.absorb(request_.slot, next);
    if (request_.is_autosave) {
      next.parts.erase(Bundle::kGameBackup);
    }
    SAVE_TRY(plain,
             capture.encode(*storage_.format, storage_.project, storage_.settings.pretty_print));
    SAVE_TRY(stamped, stamp(plain, capture, next));
    SAVE_TRY(report, capture.finish(stamped, storage_.settings));
    next.parts[Bundle::kMain] = report.root.bytes();
    SAVE_TRY(whole, playthrough_.retired.with_all(std::move(next)));

    state = StorageState::Unknown;
    playthrough_.own_saves[name].insert(digest(report.root.bytes().view()));
    playthrough_.retired.mark_seen(name, whole);
    if (request_.is_autosave) {
      SAVE_TRY(slot, store_.slot(name));
      SAVE_CHECK(write_generation(slot, whole));
      playthrough_.allow_replacing(request_.slot, main_);
    } else {
      if (const Result<void> kept = keep_generation(report.root.bytes()); !kept) {
        report.findings.push_back(to_finding("backup-failed", Severity::Warning, {}, kept.error()));
      }
      SAVE_CHECK(replace_main(whole));
    }
    playthrough_.retired.mark_written(name, whole);
    playthrough_.mark_own(name, report.root.bytes());
    return std::move(report);
  }

 private:
  // bksavegame keeps its screenshot in a file beside the save, which is found only if the save is
  // plain XML. So this puts the image in the bundle for a plain save, and in the summary for a
  // compressed or encrypted one.
  void place_screenshot(const Capture& capture, SlotSummary& summary, Bundle& next) const {
    if (storage_.format != &kBksavegameRoots) {
      return;
    }
    const auto old = std::ranges::find_if(
        next.parts, [](const auto& part) { return is_screenshot(part.first); });
    const bool is_plain = capture.base->wrappers().empty() && !storage_.settings.compress &&
                          storage_.settings.password.empty();
    if (!capture.summary && old != next.parts.end()) {
      if (is_plain) {
        return;
      }
      summary.thumbnail = old->second.view();
    }
    std::erase_if(next.parts, [](const auto& part) { return is_screenshot(part.first); });
    if (is_plain && !summary.thumbnail.empty()) {
      const std::string ending = summary.thumbnail.starts_with("\xFF\xD8") ? ".jpg" : ".png";
      next.parts[Bundle::kScreenshot + ending] = std::exchange(summary.thumbnail, {});
    }
  }

  Result<Document> stamp(const Document& plain, const Capture& capture, Bundle& next) const {
    const SlotMetadata old = metadata_of(plain, *storage_.format);
    SlotSummary summary = capture.summary.value_or(old.summary);
    place_screenshot(capture, summary, next);
    std::uint64_t serial = old.serial;
    for (const Relative& each : relatives_) {
      serial = std::max(serial, each.metadata ? each.metadata->serial : 0);
    }
    const std::optional<int> index = index_of_slot(request_.slot);
    const std::string usual_name = index ? fmt::format("Slot {}", *index) : "";
    if (summary.display_name.empty() ||
        (!capture.summary && matches_glob("Slot *", summary.display_name))) {
      summary.display_name = usual_name;
    }
    // A save that changes nothing writes nothing, and so does not push out a backup.
    const bool is_same =
        is_own_ && !request_.is_autosave && serial == old.serial &&
        capture.base->bytes() == *main_.save() && plain.bytes() == capture.base->model().bytes &&
        (!capture.summary || summary == old.summary) && summary.thumbnail == old.summary.thumbnail;
    // The project's root schema may forbid the metadata member, so it is not added unless the game
    // needs it.
    const bool is_unwanted = !storage_.project.data().root.ladder.schemas.empty() &&
                             old.serial == 0 && !capture.summary && relatives_.empty();
    if (is_same || is_unwanted) {
      return plain;
    }
    if (!relatives_.empty() && main_.save() != nullptr) {
      const Result<SlotMetadata> stored = store_.metadata(request_.slot);
      serial = std::max(serial, stored ? stored->serial : 0);
    }
    return with_metadata(plain, *storage_.format, index, serial + 1, summary);
  }

  Result<void> keep_generation(const Bytes& replacement) const {
    const int count = storage_.settings.backups;
    if (count <= 0 || main_.save() == nullptr || *main_.save() == replacement ||
        (!is_own_ && !store_.parse(main_))) {
      return {};
    }
    // A write that failed, or was killed, may have copied this save already.
    const Result<SlotMetadata> own = store_.metadata(request_.slot);
    const auto twin = std::ranges::find_if(relatives_, [&](const Relative& each) {
      return own && each.kind == Generation::Backup && each.metadata &&
             each.metadata->serial == own->serial && each.metadata->saved_at == own->saved_at;
    });
    SAVE_TRY(slot, store_.slot(twin != relatives_.end()
                                   ? twin->name
                                   : next_to_replace(relatives_, Generation::Backup, count).name));
    Bundle copy = *main_.current;
    copy.parts[Bundle::kMain] = *main_.save();
    copy.parts.erase(Bundle::kGameBackup);
    return write_generation(slot, std::move(copy));
  }

  Result<void> replace_main(const Bundle& next) {
    // A game that treats a failed load as a fresh start would overwrite the previous playthrough,
    // so a copy of that is set aside.
    if (!request_.is_selected && is_own_ && !request_.has_kept_copy) {
      SAVE_CHECK(SlotAccess::commit(main_.slot, {.slot = main_.slot.id(),
                                                 .next = next,
                                                 .previous = main_.current,
                                                 .sound_backup = main_.current}));
      request_.has_kept_copy = next != main_.current;
      return {};
    }
    if (main_.save() != nullptr) {
      return write_over(main_.slot, main_.current, next, request_.replace, is_own_);
    }
    // What is left of a lost save may be replaced once the game has fallen back to another.
    SAVE_TRY(is_free,
             !main_.current ||
                     split_slot_name(playthrough_.latest, storage_.settings).main == request_.slot
                 ? true
                 : main_.is_unused());
    return write_over(main_.slot, std::nullopt, next,
                      main_.current && is_free ? Replace::AnySave : request_.replace, false);
  }

  const GameStore& store_;
  const Storage& storage_;
  Playthrough& playthrough_;
  SaveRequest& request_;
  OpenedSlot main_;
  std::vector<Relative> relatives_;
  bool is_own_;
};

}  // namespace

Result<CaptureReport> write_save(const Storage& storage, Playthrough& playthrough,
                                 SaveRequest& request, const std::function<Capture&()>& gather) {
  StorageState state = StorageState::Unchanged;
  return in_backend(state, [&]() -> Result<CaptureReport> {
    SAVE_TRY(store, GameStore::open(storage));
    SAVE_TRY(main, store.read(request.slot));
    SAVE_TRY(relatives, relatives_of(store, request.slot));
    SaveWriter writer(store, playthrough, request, std::move(main), std::move(relatives));
    SAVE_CHECK(writer.check_allowed());
    SAVE_TRY(report, writer.write(gather(), state));
    if (!request.is_selected) {
      report.findings.push_back(
          {.code = "saved-to-earlier-slot",
           .severity = Severity::Warning,
           .message = fmt::format("the selected slot failed to load, so this playthrough was saved "
                                  "in its own slot, {}; new_game() starts one in the selected slot",
                                  request.slot)});
    }
    return std::move(report);
  });
}

}  // namespace save
