#include "render/diff_names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "render/values.hpp"

namespace savetool {
namespace {

using Operation = save::SaveDiffOperation;

// Where the step that starts with [ at `at` ends. A ] inside quotes does not end it.
std::size_t end_of_brackets(std::string_view path, std::size_t at) {
  for (bool quoted = false; at < path.size() && (quoted || path[at] != ']'); ++at) {
    quoted = quoted != (path[at] == '"');
    at += quoted && path[at] == '\\' ? 1U : 0U;
  }
  return std::min(at + 1, path.size());
}

bool is_index(std::string_view step) {
  return step.find_first_not_of("[0123456789]") == std::string_view::npos && step.starts_with('[');
}

bool is_item_step(std::string_view step) {
  return step.starts_with('[') && !step.starts_with("[\"");
}

void append_step(std::string& path, std::string_view step) {
  path.append(path.empty() || step.starts_with('[') ? "" : ".").append(step);
}

std::string_view last_step(std::string_view path) {
  const std::vector<std::string_view> steps = steps_of(path);
  return steps.empty() ? path : steps.back();
}

std::string_view unquoted(std::string_view text) {
  return text.size() > 2 && text.starts_with('"') && text.ends_with('"')
             ? text.substr(1, text.size() - 2)
             : text;
}

// Without a label, a member is shown by its name, a keyed item by its key, and text as it is.
Names named(const save::Change& change, const std::string& value, const std::string& label) {
  const std::string_view step = last_step(change.path);
  std::string name;
  if (!label.empty()) {
    name = label;
  } else if (is_index(step)) {
    name = value.starts_with('"') ? unquoted(value_text(value, Length::Short)) : "";
  } else if (step.starts_with('[')) {
    const std::string_view inside = step.substr(1, step.size() - 2);
    const bool has_one_key = !inside.starts_with('"') && std::ranges::count(inside, '=') == 1;
    name = unquoted(has_one_key ? inside.substr(inside.find('=') + 1) : inside);
  } else {
    name = step;
  }
  Names names;
  names.add(name);
  return names;
}

// A value that two unrelated members often share.
bool is_default(std::string_view value) {
  constexpr std::array<std::string_view, 9> kDefaults{"0",    "0.0",  "1",  "false", "true",
                                                      "null", "\"\"", "[]", "{}"};
  return std::ranges::count(kDefaults, value) > 0;
}

struct OneSided {
  const void* source;
  bool is_added;
  std::string_view name;
  std::string_view value;
};

void pair_by_value(std::vector<OneSided>& siblings,
                   std::unordered_map<const void*, std::string_view>& other_names) {
  std::ranges::sort(siblings, {}, &OneSided::value);
  for (auto first = siblings.begin(); first != siblings.end();) {
    const auto last =
        std::ranges::upper_bound(first, siblings.end(), first->value, {}, &OneSided::value);
    if (last - first == 2 && first[0].is_added != first[1].is_added &&
        (siblings.size() == 2 || !is_default(first->value))) {
      other_names.emplace(first[0].source, first[1].name);
      other_names.emplace(first[1].source, first[0].name);
    }
    first = last;
  }
}

}  // namespace

std::vector<std::string_view> steps_of(std::string_view path) {
  std::vector<std::string_view> steps;
  for (std::size_t at = 0; at < path.size();) {
    at += path[at] == '.' && at + 1 < path.size() ? 1U : 0U;
    const std::size_t end = path[at] == '['
                                ? end_of_brackets(path, at)
                                : std::min(path.find_first_of(".[", at + 1), path.size());
    steps.push_back(path.substr(at, end - at));
    at = end;
  }
  return steps;
}

std::string_view parent_of(std::string_view path) {
  path.remove_suffix(last_step(path).size());
  return path.substr(0, path.size() - (path.ends_with('.') ? 1 : 0));
}

void widen(std::string& pattern, std::string_view path) {
  const std::vector<std::string_view> ours = steps_of(pattern);
  const std::vector<std::string_view> theirs = steps_of(path);
  std::string wider;
  for (std::size_t i = 0; i < ours.size(); ++i) {
    append_step(wider, i < theirs.size() && ours[i] == theirs[i] ? ours[i]
                       : is_item_step(ours[i])                   ? "[*]"
                                                                 : "*");
  }
  pattern = std::move(wider);
}

std::string with_any_item(std::string_view path) {
  std::string pattern;
  for (const std::string_view step : steps_of(path)) {
    append_step(pattern, is_item_step(step) ? "[*]" : step);
  }
  return pattern;
}

bool Names::has_any_word() const {
  return std::ranges::any_of(names_, [](const std::string& name) {
    return !name.empty() &&
           (name.find_first_not_of("0123456789abcdefABCDEF-") != std::string::npos ||
            name.find_first_of("0123456789") == std::string::npos);
  });
}

void Names::add(const std::string& name, std::size_t count) {
  if (const auto [place, is_new] = counts_.try_emplace(name, count); is_new) {
    names_.push_back(name);
  } else {
    place->second += count;
  }
}

void Names::add(const Names& other) {
  for (const std::string& name : other.names_) {
    add(name, other.counts_.at(name));
  }
}

Names Names::without(const Names& other) const {
  Names left;
  for (const std::string& name : names_) {
    const auto found = name.empty() ? other.counts_.end() : other.counts_.find(name);
    const std::size_t cancelled = found == other.counts_.end() ? 0 : found->second;
    if (counts_.at(name) > cancelled) {
      left.add(name, counts_.at(name) - cancelled);
    }
  }
  return left;
}

std::vector<std::string> Names::words() const {
  std::vector<std::string> words;
  for (const std::string& name : names_) {
    if (const std::size_t count = counts_.at(name); !name.empty()) {
      words.push_back(count == 1 ? name : fmt::format("{} ×{}", name, count));
    }
  }
  if (const auto unnamed = counts_.find(""); unnamed != counts_.end()) {
    words.push_back(fmt::format("{} unnamed", unnamed->second));
  }
  return words;
}

Names vanished_by(const save::Change& change) {
  return change.old_value && (change.operation == Operation::Removed ||
                              (change.is_replacement && !change.old_label.empty()))
             ? named(change, *change.old_value, change.old_label)
             : Names();
}

Names appeared_by(const save::Change& change) {
  return change.new_value && (change.operation == Operation::Added ||
                              (change.is_replacement && !change.new_label.empty()))
             ? named(change, *change.new_value, change.new_label)
             : Names();
}

Renames::Renames(std::span<const save::SaveDiffEntry> entries) {
  std::vector<OneSided> sections;
  for (const save::SaveDiffEntry& entry : entries) {
    const bool is_added = entry.operation == Operation::Added;
    const std::optional<save::Bytes>& payload = is_added ? entry.new_value : entry.old_value;
    if ((is_added || entry.operation == Operation::Removed) && payload && entry.section &&
        entry.entity.empty()) {
      sections.push_back({&entry, is_added, *entry.section, payload->view()});
    }
    std::map<std::string_view, std::vector<OneSided>> by_parent;
    for (const save::Change& change : entry.changes) {
      if (change.old_value.has_value() == change.new_value.has_value()) {
        continue;
      }
      if (const std::string_view name = last_step(change.path); !is_item_step(name)) {
        by_parent[parent_of(change.path)].push_back(
            {&change, change.new_value.has_value(), name,
             change.new_value ? *change.new_value : *change.old_value});
      }
    }
    for (auto& [parent, siblings] : by_parent) {
      pair_by_value(siblings, other_names_);
    }
  }
  pair_by_value(sections, other_names_);
}

std::string_view Renames::other_name(const void* change_or_entry) const {
  const auto found = other_names_.find(change_or_entry);
  return found == other_names_.end() ? std::string_view() : found->second;
}

}  // namespace savetool
