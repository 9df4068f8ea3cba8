#include "render/diff_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "render/status_text.hpp"
#include "render/values.hpp"

namespace savetool {
namespace {

using Operation = save::SaveDiffOperation;

constexpr std::size_t kWidestPath = 64;

bool is_real(const save::Change& change) {
  return !change.noise;
}

bool is_one_sided(const save::SaveDiffEntry& entry) {
  return entry.operation == Operation::Added || entry.operation == Operation::Removed;
}

// Whether the entry differs by more than noise.
bool really_differs(const save::SaveDiffEntry& entry) {
  return is_one_sided(entry) || std::ranges::any_of(entry.changes, is_real) ||
         (entry.operation == Operation::Modified && entry.old_version != entry.new_version);
}

Span sign_of(Operation operation) {
  if (operation == Operation::Modified) {
    return {"  ~ ", Style::Changed};
  }
  return operation == Operation::Added ? Span{"  + ", Style::Good} : Span{"  - ", Style::Bad};
}

std::string versions_of(const save::SaveDiffEntry& entry) {
  if (is_one_sided(entry) || entry.old_version == entry.new_version) {
    return version_text(entry.new_version ? entry.new_version : entry.old_version);
  }
  const auto text = [](const auto& version) { return version ? version_text(version) : "none"; };
  return text(entry.old_version) + " -> " + text(entry.new_version);
}

std::string with_label(const std::string& text, const std::string& label) {
  return label.empty() ? text : text + " (" + label + ')';
}

struct Row {
  Operation operation;
  std::string path;
  std::string text;
  std::string remark{};
};

// What goes under one heading: the root, a section, or all the records of an entity.
struct Block {
  std::string title;
  std::vector<std::string> notes{};
  std::vector<Row> rows{};
};

class BlockBuilder {
 public:
  explicit BlockBuilder(DiffStyle style)
      : style_(style), length_(style.full_values ? Length::Full : Length::Short) {}

  std::vector<Block> build(std::span<const save::SaveDiffEntry> entries) {
    for (const save::SaveDiffEntry& entry : entries) {
      if (really_differs(entry) || (style_.list_noise && !entry.changes.empty())) {
        add(entry);
      }
    }
    return std::move(blocks_);
  }

 private:
  void add(const save::SaveDiffEntry& entry) {
    const std::string id = entry.section.value_or("root");
    const std::string versions = versions_of(entry);
    // Under an entity, a row starts with the rest of its section's id.
    const std::string record = entry.entity.empty() ? "" : id.substr(entry.entity.size() + 1);
    const std::string title = entry.entity.empty()
                                  ? id + (versions.empty() ? "" : " " + versions)
                                  : with_label("entity " + entry.entity, entry.entity_label);
    if (entry.entity.empty() || blocks_.empty() || blocks_.back().title != title) {
      blocks_.push_back({title});
    }
    Block& block = blocks_.back();
    const std::string prefix = record.empty() ? "" : record + ' ';
    for (const save::ListMatch& match : entry.matches) {
      block.notes.push_back(fmt::format("{}{} matched by {}{}", prefix,
                                        match.path.empty() ? "items" : match.path, match.key,
                                        match.inferred ? " (inferred)" : ""));
    }
    if (is_one_sided(entry)) {
      const bool added = entry.operation == Operation::Added;
      const save::Bytes payload =
          (added ? entry.new_value : entry.old_value).value_or(save::Bytes());
      block.rows.push_back({entry.operation,
                            !record.empty() ? record
                            : added         ? "(section added)"
                                            : "(section removed)",
                            payload.view() == "{}" ? ""
                            : style_.full_values || entry.summary.empty()
                                ? value_text(payload.view(), length_)
                                : entry.summary});
    } else if (!record.empty() && entry.old_version != entry.new_version) {
      block.rows.push_back({Operation::Modified, record, "schema hash " + versions});
    }
    for (const save::Change& change : entry.changes) {
      if (style_.list_noise || is_real(change)) {
        block.rows.push_back({change.operation, prefix + path_text(change.path), describe(change),
                              change.noise ? fmt::format("  ({})", to_string(*change.noise)) : ""});
      }
    }
  }

  std::string describe(const save::Change& change) const {
    if (change.old_value && change.new_value) {
      return change.old_label.empty() && change.new_label.empty()
                 ? transition_text(*change.old_value, *change.new_value, length_)
                 : with_label(value_text(*change.old_value, length_), change.old_label) + " -> " +
                       with_label(value_text(*change.new_value, length_), change.new_label);
    }
    const std::optional<std::string>& value =
        change.old_value ? change.old_value : change.new_value;
    return value && (style_.full_values || change.summary.empty()) ? value_text(*value, length_)
                                                                   : change.summary;
  }

  DiffStyle style_;
  Length length_;
  std::vector<Block> blocks_;
};

void print_blocks(const Console& out, const std::vector<Block>& blocks) {
  constexpr std::size_t kNoteIndent = 12;
  std::size_t width = 0;
  for (const Block& block : blocks) {
    for (const Row& row : block.rows) {
      width = std::max(width, width_of(row.path) <= kWidestPath ? width_of(row.path) : 0);
    }
  }
  for (const Block& block : blocks) {
    std::string title = block.title;
    for (const std::string& note : block.notes) {
      out.print({{title, Style::Bold},
                 {padded(title, width + kNoteIndent).substr(title.size()) + "   "},
                 {note, Style::Dim}});
      title.clear();
    }
    if (block.notes.empty()) {
      out.print(title, Style::Bold);
    }
    for (const Row& row : block.rows) {
      out.print({sign_of(row.operation),
                 {row.text.empty() ? row.path : padded(row.path, width) + "   " + row.text},
                 {row.remark, Style::Dim}});
    }
  }
}

struct Tally {
  explicit Tally(const save::SaveDiffReport& report) {
    for (const save::SaveDiffEntry& entry : report.entries) {
      add(entry);
    }
  }

  void add(const save::SaveDiffEntry& entry) {
    std::size_t real = is_one_sided(entry) ? 1 : 0;
    for (const save::Change& change : entry.changes) {
      ++(change.noise ? noise[*change.noise] : real);
    }
    changes += real;
    if (!entry.section) {
      root_changed = real > 0;
      return;
    }
    // A new version alone is a change of the root's, unless the root was left out.
    const bool rehashed =
        !entry.entity.empty() && !is_one_sided(entry) && entry.old_version != entry.new_version;
    changes += rehashed || (real == 0 && really_differs(entry) && !root_changed) ? 1U : 0U;
    noun = entry.entity.empty() ? "section" : "record";
    ++(really_differs(entry) ? changed : entry.changes.empty() ? unchanged : noisy);
  }

  std::size_t changes = 0;
  std::size_t changed = 0;  // These three count sections.
  std::size_t noisy = 0;
  std::size_t unchanged = 0;
  bool root_changed = false;
  const char* noun = "section";
  std::map<save::Noise, std::size_t> noise;
};

std::string headline(const Tally& tally, std::size_t ignored) {
  std::string line = tally.changes > 0      ? plural(tally.changes, "change")
                     : !tally.noise.empty() ? "Only noise differs"
                     : ignored > 0          ? "No other changes"
                                            : "No changes";
  if (tally.changed > 0) {
    line +=
        " in " + plural(tally.changed, tally.noun) + (tally.root_changed ? " and the root" : "");
  } else if (tally.root_changed && tally.noisy + tally.unchanged > 0) {
    line += " in the root";
  }
  if (tally.noisy > 0) {
    line += "; " + plural(tally.noisy, tally.noun) + " with noise alone";
  }
  if (tally.unchanged > 0) {
    line += "; " + plural(tally.unchanged, tally.noun) + " unchanged";
  }
  return line + '.';
}

}  // namespace

void print_changes(const Console& out, const save::SaveDiffReport& report, DiffStyle style) {
  // The root's paths are long, so it has a column of its own.
  const std::span<const save::SaveDiffEntry> all = report.entries;
  const std::size_t roots = !all.empty() && !all.front().section ? 1 : 0;
  for (const auto entries : {all.first(roots), all.subspan(roots)}) {
    print_blocks(out, BlockBuilder(style).build(entries));
  }
}

void print_diff_summary(const Console& out, const save::SaveDiffReport& report, DiffStyle style) {
  const Tally tally(report);
  if (tally.changes > 0 || (style.list_noise && !tally.noise.empty())) {
    out.print("");
  }
  if (report.ignored_count > 0) {
    out.print(plural(report.ignored_count, "difference") + " ignored, as asked.", Style::Dim);
  }
  out.print(headline(tally, report.ignored_count));
  std::string kinds;
  for (const auto& [kind, count] : tally.noise) {
    kinds += (kinds.empty() ? "" : ", ") + plural(count, to_string(kind));
  }
  if (!kinds.empty()) {
    out.print("Noise: " + kinds + (style.list_noise ? "." : " (--all lists them)."), Style::Dim);
  }
}

}  // namespace savetool
