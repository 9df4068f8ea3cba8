#include "render/diff_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

#include <utility>
#include "render/status_text.hpp"
#include "render/values.hpp"

namespace savetool {
namespace {

using Operation = save::SaveDiffOperation;

constexpr std::size_t kMostAlike = 20;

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

Length length_of(DiffStyle style) {
  return style.shows_all ? Length::Full : Length::Short;
}

std::string change_text(const save::Change& change, DiffStyle style) {
  const Length length = length_of(style);
  if (change.old_value && change.new_value) {
    return change.old_label.empty() && change.new_label.empty()
               ? transition_text(*change.old_value, *change.new_value, length)
               : with_label(value_text(*change.old_value, length), change.old_label) + " -> " +
                     with_label(value_text(*change.new_value, length), change.new_label);
  }
  const std::optional<std::string>& value = change.old_value ? change.old_value : change.new_value;
  return value && (style.shows_all || change.summary.empty()) ? value_text(*value, length)
                                                              : change.summary;
}

class BlockBuilder {
 public:
  explicit BlockBuilder(DiffStyle style) : style_(style) {}

  std::vector<Block> build(std::span<const save::SaveDiffEntry> entries) {
    for (const save::SaveDiffEntry& entry : entries) {
      for_each_row(entry, [&](const Kind& kind, const save::Change* /*change*/) {
        Alike& alike = alike_[kind];
        ++alike.rows;
        alike.sections += std::exchange(alike.last, &entry) == &entry ? 0U : 1U;
      });
    }
    for (const save::SaveDiffEntry& entry : entries) {
      if (really_differs(entry) || (style_.list_noise && !entry.changes.empty())) {
        add(entry);
      }
    }
    for (auto& [owner, block] : by_owner_) {
      blocks_.push_back(std::move(block));
    }
    return std::move(blocks_);
  }

 private:
  // Changes are folded together if they share this key: the owner, the operation, the path pattern
  // (none for a whole section), and whether they are noise or a move.
  using Kind = std::tuple<std::string_view, Operation, std::optional<std::string_view>,
                          std::optional<save::Noise>, bool>;
  struct Alike {
    std::size_t rows = 0;
    std::size_t sections = 0;
    const save::SaveDiffEntry* last = nullptr;
    bool shown = false;
  };

  // The visit for a section as a whole has a null change.
  template <class Visit>
  void for_each_row(const save::SaveDiffEntry& entry, const Visit& visit) const {
    if (is_one_sided(entry) || (!entry.entity.empty() && entry.old_version != entry.new_version)) {
      visit(Kind{entry.owner, entry.operation, std::nullopt, std::nullopt, false}, nullptr);
    }
    for (const save::Change& change : entry.changes) {
      if (style_.list_noise || !change.noise) {
        visit(Kind{entry.owner, change.operation, change.pattern, change.noise,
                   change.moved_from.has_value()},
              &change);
      }
    }
  }

  Row section_row(const save::SaveDiffEntry& entry, const std::string& record) const {
    if (!is_one_sided(entry)) {
      return {Operation::Modified, record, "schema hash " + versions_of(entry)};
    }
    const bool added = entry.operation == Operation::Added;
    const save::Bytes payload = (added ? entry.new_value : entry.old_value).value_or(save::Bytes());
    return {entry.operation,
            !record.empty() ? record
            : added         ? "(section added)"
                            : "(section removed)",
            payload.view() == "{}" ? ""
            : style_.shows_all || entry.summary.empty()
                ? value_text(payload.view(), length_of(style_))
                : entry.summary};
  }

  static Row folded(const Row& first, const save::Change* change, const Alike& alike,
                    const std::string& id) {
    const std::string example = (alike.sections > 1 ? id + ' ' : "") +
                                (change == nullptr ? "" : path_text(change->path) + ' ');
    return {first.operation, change == nullptr ? "(whole)" : path_text(change->pattern),
            fmt::format("{} changes", alike.rows),
            "  (--all lists them), the first: " + example + first.text};
  }

  void add(const save::SaveDiffEntry& entry) {
    const std::string id = entry.section.value_or("root");
    // Under an entity, a row starts with the rest of its section's id.
    const std::string record = entry.entity.empty() ? "" : id.substr(entry.entity.size() + 1);
    const std::string prefix = record.empty() ? "" : record + ' ';
    Block block{entry.entity.empty() ? title_of(entry)
                                     : with_label("entity " + entry.entity, entry.entity_label)};
    bool folded_away = false;
    for_each_row(entry, [&](const Kind& kind, const save::Change* change) {
      Alike& alike = alike_[kind];
      const bool folds = !style_.shows_all && alike.rows > kMostAlike;
      folded_away = folded_away || (folds && alike.sections > 1);
      if (folds && std::exchange(alike.shown, true)) {
        return;
      }
      Row row = change == nullptr ? section_row(entry, record) : row_of(*change, style_);
      if (folds && alike.sections > 1) {
        by_owner_.try_emplace(entry.owner, Block{"many of " + entry.owner})
            .first->second.rows.push_back(folded(row, change, alike, id));
        return;
      }
      row = folds ? folded(row, change, alike, id) : row;
      row.path.insert(0, change == nullptr ? "" : prefix);
      block.rows.push_back(std::move(row));
    });
    if (block.rows.empty() && folded_away) {
      return;
    }
    for (const save::ListMatch& match : entry.matches) {
      block.notes.push_back(fmt::format("{}{} matched by {}{}", prefix,
                                        match.path.empty() ? "items" : match.path, match.key,
                                        match.inferred ? " (inferred)" : ""));
    }
    if (entry.entity.empty() || blocks_.empty() || blocks_.back().title != block.title) {
      blocks_.push_back(std::move(block));
    } else {
      std::ranges::move(block.notes, std::back_inserter(blocks_.back().notes));
      std::ranges::move(block.rows, std::back_inserter(blocks_.back().rows));
    }
  }

  DiffStyle style_;
  std::map<Kind, Alike> alike_;
  std::vector<Block> blocks_;
  std::map<std::string, Block> by_owner_;  // Runs of like changes across many sections.
};

}  // namespace

bool is_one_sided(const save::SaveDiffEntry& entry) {
  return entry.operation == Operation::Added || entry.operation == Operation::Removed;
}

bool really_differs(const save::SaveDiffEntry& entry) {
  return is_one_sided(entry) ||
         std::ranges::any_of(entry.changes,
                             [](const save::Change& change) { return !change.noise; }) ||
         (entry.operation == Operation::Modified && entry.old_version != entry.new_version);
}

std::string title_of(const save::SaveDiffEntry& entry) {
  const std::string versions = versions_of(entry);
  return entry.section.value_or("root") + (versions.empty() ? "" : " " + versions);
}

Row row_of(const save::Change& change, DiffStyle style) {
  const bool is_whole_file = change.path.empty() && !change.old_value && !change.new_value;
  return {change.operation, is_whole_file ? "(whole)" : path_text(change.path),
          change_text(change, style),
          change.noise ? fmt::format("  ({})", to_string(*change.noise))
          : change.old_value && change.new_value && !style.shows_all
              ? extent_text(*change.old_value, *change.new_value)
              : ""};
}

std::vector<Block> blocks_of(std::span<const save::SaveDiffEntry> entries, DiffStyle style) {
  return BlockBuilder(style).build(entries);
}

}  // namespace savetool
