#include "formats/syntax/nrbf/edits.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "base/utf8.hpp"
#include "formats/syntax/nrbf/maker.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/path.hpp"

namespace save::nrbf {
namespace {

bool is_label(std::string_view name) {
  return name == "$type" || name == "$id";
}

// `path_` is not unwound after an error, so that run() can report where the error happened.
class GraphEditor {
 public:
  GraphEditor(const Picture& picture, std::span<const PicturePtr> earlier,
              std::span<const Edit> edits)
      : old_(picture),
        earlier_(earlier),
        draft_(picture, earlier),
        maker_(draft_, edits.size() == 1) {
    for (const Edit& edit : edits) {
      pending_[(edit.target ? edit.target : edit.parent).id()].push_back(&edit);
    }
  }

  Result<std::string> run() {
    if (const Result<void> done = edit_roots(); !done) {
      return within("at " + describe(path_), done.error());
    }
    SAVE_TRY(bytes, draft_.write());
    if (skipped_id_ && bytes == old_.bytes.view()) {
      return fail(ErrorCode::Refused,
                  "an object has an $id only while a $ref refers to it, so remove both together");
    }
    return std::move(bytes);
  }

 private:
  // A child of a container after the edits: one that it had, or a new one.
  struct Child {
    Value old;
    std::size_t index = 0;  // The index of its slot.
    const Edit* insertion = nullptr;
  };
  struct Moved {
    const Picture* picture = nullptr;
    Picture::Source source{};
  };

  const Edit* find(Value value, Edit::Type type) const {
    if (const auto found = pending_.find(value.id()); found != pending_.end()) {
      for (const Edit* edit : found->second) {
        if (edit->type == type) {
          return edit;
        }
      }
    }
    return nullptr;
  }

  bool is_touched(Value value) const {
    const auto next = pending_.lower_bound(value.id());
    return next != pending_.end() && next->first < value.node().next;
  }

  void add_insertions(Value parent, Value before, std::vector<Child>& children) {
    const auto found = pending_.find((before ? before : parent).id());
    for (const Edit* edit : found == pending_.end() ? std::span<const Edit*>() : found->second) {
      if (edit->type != Edit::Type::Insert || edit->target != before) {
        continue;
      }
      if (edit->name == "$id") {
        skipped_id_ = true;  // An $id appears with the first reference.
      } else {
        children.push_back({.old = {}, .insertion = edit});
      }
    }
  }

  Result<std::vector<Child>> children_after(Value container) {
    std::vector<Child> children;
    std::size_t index = 0;
    for (const Value child : container) {
      add_insertions(container, child, children);
      const bool is_removed = find(child, Edit::Type::Remove) != nullptr;
      if (!child.is_member() || !is_label(child.name())) {
        children.insert(children.end(), is_removed ? 0 : 1, {child, index++});
      } else if (child.name() == "$id" && is_removed) {
        skipped_id_ = true;  // An $id disappears with the last reference.
      } else if (is_touched(child)) {
        return fail(
            ErrorCode::Refused, "its {} cannot be changed or removed{}", child.name(),
            child.name() == "$id"
                ? ", as a $ref names it"
                : "; a script must give a new object its $type, and keep the object of each $ref");
      }
    }
    add_insertions(container, {}, children);
    return children;
  }

  // For a container that can neither gain nor lose a child.
  Result<std::vector<Child>> fixed_children(Value container, std::string_view what) {
    SAVE_TRY(children, children_after(container));
    if (children.size() + (container.member("$id") ? 1 : 0) != container.size() ||
        std::ranges::any_of(children, [&](const Child& child) {
          return !child.old || find(child.old, Edit::Type::Rename) != nullptr;
        })) {
      return fail(ErrorCode::Refused, "it is {}, so nothing can be added to it or taken out", what);
    }
    return std::move(children);
  }

  Moved source_of(const Edit& edit) const {
    for (std::size_t i = 0; i <= earlier_.size() && !edit.stored.empty(); ++i) {
      const Picture& picture = i == earlier_.size() ? old_ : *earlier_[i];
      if (const Value value = picture.value_stored_at(edit.stored);
          value && picture.source(value).slot != nullptr) {
        return {&picture, picture.source(value)};
      }
    }
    return {};
  }

  Result<Slot> value_of(const Edit& edit, Place place) {
    if (edit.retypes && (place.is_member || place.declared.holds == Holds::Object)) {
      place = {place.stream};
    } else if (edit.retypes) {
      return fail(ErrorCode::Refused, "all of its collection is stored as {}, which cannot change",
                  type_name(place.declared));
    }
    if (const Moved moved = source_of(edit);
        moved.picture != nullptr && maker_.admits(place, *moved.picture, *moved.source.slot)) {
      return draft_.import(*moved.picture, *moved.source.slot);
    }
    SAVE_TRY(next, read_json(edit.type == Edit::Type::Patch
                                 ? apply_splices(edit.target.json(), edit.splices)
                                 : edit.json));
    return maker_.make(next.root(), place);
  }

  const Edit* replacement(Value value) const {
    const Edit* edit = find(value, Edit::Type::Replace);
    return edit != nullptr ? edit : find(value, Edit::Type::Patch);
  }

  // Returns the value's slot after the edits. `place.like` is its current slot.
  Result<Slot> edited(Value value, const Place& place) {
    if (find(value, Edit::Type::Wrap) != nullptr) {
      return fail(ErrorCode::Refused, "the type of a list around it is not known");
    }
    Slot slot = place.like;
    if (const Edit* edit = replacement(value)) {
      SAVE_TRY(next, value_of(*edit, place));
      next.libraries = slot.libraries;
      return next;
    }
    if (value.is_container() && is_touched(value)) {
      SAVE_TRY(record, edit_container(value, place));
      slot.record = record;
    }
    return slot;
  }

  Result<Slot> child_slot(const Child& child, Place place) {
    if (!child.old) {
      const Edit& edit = *child.insertion;
      path_.push_back(edit.parent.is(Kind::Object) ? PathSegment::member(edit.name)
                                                   : PathSegment{PathSegment::Type::End});
    } else if (is_touched(child.old)) {
      path_.push_back(child.old.is_member() ? PathSegment::member(child.old.name())
                                            : PathSegment::item(child.index));
      place.like = *old_.source(child.old).slot;
      place.is_own = true;
    } else {
      return *old_.source(child.old).slot;
    }
    SAVE_TRY(slot, child.old ? edited(child.old, place) : value_of(*child.insertion, place));
    path_.pop_back();
    return slot;
  }

  Result<Index> edit_container(Value value, const Place& place) {
    const Index index = place.like.record;
    const Form form = old_.contents[index].form;
    if (const Value id = value.member("$ref")) {
      SAVE_CHECK(fixed_children(value, "a reference to the object with the $id " + id.text()));
      const Edit* edit = find(id, Edit::Type::Replace);
      if (edit == nullptr) {
        return index;
      }
      SAVE_TRY(next, read_json(edit->json));
      SAVE_TRY(slot, maker_.reference(next.root().text(), place));
      return slot.record;
    }
    if (form == Form::Object || form == Form::Dictionary) {
      return form == Form::Object ? edit_object(value, index) : edit_dictionary(value, index);
    }
    if (value.is(Kind::Object)) {
      return edit_shared_list(value, place);
    }
    std::vector<Slot> items;
    if (form == Form::Grid) {
      SAVE_CHECK(edit_rows(value, maker_.item_place(index), items));
    } else {
      SAVE_TRY(children, children_after(value));
      const Place item = maker_.item_place(index);
      for (const Child& child : children) {
        SAVE_TRY(slot, child_slot(child, item));
        items.push_back(slot);
      }
    }
    return maker_.set_items(index, index, std::move(items));
  }

  // Every reference must see the new values, so they go into the old record.
  Result<Index> edit_shared_list(Value value, const Place& place) {
    SAVE_TRY(children, fixed_children(value, "a shared list, whose items are in $values"));
    SAVE_TRY(next, child_slot(children[0], {place.stream, place.declared}));
    const Index index = place.like.record;
    if (next.record == 0 || (next.record != index && next.record < old_.contents.size())) {
      return fail(ErrorCode::Refused, "its $values must stay a list of its own");
    }
    Record record = draft_.graph.records[next.record];
    record.id = old_.graph.records[index].id;
    draft_.graph.records[index] = std::move(record);
    return index;
  }

  Result<void> edit_rows(Value row, const Place& item, std::vector<Slot>& items) {
    SAVE_TRY(children, fixed_children(row, "an array with fixed bounds"));
    for (const Child& child : children) {
      if (old_.source(child.old).slot != nullptr) {
        SAVE_TRY(slot, child_slot(child, item));
        items.push_back(slot);
      } else if (replacement(child.old) != nullptr ||
                 find(child.old, Edit::Type::Wrap) != nullptr) {
        return fail(ErrorCode::Refused,
                    "it is an array with fixed bounds; change its items one by one");
      } else {
        path_.push_back(PathSegment::item(child.index));
        SAVE_CHECK(edit_rows(child.old, item, items));
        path_.pop_back();
      }
    }
    return {};
  }

  Result<Index> edit_dictionary(Value value, Index index) {
    SAVE_TRY(children, children_after(value));
    const Place item = maker_.item_place(index);
    std::vector<Slot> pairs;
    for (const Child& child : children) {
      SAVE_TRY(slot, child_slot(child, item));
      const Edit* naming = child.old ? find(child.old, Edit::Type::Rename) : child.insertion;
      SAVE_TRY(key, naming != nullptr ? maker_.key(index, naming->name) : Slot{});
      pairs.push_back(child.old ? slots_of(old_.graph, old_.contents[index])[child.index]
                                : maker_.pair(index, key, slot));
      std::vector<Slot>& halves = draft_.graph.records[pairs.back().record].slots;
      halves = {naming != nullptr ? key : halves[0], slot};
    }
    return maker_.set_items(index, index, std::move(pairs));
  }

  // A renamed auto-property is still one, and an inherited field is still its base class's.
  std::string_view named_like(std::string_view like, std::string_view name) {
    const std::string_view bare = bare_name(like);
    const auto at = static_cast<std::size_t>(bare.data() - like.data());
    return bare_name(name) != name ? name
                                   : draft_.keep(std::string(like).replace(at, bare.size(), name));
  }

  Result<Member> member_for(const Child& child, const Class& type) {
    if (child.old) {
      Member member = type.members[child.index];
      if (const Edit* rename = find(child.old, Edit::Type::Rename)) {
        SAVE_TRY(name, maker_.stored_name(rename->name));
        member.name = named_like(member.name, name);
      }
      return member;
    }
    SAVE_TRY(member, maker_.member(type, child.insertion->name));
    // Lua renames a member by adding one and removing another.
    if (const Picture::Source from = source_of(*child.insertion).source;
        from.owner != nullptr && from.owner->name == type.name) {
      member.name = named_like(from.member->name, member.name);
    }
    return member;
  }

  // .NET stores a protected field twice, as `hp` and `Base+hp`, and the game loads the second.
  Result<void> check_twins(const Class& type, const std::vector<Child>& children) const {
    std::map<std::string_view, const Child*> by_name;
    for (const Child& child : children) {
      if (!child.old) {
        continue;
      }
      const Child& twin =
          *by_name.emplace(bare_name(type.members[child.index].name), &child).first->second;
      if (&twin == &child) {
        continue;
      }
      const Edit* first = replacement(twin.old);
      const Edit* second = replacement(child.old);
      const Index record = old_.source(child.old).slot->record;
      const bool were_equal = twin.old.json() == child.old.json() ||
                              (record != 0 && record == old_.source(twin.old).slot->record);
      const bool differ = first != nullptr && second != nullptr ? first->json != second->json
                          : old_.is_shared[record]              ? first != second
                                                   : is_touched(twin.old) != is_touched(child.old);
      if (were_equal && differ) {
        return fail(ErrorCode::Refused,
                    "{} and {} may be one protected field that is stored twice; give both the "
                    "same value in one Lua script",
                    shortened(twin.old.name(), 60), shortened(child.old.name(), 60));
      }
    }
    return {};
  }

  Result<Index> edit_object(Value value, Index index) {
    const Class& before = old_.graph.classes[old_.graph.records[index].type];
    SAVE_TRY(children, children_after(value));
    SAVE_CHECK(check_twins(before, children));
    Class type{before.name, before.stream, before.library};
    std::vector<Slot> slots;
    for (const Child& child : children) {
      SAVE_TRY(member, member_for(child, before));
      SAVE_TRY(slot,
               child_slot(child,
                          {.stream = type.stream, .declared = member.declared, .is_member = true}));
      const bool is_untyped = !child.old && member.declared.holds == Holds::Object;
      type.members.push_back(
          {member.name, is_untyped ? draft_.declared_for(slot) : member.declared});
      slots.push_back(slot);
    }
    draft_.set_members(index, std::move(type), std::move(slots));
    return index;
  }

  Result<void> edit_roots() {
    const Value top = old_.tree.root();
    std::vector<Slot>& roots = draft_.graph.records[0].slots;
    if (roots.size() == 1) {
      SAVE_TRY(root, edited(top, {.like = roots[0], .is_own = true}));
      roots[0] = root;
    } else if (replacement(top) != nullptr || find(top, Edit::Type::Wrap) != nullptr) {
      return fail(ErrorCode::Refused, "it is several streams in a row; change those one by one");
    } else {
      SAVE_TRY(children, fixed_children(top, "several streams in a row"));
      for (const Child& child : children) {
        SAVE_TRY(root, child_slot(child, {static_cast<Index>(child.index)}));
        roots[child.index] = root;
      }
    }
    for (const Slot& root : roots) {
      if (root.record == 0) {
        return fail(ErrorCode::Refused, "the root of a stream must be an object, a list or text");
      }
      draft_.graph.records[root.record].is_inline = false;
    }
    return {};
  }

  const Picture& old_;
  std::span<const PicturePtr> earlier_;
  Draft draft_;
  Maker maker_;
  std::map<NodeId, std::vector<const Edit*>> pending_;
  Path path_;
  bool skipped_id_ = false;
};

}  // namespace

Result<std::vector<Splice>> splices_for(const Picture& picture, std::span<const PicturePtr> earlier,
                                        std::span<const Edit> edits) {
  const std::string_view before = picture.bytes.view();
  if (const Result<std::string> same = write_graph(picture.graph); !same || *same != before) {
    return fail(ErrorCode::Refused,
                "its records are not in the order that .NET writes, so an edit would move others");
  }
  SAVE_TRY(after, GraphEditor(picture, earlier, edits).run());
  return std::vector<Splice>{{0, before.size(), std::move(after)}};
}

}  // namespace save::nrbf
