#include "render/diff_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "render/status_text.hpp"
#include "render/values.hpp"

namespace savetool {
namespace {

using Operation = save::SaveDiffOperation;

constexpr std::size_t kMostAlike = 20;
constexpr std::size_t kMostTiny = 3;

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
  if (change.is_replacement && !style.shows_all) {
    return replacement_text(change);
  }
  if (change.old_value && change.new_value) {
    return change.old_label.empty() && change.new_label.empty()
               ? transition_text(*change.old_value, *change.new_value, length)
               : with_label(value_text(*change.old_value, length), change.old_label) + " -> " +
                     with_label(value_text(*change.new_value, length), change.new_label);
  }
  const std::optional<std::string>& value = change.old_value ? change.old_value : change.new_value;
  const std::string text = value && (style.shows_all || change.summary.empty())
                               ? value_text(*value, length)
                               : change.summary;
  const std::string& name = change.old_value ? change.old_label : change.new_label;
  const bool is_shown =
      text.find(name) != std::string::npos || change.path.find(name) != std::string::npos;
  return is_shown ? text : name + ": " + text;
}

std::optional<double> number_in(std::string_view json) {
  double number = 0;
  const char* const end = json.data() + json.size();
  const auto read = std::from_chars(json.data(), end, number);
  return read.ec == std::errc() && read.ptr == end ? std::optional(number) : std::nullopt;
}

void mark_renamed(Row& row, std::string_view name, std::string_view other_name) {
  const bool is_old = row.counts.operation() == Operation::Removed;
  row.remark = fmt::format("  (renamed {} {})", is_old ? "to" : "from", other_name);
  row.vanished = row.appeared = {};
  if (is_old) {
    row.renamed.add(fmt::format("{} to {}", name, other_name));
  }
}

class BlockBuilder {
 public:
  BlockBuilder(std::span<const save::SaveDiffEntry> entries, DiffStyle style)
      : entries_(entries), style_(style), renames_(entries) {}

  std::vector<Block> build() {
    std::vector<std::vector<Planned>> plans;
    for (const save::SaveDiffEntry& entry : entries_) {
      std::vector<Planned>& plan = plans.emplace_back();
      for_each_row(entry, [&](const Kind& kind, const save::Change* change) {
        Alike& alike = alike_[kind];
        ++alike.rows;
        alike.sections += std::exchange(alike.last, &entry) == &entry ? 0U : 1U;
        alike.is_tiny = std::get<5>(kind);
        tiny_count_ += alike.is_tiny ? 1U : 0U;
        plan.emplace_back(&alike, change);
      });
    }
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (really_differs(entries_[i]) || (style_.list_noise && !entries_[i].changes.empty())) {
        add(entries_[i], plans[i]);
      }
    }
    for (auto& [owner, block] : by_owner_) {
      blocks_.push_back(std::move(block));
    }
    return std::move(blocks_);
  }

 private:
  // Changes are folded together if they share this key: the owner, the operation, the path pattern
  // (none for a whole section), and whether they are noise, a move or tiny.
  using Kind = std::tuple<std::string_view, Operation, std::optional<std::string_view>,
                          std::optional<save::Noise>, bool, bool>;
  struct Alike {
    std::size_t rows = 0;
    std::size_t sections = 0;
    const save::SaveDiffEntry* last = nullptr;
    std::optional<std::size_t> fold{};  // Its index among the rows of its block.
    bool is_tiny = false;
  };
  using Planned = std::pair<Alike*, const save::Change*>;

  // When a whole section is visited, the change is null.
  template <class Visit>
  void for_each_row(const save::SaveDiffEntry& entry, const Visit& visit) const {
    if (is_one_sided(entry) || (!entry.entity.empty() && entry.old_version != entry.new_version)) {
      visit(Kind{entry.owner, entry.operation, std::nullopt, std::nullopt, false, false}, nullptr);
    }
    for (const save::Change& change : entry.changes) {
      if (style_.list_noise || !change.noise) {
        visit(Kind{entry.owner, change.operation, change.pattern, change.noise,
                   change.moved_from.has_value(), style_.folds_tiny && is_tiny(change)},
              &change);
      }
    }
  }

  Row section_row(const save::SaveDiffEntry& entry, const std::string& record) const {
    if (!is_one_sided(entry)) {
      return {Counts(Operation::Modified), record, "schema hash " + versions_of(entry)};
    }
    const bool added = entry.operation == Operation::Added;
    const save::Bytes payload = (added ? entry.new_value : entry.old_value).value_or(save::Bytes());
    Row row{Counts(entry.operation),
            !record.empty() ? record
            : added         ? "(section added)"
                            : "(section removed)",
            payload.view() == "{}" ? ""
            : style_.shows_all || entry.summary.empty()
                ? value_text(payload.view(), length_of(style_))
                : entry.summary};
    const std::string id = entry.section.value_or("root");
    row.is_whole = true;
    (added ? row.appeared : row.vanished).add(with_label(id, entry.entity_label));
    if (const std::string_view other = renames_.other_name(&entry); !other.empty()) {
      mark_renamed(row, id, other);
    }
    return row;
  }

  // A change that is only counted in a fold is never shown, so its text is not built.
  Row change_row(const save::Change& change, bool needs_text) const {
    Row row = needs_text ? row_of(change, style_) : Row{Counts(change.operation), {}};
    row.vanished = vanished_by(change);
    row.appeared = appeared_by(change);
    if (needs_text) {
      row.container = parent_of(change.path);
    }
    if (const std::string_view other = renames_.other_name(&change); !other.empty()) {
      mark_renamed(row, steps_of(change.path).back(), other);
    }
    return row;
  }

  static Row folded(Row first, const save::Change* change, const Alike& alike,
                    const std::string& id) {
    const std::string example = (alike.sections > 1 ? id + ' ' : "") +
                                (change == nullptr ? "" : path_text(change->path) + ' ');
    first.remark = "  (--all lists them), the first: " + example + first.text;
    first.path = change == nullptr ? "(whole)" : first.path;
    first.text = fmt::format("{} changes", alike.rows);
    first.item_name.clear();
    return first;
  }

  void add(const save::SaveDiffEntry& entry, std::span<const Planned> plan) {
    const std::string id = entry.section.value_or("root");
    // Under an entity, a row starts with the rest of its section's id.
    const std::string record = entry.entity.empty() ? "" : id.substr(entry.entity.size() + 1);
    const std::string prefix = record.empty() ? "" : record + ' ';
    Block block{entry.entity.empty() ? title_of(entry)
                                     : with_label("entity " + entry.entity, entry.entity_label)};
    std::vector<Row> last;
    bool folded_away = false;
    for (const auto& [kind, change] : plan) {
      Alike& alike = *kind;
      const bool tiny = alike.is_tiny && !style_.shows_all;
      const bool folds_as_tiny = tiny && tiny_count_ > kMostTiny;
      const bool folds =
          !style_.shows_all && alike.rows > (folds_as_tiny ? std::size_t{1} : kMostAlike);
      const bool is_shared = folds && alike.sections > 1;
      Block& home =
          is_shared
              ? by_owner_.try_emplace(entry.owner, Block{"many of " + entry.owner}).first->second
              : block;
      std::vector<Row>& rows = folds_as_tiny ? home.tiny : tiny ? last : home.rows;
      folded_away = folded_away || is_shared || folds_as_tiny;
      Row row = change == nullptr ? section_row(entry, record) : change_row(*change, !alike.fold);
      if (alike.fold) {
        Row& fold = rows[*alike.fold];
        fold.absorb(row);
        if (change != nullptr && fold.path != change->pattern && !change->path.empty()) {
          widen(fold.path, is_shared ? change->path : prefix + change->path);
          fold.container = parent_of(fold.path);
        }
        continue;
      }
      if (folds) {
        alike.fold = rows.size();
        row = folded(std::move(row), change, alike, id);
      }
      row.path.insert(0, change == nullptr || is_shared ? "" : prefix);
      rows.push_back(std::move(row));
    }
    std::ranges::move(last, std::back_inserter(block.rows));
    if (block.rows.empty() && block.tiny.empty() && folded_away) {
      return;
    }
    for (const save::ListMatch& match : entry.matches) {
      block.notes.push_back(fmt::format("{}{} matched by {}{}", entry.section ? id + ' ' : "",
                                        match.path.empty() ? "items" : match.path, match.key,
                                        match.inferred ? " (inferred)" : ""));
    }
    if (entry.entity.empty() || blocks_.empty() || blocks_.back().title != block.title) {
      blocks_.push_back(std::move(block));
    } else {
      std::ranges::move(block.notes, std::back_inserter(blocks_.back().notes));
      std::ranges::move(block.rows, std::back_inserter(blocks_.back().rows));
      std::ranges::move(block.tiny, std::back_inserter(blocks_.back().tiny));
    }
  }

  std::span<const save::SaveDiffEntry> entries_;
  DiffStyle style_;
  Renames renames_;
  std::size_t tiny_count_ = 0;
  std::map<Kind, Alike> alike_;
  std::vector<Block> blocks_;
  std::map<std::string, Block> by_owner_;  // Runs of like changes across many sections.
};

}  // namespace

Counts& Counts::operator+=(const Counts& other) {
  std::ranges::transform(by_operation, other.by_operation, by_operation.begin(), std::plus());
  return *this;
}

Operation Counts::operation() const {
  return by_operation[0] == total()   ? Operation::Added
         : by_operation[1] == total() ? Operation::Removed
                                      : Operation::Modified;
}

std::string Counts::text() const {
  std::string text;
  for (std::size_t i = 0; i < by_operation.size(); ++i) {
    if (by_operation[i] > 0) {
      text += fmt::format("{}{}{}", text.empty() ? "" : " ", "+-~"[i], by_operation[i]);
    }
  }
  return text;
}

void Row::absorb(const Row& other) {
  counts += other.counts;
  vanished.add(other.vanished);
  appeared.add(other.appeared);
  renamed.add(other.renamed);
}

bool is_one_sided(const save::SaveDiffEntry& entry) {
  return entry.operation == Operation::Added || entry.operation == Operation::Removed;
}

bool really_differs(const save::SaveDiffEntry& entry) {
  return is_one_sided(entry) ||
         std::ranges::any_of(entry.changes,
                             [](const save::Change& change) { return !change.noise; }) ||
         (entry.operation == Operation::Modified && entry.old_version != entry.new_version);
}

bool is_tiny(const save::Change& change) {
  if (!change.old_value || !change.new_value || change.noise) {
    return false;
  }
  const auto is_integer = [](std::string_view json) {
    return std::ranges::none_of(json, [](char c) { return c == '.' || c == 'e' || c == 'E'; });
  };
  if (is_integer(*change.old_value) && is_integer(*change.new_value)) {
    return false;
  }
  // Past 2^40, two numbers that differ by more than kTiny may round to the same double.
  constexpr double kLargest = 0x1p40;
  const std::optional<double> before = number_in(*change.old_value);
  const std::optional<double> after = number_in(*change.new_value);
  return before && after && std::abs(*before - *after) < kTiny && std::abs(*before) < kLargest;
}

std::string replacement_text(const save::Change& change) {
  return change.new_label.empty()   ? change.old_label + " removed"
         : change.old_label.empty() ? change.new_label + " added"
                                    : change.old_label + " replaced by " + change.new_label;
}

std::string title_of(const save::SaveDiffEntry& entry) {
  const std::string versions = versions_of(entry);
  return entry.section.value_or("root") + (versions.empty() ? "" : " " + versions);
}

Row row_of(const save::Change& change, DiffStyle style) {
  const bool is_whole_file = change.path.empty() && !change.old_value && !change.new_value;
  return {Counts(change.operation), is_whole_file ? "(whole)" : path_text(change.path),
          change_text(change, style),
          change.noise ? fmt::format("  ({})", to_string(*change.noise))
          : change.old_value && change.new_value && !style.shows_all && !change.is_replacement
              ? extent_text(*change.old_value, *change.new_value)
              : "",
          change.item_name};
}

std::vector<Block> blocks_of(std::span<const save::SaveDiffEntry> entries, DiffStyle style) {
  return BlockBuilder(entries, style).build();
}

}  // namespace savetool
