#include <fmt/core.h>

#include <set>
#include <utility>

#include "commands.hpp"
#include "render/values.hpp"
#include "slot_loop.hpp"
#include "where.hpp"
#include "written.hpp"

namespace savetool {
namespace {

void print_assignments(const Console& out, const std::vector<save::Assignment>& assignments) {
  std::vector<Line> rows;
  rows.reserve(assignments.size());
  for (const save::Assignment& each : assignments) {
    if (each.old_value) {
      rows.push_back({{"~ " + path_text(each.path), Style::Changed},
                      {transition_text(*each.old_value, each.new_value, Length::Short)}});
    } else {
      rows.push_back({{"+ " + path_text(each.path), Style::Good},
                      {value_text(each.new_value, Length::Short) + "  (new)"}});
    }
  }
  out.print_table(std::move(rows));
}

std::string_view type_of_json(std::string_view json) {
  switch (json.empty() ? '"' : json.front()) {
    case '"': return "text";
    case '{': return "an object";
    case '[': return "a list";
    case 'n': return "null";
    case 't':
    case 'f': return "a boolean";
    default: return "a number";
  }
}

class Setter {
 public:
  Setter(Context& context, const SetOptions& options, const save::Store& store)
      : context_(context),
        options_(options),
        fixed_(store.names_one_slot() ? std::nullopt : save::fixed_part(options.address.path)),
        loop_(context, store) {}

  Outcome run() {
    SAVE_CHECK(where_.parse(options_.where, options_.address.section));
    SAVE_CHECK(loop_.write_to(options_.destination));
    loop_.name_run("set", options_.address.section.value_or("") + ' ' + options_.address.path +
                              ' ' + options_.value + options_.where.value_or(""));
    SAVE_TRY(exit, loop_.run_edits([&](const auto&... about) { return plan(about...); }));
    // A path that leads nowhere in any slot may be misspelled.
    if (first_miss_ && !has_fixed_part_) {
      return *first_miss_;
    }
    if (first_miss_ && !has_target_) {
      context_.printer.warn("the path matches nothing in any slot. In the first slot: " +
                            first_miss_->message);
    }
    return where_.finish(context_, exit);
  }

 private:
  save::Result<SlotLoop::Plan> plan(const save::Slot& slot, const save::Slot& place,
                                    const save::Bundle& bundle) {
    SAVE_TRY(document, save::Document::parse(bundle, context_.loader.read_options(slot)));
    SAVE_TRY(left_out, where_.leave_out(document));
    if (left_out && !loop_.copies_unchanged(*left_out)) {
      return std::move(*left_out);
    }
    const save::EditedDocument same{document, {}};
    const auto tried = left_out ? same : document.set(options_.address, options_.value);
    // In a store, many saves have no item that a wildcard or a selector picks.
    if (!tried && (!fixed_ || tried.error().code != save::ErrorCode::NotFound)) {
      return tried.error();
    }
    const save::EditedDocument& edited = tried ? *tried : same;
    const bool has_fixed_part = tried || document.get({*fixed_, options_.address.section});
    if (!edited.assignments.empty() && !options_.destination.output &&
        context_.loader.must_keep_as_settings(loop_.store(), slot, bundle, document.format())) {
      return may_be_settings(slot);
    }
    SAVE_TRY(next, to_write(slot, place, options_.destination, bundle, edited.document));
    return SlotLoop::Plan{
        [this, &slot, document, result = edited.document, has_fixed_part,
         changes = edited.assignments, miss = tried ? std::nullopt : std::optional(tried.error())](
            const SlotLoop::Stored& written) {
          has_fixed_part_ = has_fixed_part_ || has_fixed_part;
          has_target_ = has_target_ || !changes.empty();
          first_miss_ = first_miss_ ? first_miss_ : miss;
          for (const save::Finding& finding : result.findings()) {
            if (finding.code == "stale-checksum" && written) {
              context_.printer.announce(slot.location(), {&finding, 1});
            }
          }
          return show(slot, document, changes, written);
        },
        next};
  }

  Outcome show(const save::Slot& slot, const save::Document& document,
               const std::vector<save::Assignment>& changes, const SlotLoop::Stored& written) {
    context_.printer.announce(slot.location(), document.findings());
    SAVE_CHECK(written);
    context_.printer.report(
        [&] { return save::JsonReports::set(slot.location(), changes, *written); });
    // If the sections have their own versions, the game reads only those, and would miss a value in
    // the root.
    const bool has_payloads = !document.sections().empty() && document.sections()[0].version;
    if (!options_.address.section && has_payloads && !changes.empty() &&
        !changes.front().old_value) {
      context_.printer.warn(
          "this adds a value to the root, outside every section. To change a section, add "
          "--section ID");
    }
    warn_of_types(slot, changes);
    const bool is_one = loop_.store().names_one_slot();
    if (!is_one && !changes.empty() && !changes.front().old_value &&
        !changes.front().path.ends_with(']') && !std::exchange(has_added_, true)) {
      context_.printer.warn(
          fmt::format("{} has no {}, so this adds it; if the path is misspelled, savetool restore "
                      "undoes the run",
                      slot.location(), path_text(changes.front().path)));
    }
    if (is_one || !changes.empty()) {
      const Console out = loop_.out();
      if (!is_one) {
        out.print(slot.location(), Style::Bold);
      }
      print_assignments(out, changes);
      print_written(out, *written, options_.destination.in_place);
    }
    return Exit::Done;
  }

  // The new value is the same everywhere, so there is one warning for each type that it replaces.
  void warn_of_types(const save::Slot& slot, const std::vector<save::Assignment>& changes) {
    for (const save::Assignment& each : changes) {
      const std::string_view type = type_of_json(each.new_value);
      const std::string_view old = each.old_value ? type_of_json(*each.old_value) : type;
      if (old != type && replaced_types_.insert(old).second) {
        context_.printer.warn(fmt::format(
            "{}: this changes the type of {} from {} to {}, which the game may not read",
            slot.location(), path_text(each.path), old, type));
      }
    }
  }

  Context& context_;
  const SetOptions& options_;
  std::optional<std::string> fixed_;  // Set for a store, if the path picks among items.
  SlotLoop loop_;
  Where where_;
  std::set<std::string_view> replaced_types_;
  std::optional<save::Error> first_miss_;
  bool has_fixed_part_ = false;
  bool has_target_ = false;
  bool has_added_ = false;
};

}  // namespace

Outcome run_set(Context& context, const SetOptions& options) {
  SAVE_TRY(store, options.where ? context.loader.open(options.save)
                                : context.loader.open_selected(options.save));
  return Setter(context, options, store).run();
}

}  // namespace savetool
