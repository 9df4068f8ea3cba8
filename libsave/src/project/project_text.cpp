#include "project/project_text.hpp"

#include <map>

#include "base/escape.hpp"
#include "base/utf8.hpp"
#include "save/text.hpp"
#include "tree/json/json_writer.hpp"
#include "tree/value/splice.hpp"

namespace save {
namespace {

std::string with_line_ends(std::string_view lines, std::string_view line_end) {
  std::string text;
  for (const char c : lines) {
    text += c == '\n' ? line_end : std::string_view(&c, 1);
  }
  return text;
}

Value value_named(const Config& config, const ProjectText::Names& names) {
  Value value = config.tree()->root();
  for (const std::string& name : names) {
    value = value.member(name);
  }
  return value;
}

}  // namespace

std::string visible_json(const std::string& json) {
  return is_utf8(json) ? printable(json) : json;
}

std::string quote_visibly(std::string_view text) {
  return visible_json(quote(text));
}

std::string json_block(const std::vector<std::string>& entries, std::string_view brackets) {
  std::string text(1, brackets[0]);
  for (const std::string& entry : entries) {
    text += (&entry == entries.data() ? "\n  " : ",\n  ") + with_line_ends(entry, "\n  ");
  }
  return text + (entries.empty() ? "" : "\n") + brackets[1];
}

Result<void> ProjectText::set(const Names& names, const std::string& json) {
  SAVE_TRY(config, Config::parse(text_, "the drafted project file"));
  const Names above(names.begin(), names.end() - 1);
  if (const Value old = value_named(config, names)) {
    text_.replace(old.node().begin, old.node().end - old.node().begin,
                  indented(json, indent_at(old.node().begin)));
  } else if (const Value parent = value_named(config, above)) {
    insert_last(config, parent, quote_visibly(names.back()) + ": " + json);
  } else {
    return set(above, json_block({quote_visibly(names.back()) + ": " + json}));
  }
  return {};
}

Result<void> ProjectText::append(const Names& list, const std::string& json) {
  SAVE_TRY(config, Config::parse(text_, "the drafted project file"));
  if (const Value items = value_named(config, list)) {
    insert_last(config, items, json);
    return {};
  }
  return set(list, json_block({json}, "[]"));
}

Result<std::size_t> ProjectText::count(const Names& list) const {
  SAVE_TRY(config, Config::parse(text_, "the drafted project file"));
  const Value items = value_named(config, list);
  return items ? items.size() : 0;
}

Result<void> ProjectText::remove(const Names& list, std::size_t index) {
  SAVE_TRY(config, Config::parse(text_, "the drafted project file"));
  const std::string_view bare = config.tree()->text.view();
  const std::vector<Value> items = value_named(config, list).children();
  std::size_t begin = items[index].node().begin;
  std::size_t end = items[index].node().end;
  // Its comma goes too. The last item has none, so it takes the one before it.
  const bool is_last = index + 1 == items.size();
  const std::size_t comma = !is_last    ? bare.find(',', end)
                            : index > 0 ? bare.rfind(',', begin)
                                        : std::string::npos;
  if (!is_last) {
    text_.erase(comma, 1);
  }
  end += is_last && text_[end] == ',' ? 1U : 0U;
  const std::size_t line = text_.find_last_not_of(" \t", begin - 1);
  if (text_[line] == '\n' && (text_[end] == '\n' || text_[end] == '\r')) {
    begin = line + 1;
    end = text_.find('\n', end) + 1;
  }
  text_.erase(begin, end - begin);
  if (is_last && index > 0) {
    text_.erase(comma, 1);
  }
  return {};
}

Result<void> ProjectText::edit_each(
    const Names& parent, const Names& keys,
    const std::function<Result<void>(std::size_t, ProjectText&)>& edit) {
  SAVE_TRY(config, Config::parse(text_, "the drafted project file"));
  std::map<std::string_view, Value> members;
  if (const Value object = value_named(config, parent)) {
    for (const Value member : object) {
      members.emplace(member.name(), member);
    }
  }
  std::vector<Splice> splices;
  std::string added;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const auto old = members.find(keys[i]);
    if (old == members.end()) {
      ProjectText part("{}");
      SAVE_CHECK(edit(i, part));
      if (part.text_ != "{}") {
        added += (added.empty() ? "" : ",\n") + quote_visibly(keys[i]) + ": " + part.text_;
      }
      continue;
    }
    const Node& node = old->second.node();
    const std::string indent = indent_at(node.begin);
    ProjectText part(indent + text_.substr(node.begin, node.end - node.begin));
    part.line_end_ = line_end_;
    SAVE_CHECK(edit(i, part));
    splices.push_back({node.begin, node.end, part.text_.substr(indent.size())});
  }
  put_in_order(splices);
  text_ = apply_splices(text_, splices);
  if (added.empty()) {
    return {};
  }
  SAVE_TRY(edited, Config::parse(text_, config.file()));
  if (const Value object = value_named(edited, parent)) {
    insert_last(edited, object, added);
    return {};
  }
  return set(parent, json_block({added}));
}

// The entry goes after any comments that follow the last one, on a line of its own.
void ProjectText::insert_last(const Config& config, Value container, const std::string& entry) {
  const std::vector<Value> entries = container.children();
  const std::size_t close = container.node().end - 1;
  const std::string outer = indent_at(container.node().begin);
  const std::size_t last = entries.empty() ? 0 : start_of(entries.back());
  const bool has_own_line = text_.find('\n', container.node().begin) < last;
  const std::string indent =
      has_own_line ? indent_at(last) : outer + (outer.starts_with('\t') ? "\t" : "  ");
  const std::size_t at = text_.find_last_not_of(" \t\r\n", close - 1) + 1;
  const bool ends_line = text_.find('\n', at) < close;
  text_.insert(at, indented('\n' + entry, indent) + (ends_line ? "" : indented("\n", outer)));
  // The text already parses if the container was empty or had a trailing comma. Otherwise add the
  // comma.
  if (!entries.empty() && !Config::parse(text_, config.file())) {
    text_.insert(entries.back().node().end, ",");
  }
}

std::string ProjectText::indent_at(std::size_t offset) const {
  const std::size_t line = text_.rfind('\n', offset) + 1;
  return text_.substr(line, text_.find_first_not_of(" \t", line) - line);
}

std::string ProjectText::indented(const std::string& lines, const std::string& indent) const {
  return with_line_ends(lines, std::string(line_end_) + indent);
}

}  // namespace save
