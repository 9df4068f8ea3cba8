#include "tree/edit/editor.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "os/memory.hpp"
#include "tree/edit/nil.hpp"

namespace save {
namespace {

// Whether the segment picks among the items of `container`, and not among its members.
bool picks_item(Value container, const PathSegment& segment) {
  return container.is(Kind::Array) ||
         (container.is_lone_element() &&
          (!segment.names_member() || segment.index() || segment.names_end()));
}

bool can_create(Value container, const PathSegment& segment) {
  if (picks_item(container, segment)) {
    return segment.names_end() || segment.index() == container.items().size();
  }
  const bool attribute =
      container.is_element() && container.role_of(segment.name) == Role::Attribute;
  return (attribute || container.takes_members()) && segment.names_member() && !segment.number;
}

bool has_json(Value value, std::string_view json) {
  return value.has(Node::kInPlace) ? value.copy_json() == json : value.json() == json;
}

Error nothing_at(PathView path, std::string_view why) {
  return fail(ErrorCode::NotFound, "nothing at {}: {}", format_path(path), why);
}

}  // namespace

Result<Matches> Editor::find(const Match& start, PathView path, KeepPaths keep) {
  SAVE_TRY(matches, save::find(nested_, start, path, keep));
  skipped_.insert(skipped_.end(), matches.skipped.begin(), matches.skipped.end());
  return std::move(matches);
}

Result<std::vector<Match>> Editor::require(const Match& start, PathView path, KeepPaths keep) {
  SAVE_TRY(matches, find(start, path, keep));
  if (matches.missed()) {
    return nothing_at(path, matches.miss);
  }
  return std::move(matches.found);
}

Result<std::vector<Target>> Editor::targets(const Match& start, PathView path, KeepPaths keep) {
  std::vector<Target> targets;
  if (path.empty() || path.back().is_wildcard() ||
      std::ranges::count(path, PathSegment::Type::AnyDepth, &PathSegment::type) > 0) {
    // Under `**` every object is a parent, so only values that exist are meant.
    SAVE_TRY(matches, require(start, path, keep));
    for (Match& match : matches) {
      targets.push_back(
          {match.parent, match.value, match.parent.is(Kind::Array), {}, std::move(match.path)});
    }
    return targets;
  }
  const PathSegment& last = path.back();
  const PathView above = path.first(path.size() - 1);
  if (view_->root().has_elements() && last.names_end() && !above.empty() &&
      above.back().names_member()) {
    return element_list_ends(start, above, keep);
  }
  SAVE_TRY(parents, find(start, above, keep));
  if (parents.missed()) {
    return nothing_at(path, parents.miss);
  }
  const Path whole = joined(start.path, above);
  const bool has_wildcard = std::ranges::any_of(above, &PathSegment::is_wildcard);
  std::string miss;
  for (Match& parent : parents.found) {
    SAVE_TRY(container, open_for(nested_, parent.value, last));
    const Result<Value> child = find_child(nested_, container, last);
    if (!child) {
      return fail(child.error().code, "{} {}", describe(whole), child.error().message);
    }
    // A wildcard skips a null item, since a new member would turn it into an object.
    if (!*child && has_wildcard && is_nil_element(container)) {
      continue;
    }
    if (*child || can_create(container, last)) {
      parent.path.push_back(last);
      const bool in_list = picks_item(container, last);
      targets.push_back(
          {container, *child, in_list, in_list ? "" : last.name, std::move(parent.path)});
      continue;
    }
    if (has_other_shape(container, last) &&
        (above.empty() || above.back().type <= PathSegment::Type::AnyItem)) {
      skipped_.push_back(
          {{container, parent.parent, parent.path.empty() ? whole : parent.path}, last, {}});
    }
    if (miss.empty()) {
      miss = describe(whole) + ' ' + explain_miss(container, last);
    }
  }
  if (targets.empty() && !miss.empty()) {
    return nothing_at(path, miss);
  }
  return targets;
}

// An empty list of XML elements has no member at all, so appending its first item creates that
// member.
Result<std::vector<Target>> Editor::element_list_ends(const Match& start, PathView list,
                                                      KeepPaths keep) {
  SAVE_TRY(ends, targets(start, list, keep));
  for (Target& end : ends) {
    end.path.push_back({PathSegment::Type::End});
    if (end.existing) {
      SAVE_TRY(container, nested_.open(end.existing));
      const Value parent = container.is(Kind::Array) ? container : end.existing;
      if (!parent.is_list()) {
        return nothing_at(list, "it is not a list");
      }
      end = {parent, {}, true, {}, std::move(end.path)};
    }
  }
  return std::move(ends);
}

void Editor::remove(const Match& match) {
  add(match.is_own_text ? Edit{Edit::Type::Replace, match.value, {}, "\"\""}
                        : Edit{Edit::Type::Remove, match.value, match.parent});
}

void Editor::expect(std::size_t edits) {
  constexpr std::size_t kMany = 1000;
  if (edits >= kMany) {
    std::vector<Edit>& all = edits_[&view_->tree()];
    all.reserve(all.size() + edits + 1);  // One more may write the version.
    os::expect_to_fill(all.data(), all.capacity() * sizeof(Edit));
  }
}

void Editor::add(Edit edit) {
  if (edit.type == Edit::Type::Replace && edit.stored.empty() && has_json(edit.target, edit.json)) {
    return;  // Writing it again could respell the escapes of a string around it.
  }
  const Tree* tree = &(edit.target ? edit.target : edit.parent).tree();
  edits_[tree].push_back(std::move(edit));
  ++edit_count_;
}

void Editor::assign(const Target& target, std::string json, std::string_view stored) {
  add({target.existing ? Edit::Type::Replace : Edit::Type::Insert,
       target.existing,
       target.parent,
       std::move(json),
       target.name,
       {},
       stored});
}

bool Editor::leaves_alone(Value value) const {
  const auto edits = edits_.find(&value.tree());
  return edits == edits_.end() || std::ranges::none_of(edits->second, [&](const Edit& edit) {
           if (edit.type != Edit::Type::Insert) {
             return edit.target.contains(value) || value.contains(edit.target);
           }
           return value.contains(edit.parent) || (edit.name.empty() && edit.parent.contains(value));
         });
}

Result<Bytes> Editor::splice() {
  // Innermost first: the edits inside each string become a patch to the text around it.
  const std::vector<NestedJson::Entry>& opened = nested_.opened();
  for (auto entry = opened.rbegin(); entry != opened.rend(); ++entry) {
    if (const auto edits = edits_.find(&entry->view->tree()); edits != edits_.end()) {
      SAVE_TRY(splices, entry->view->splices(edits->second));
      add({.type = Edit::Type::Patch, .target = entry->host, .splices = std::move(splices)});
    }
  }
  SAVE_TRY(all, view_->splices(std::exchange(edits_[&view_->tree()], {})));
  const std::string_view old = view_->stored().view();
  // A syntax that rewrites the whole save has already made the result.
  const bool is_whole = all.size() == 1 && all[0].begin == 0 && all[0].end == old.size();
  return Bytes(is_whole ? std::move(all[0].text) : apply_splices(old, all));
}

Result<ViewPtr> Editor::finish() {
  if (!has_edits()) {
    return view_;
  }
  SAVE_TRY(stored, splice());
  return view_->reread(std::move(stored));
}

}  // namespace save
