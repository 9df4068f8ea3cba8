#include <fmt/core.h>

#include <algorithm>

#include "commands.hpp"
#include "render/json.hpp"
#include "render/status_text.hpp"
#include "render/values.hpp"
#include "render/world_text.hpp"

namespace savetool {
namespace {

std::string kind_text(const save::Document& document, const save::SaveCompatibilityReport& report) {
  const auto& version = report.root ? report.root->saved_version : document.version();
  if (document.world()) {
    return fmt::format("{}, tick {}", document.format(), document.world()->tick);
  }
  std::string text = std::string(document.format()) + (version ? " " + version_text(version) : "");
  const std::size_t innermost = text.size();
  for (const std::string& wrapper : document.wrappers()) {
    text.insert(innermost, " in " + wrapper);
  }
  return text;
}

std::string count_text(const save::Document& document) {
  const std::size_t sections = document.sections().size();
  if (!document.world()) {
    return sections == 0 ? "" : plural(sections, "section");
  }
  const std::size_t entities = count_entities(document);
  return fmt::format("{} of {} {}", plural(sections, "record"), entities,
                     entities == 1 ? "entity" : "entities");
}

void print_companions(const Console& out, const save::Document& document) {
  if (document.world() && !document.world()->segments.empty()) {
    out.print(fmt::format("  checkpoint at tick {}", document.world()->checkpoint_tick));
    print_segments(out, *document.world());
  }
  for (const auto& [part, bytes] : document.bundle().parts) {
    if (!part.empty() && !save::Bundle::log_start(part)) {
      out.print(fmt::format("  companion {}, {}", part, size_text(bytes.size())));
    }
  }
}

void print_sections(const Context& context, const save::Document& document,
                    const save::SaveCompatibilityReport& report) {
  std::vector<Line> rows;
  const auto add_status = [&](const save::PackageSectionRestoreResult& result) {
    rows.back().push_back(status_span(result.status));
    rows.back().push_back({is_failure(result.status) ? "" : result.detail, Style::Dim});
  };
  if (report.root && report.root->status != save::PackageSectionRestoreStatus::Restored) {
    rows.push_back({{"root"}, {version_text(report.root->saved_version)}, {""}});
    add_status(*report.root);
  }
  const StatusIndex statuses(report, context.has_project());
  const auto add_row = [&](Line row, const save::Section& section) {
    rows.push_back(std::move(row));
    if (const auto* result = statuses.find(section.id);
        result != nullptr && (section.version || is_failure(result->status))) {
      add_status(*result);
    }
  };
  if (document.world()) {
    for (const TypeCount& type : count_types(document)) {
      add_row({{type.first->owner},
               {plural(type.count, type.first->note)},
               {size_text(type.bytes)},
               {version_text(type.first->version)}},
              *type.first);
    }
  } else {
    for (const save::Section& section : document.sections()) {
      add_row({{section.id},
               {section.version ? version_text(section.version) : section.note},
               {size_text(document.payload_size(section))}},
              section);
    }
  }
  context.out().print_table(std::move(rows));
}

// A plain save has no sections, and shows the top of its tree instead.
void print_members(const Console& out, const save::Document& document) {
  constexpr std::size_t kMostShown = 30;
  const auto members = document.get({"*"});
  if (!members) {
    return;
  }
  std::vector<Line> rows;
  for (std::size_t i = 0; i < std::min(members->size(), kMostShown); ++i) {
    const save::FoundValue& member = (*members)[i];
    rows.push_back({{member.path},
                    {size_text(member.json.size())},
                    {value_text(member.json, Length::Short), Style::Dim}});
  }
  out.print_table(std::move(rows));
  if (members->size() > kMostShown) {
    out.print(fmt::format("  and {} more", members->size() - kMostShown));
  }
}

void print_save(const Context& context, const save::Document& document,
                const save::SaveCompatibilityReport& report, const Outline& outline) {
  const Console out = context.out();
  const std::string count = count_text(document);
  out.print({{document.name(), Style::Bold},
             {fmt::format(": {}, {}{}", kind_text(document, report),
                          size_text(document.bytes().size()), count.empty() ? "" : ", " + count)}});
  print_sections(context, document, report);
  if ((document.format() == "json" || document.format() == "es3" || document.format() == "xml") &&
      outline.tree.empty() && outline.sizes.empty()) {
    print_members(out, document);
  }
  print_companions(out, document);
  std::vector<save::Finding> problems = report.findings;
  std::erase_if(problems, [](const auto& found) { return found.severity == save::Severity::Info; });
  print_findings(out, problems);
  print_outline(out, outline);
}

Line slot_row(const save::Slot& slot, const save::Document& document,
              const save::SaveCompatibilityReport& report) {
  Span state{""};
  if (const save::Finding* error = save::first_error(report.findings)) {
    state = {finding_text(*error), Style::Bad};
  } else if (std::ranges::count(report.findings, "needs-migration", &save::Finding::code) > 0) {
    state = {"needs migration", Style::Changed};
  }
  return {{slot.id().name},
          {kind_text(document, report)},
          {size_text(document.bytes().size())},
          {count_text(document)},
          state};
}

save::Result<Outline> outline_of(const Context& context, const InspectOptions& options,
                                 const save::Document& document) {
  SAVE_TRY(tree, options.depth ? tree_of(document, context.project(), *options.depth, options.all)
                               : std::vector<TreeLine>());
  SAVE_TRY(sizes, options.sizes ? sizes_of(document, context.project(), options.all)
                                : std::vector<PathSize>());
  return Outline{std::move(tree), std::move(sizes)};
}

// For git, so it neither names a single save nor judges it.
Outcome print_flat(Context& context, const save::Slot& slot, bool is_one_of_several) {
  SAVE_TRY(document, slot.load(context.read_options(slot)));
  std::vector<save::FoundValue> values;
  const Console out = context.out();
  const std::string prefix = is_one_of_several ? slot.location() + ": " : "";
  SAVE_CHECK(for_each_flat(document, context.project(), [&](const save::FoundValue& value) {
    out.print(prefix + value.path + " = " + value.json);
    if (context.options().json) {
      values.push_back(value);
    }
  }));
  context.report([&] { return get_json(slot.location(), values); });
  return Exit::Done;
}

Outcome inspect_location(Context& context, const InspectOptions& options,
                         const std::string& location) {
  SAVE_TRY(store, context.open(location));
  SAVE_TRY(slots, context.select(store));
  if (options.flat) {
    return context.for_each(slots, [&](const save::Slot& slot) {
      return print_flat(context, slot, !store.names_one_slot() || options.saves.size() > 1);
    });
  }
  const bool in_detail = store.names_one_slot() || options.depth || options.sizes;
  std::vector<Line> rows;
  const Exit exit = context.for_each(slots, [&](const save::Slot& slot) -> Outcome {
    rows.push_back({{slot.id().name}, {"unreadable", Style::Bad}});
    SAVE_TRY(document, slot.load(context.read_options(slot)));
    SAVE_TRY(report, save::validate(document, context.project(), context.step_options()));
    SAVE_TRY(outline, outline_of(context, options, document));
    context.report([&] { return inspect_json(document, report, context.has_project(), outline); });
    rows.back() = slot_row(slot, document, report);
    if (in_detail) {
      print_save(context, document, report, outline);
    }
    return report.valid() ? Exit::Done : Exit::No;
  });
  if (!in_detail) {
    context.out().print(
        {{save::redact(location), Style::Bold}, {": " + plural(slots.size(), "slot")}});
    context.out().print_table(std::move(rows));
  }
  return exit;
}

}  // namespace

Outcome run_inspect(Context& context, const InspectOptions& options) {
  Exit worst = Exit::Done;
  for (const std::string& location : options.saves) {
    worst = std::max(worst, context.settle(location, inspect_location(context, options, location)));
  }
  return worst;
}

}  // namespace savetool
