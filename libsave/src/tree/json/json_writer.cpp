#include "tree/json/json_writer.hpp"

#include <map>
#include <set>

#include "base/escape.hpp"
#include "base/strings.hpp"
#include "os/memory.hpp"

namespace save {
namespace {

Splice insertion(const Edit& edit, const std::string& name, bool follows_another) {
  Value last;
  for (const Value child : edit.parent) {
    last = child;
  }
  std::string entry = edit.json;
  if (edit.parent.is(Kind::Object) && !name.empty()) {
    entry = name + std::string(last ? colon_of(last) : ":") + entry;
  }
  if (!last) {
    const std::size_t inside = edit.parent.node().begin + 1;
    return {inside, inside, follows_another ? ',' + entry : entry};
  }
  const std::string comma = ',' + std::string(space_before(last));
  if (edit.target) {
    return {start_of(edit.target), start_of(edit.target), entry + comma};
  }
  return {last.node().end, last.node().end, comma + entry};
}

// A child is removed with the comma after it, or with the one before it if no later child remains.
void add_removals(Value parent, const std::set<NodeId>& gone, std::vector<Splice>& splices) {
  Value kept;
  Value first_gone;
  Value last;
  for (const Value child : parent) {
    if (!gone.contains(child.id())) {
      if (first_gone) {
        splices.push_back({start_of(first_gone), start_of(child)});
      }
      first_gone = {};
      kept = child;
    } else if (!first_gone) {
      first_gone = child;
    }
    last = child;
  }
  if (!kept) {
    splices.push_back({parent.node().begin + std::size_t{1}, parent.node().end - std::size_t{1}});
  } else if (first_gone) {
    splices.push_back({kept.node().end, last.node().end});
  }
}

}  // namespace

std::size_t start_of(Value child) {
  return child.node().name_end != 0 ? child.node().name_begin : child.node().begin;
}

std::string_view space_before(Value child) {
  const std::string_view text = child.tree().text.view().substr(0, start_of(child));
  std::size_t from = text.size();
  while (is_space(text[from - 1])) {
    --from;
  }
  return text.substr(from);
}

std::string_view colon_of(Value member) {
  const Node& node = member.node();
  return member.tree().text.view().substr(node.name_end, node.begin - node.name_end);
}

std::vector<Splice> json_splices(std::span<const Edit> edits, const NameSpeller& spell_name) {
  const auto name_in = [&](const Edit& edit) {
    return spell_name ? spell_name(edit) : quote(edit.name);
  };
  std::vector<Splice> splices;
  splices.reserve(edits.size());
  os::expect_to_fill(splices.data(), edits.size() * sizeof(Splice));
  std::map<NodeId, std::set<NodeId>> removals;
  std::set<NodeId> filled;  // Containers that were empty, and have been given a child.
  for (const Edit& edit : edits) {
    if (edit.type == Edit::Type::Insert) {
      const bool follows_another = edit.parent.empty() && !filled.insert(edit.parent.id()).second;
      splices.push_back(insertion(edit, name_in(edit), follows_another));
      continue;
    }
    const Node& node = edit.target.node();
    if (edit.type == Edit::Type::Replace) {
      splices.push_back({node.begin, node.end, edit.json});
    } else if (edit.type == Edit::Type::Patch) {
      for (const Splice& inner : edit.splices) {
        splices.push_back({node.begin + inner.begin, node.begin + inner.end, inner.text});
      }
    } else if (edit.type == Edit::Type::Wrap) {
      splices.push_back({node.begin, node.begin, "["});
      splices.push_back({node.end, node.end, "]"});
    } else if (edit.type == Edit::Type::Rename) {
      splices.push_back({node.name_begin, node.name_end, name_in(edit)});
    } else {
      removals[edit.parent.id()].insert(edit.target.id());
    }
  }
  for (const auto& [parent, gone] : removals) {
    const Edit& any = edits.front();
    add_removals({&(any.target ? any.target : any.parent).tree(), parent}, gone, splices);
  }
  put_in_order(splices);
  return splices;
}

}  // namespace save
