#include "formats/syntax/gvas/writer.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "formats/syntax/gvas/encoder.hpp"
#include "formats/syntax/gvas/singles.hpp"
#include "os/memory.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/selector.hpp"

namespace save::gvas {
namespace {

using EditType = Edit::Type;

NodeId node_of(const Edit* edit) {
  return (edit->target ? edit->target : edit->parent).id();
}

// An insertion in front of a value is a change of its parent.
bool is_in_front(const Edit* edit) {
  return edit->type == EditType::Insert && edit->target;
}

class Writer {
 public:
  Writer(const Tree& tree, Dialect dialect, std::span<const Edit> edits,
         const SourceFinder& source_of, std::string& out)
      : dialect_(dialect), source_of_(source_of), out_(out), encoder_(tree, dialect, out) {
    edits_.reserve(edits.size());
    for (const Edit& edit : edits) {
      edits_.push_back(&edit);
    }
    // An op makes its edits in node order, and only the edit of the version follows out of order.
    const auto unsorted = std::ranges::is_sorted_until(edits_, {}, node_of);
    std::ranges::stable_sort(unsorted, edits_.end(), {}, node_of);
    std::ranges::inplace_merge(edits_, unsorted, {}, node_of);
  }

  Result<void> run(Value root) {
    const Result<void> written = write_value(root, {});
    return written ? written : within("at " + describe(path_to(current_)), written.error());
  }

 private:
  using Edits = std::span<const Edit* const>;

  // The edits of this value, and the insertions in front of it and at its end. Values must be asked
  // for in the order of their ids.
  Edits edits_of(Value value) {
    while (next_ < edits_.size() && node_of(edits_[next_]) < value.id()) {
      ++next_;
    }
    std::size_t end = next_;
    while (end < edits_.size() && node_of(edits_[end]) == value.id()) {
      ++end;
    }
    return Edits(edits_).subspan(next_, end - next_);
  }

  // Whether `value` or anything in it has an edit. Call edits_of(value) first.
  bool is_touched(Value value) const {
    return next_ < edits_.size() && node_of(edits_[next_]) < value.node().next;
  }

  static const Edit* find(Edits edits, EditType type) {
    const auto found = std::ranges::find(edits, type, &Edit::type);
    return found == edits.end() ? nullptr : *found;
  }
  static const Edit* replacement_in(Edits edits) {
    const Edit* edit = find(edits, EditType::Replace);
    return edit != nullptr ? edit : find(edits, EditType::Patch);
  }
  static Result<Tree> json_of(const Edit& edit) {
    return read_json(edit.type == EditType::Patch ? apply_splices(edit.target.json(), edit.splices)
                                                  : edit.json);
  }
  Value source_of(const Edit& edit) const {
    return edit.stored.empty() ? Value() : source_of_(edit.stored);
  }

  // A value with no tag keeps its bytes if it was moved from a place with the same layout.
  Result<void> put_item(const Edit& edit, Layout collection, ItemLayouts layouts, Place place) {
    const Value source = source_of(edit);
    const Layout wanted = collection == Layout::Pairs ? Layout::Pair : layouts.item;
    if (source && family_of(source) == wanted && wanted != Layout::Bool && wanted != Layout::Pair) {
      out_ += source.stored();
      return {};
    }
    place.like = source && layout_of(source) == Layout::Pair ? source : place.like;
    SAVE_TRY(next, json_of(edit));
    return encoder_.item(next.root(), collection, layouts, place);
  }

  Result<void> put_property(const Edit& edit, const PropertyName& name, Value like) {
    const Value source = source_of(edit);
    if (source && (is_property(source) || !like)) {
      return encoder_.copied_property(name, source);
    }
    SAVE_TRY(next, json_of(edit));
    if (source && family_of(source) == Layout::Tags && family_of(like) == Layout::Tags) {
      const OpenTag open(out_, tag_of(like, dialect_), name, false, dialect_);
      out_ += source.stored();
      open.close();
      return {};
    }
    return encoder_.property(name, next.root(), edit.retypes ? Value() : like);
  }

  Result<void> insert(const Edit& edit, ItemLayouts layouts, const Place& place) {
    const Value parent = current_ = edit.parent;
    const Layout layout = layout_of(parent);
    if (layout == Layout::Tags) {
      Precedents& precedents = encoder_.precedents();
      SAVE_TRY(name, precedents.stored_name(edit.name, place.id, parent, source_of(edit)));
      const Result<void> put = put_property(edit, name, precedents.find(place.id, edit.name));
      return put ? put : within("its new member " + edit.name, put.error());
    }
    if (layout == Layout::Map && layouts.key != Layout::None) {
      SAVE_CHECK(append_key(out_, edit.name, layouts.key));
    }
    const bool is_known = layout != Layout::Map || layouts.key != Layout::None;
    return put_item(edit, layout, is_known ? layouts : ItemLayouts(), place);
  }

  Result<void> write_property(Value property, Value parent, std::string_view id) {
    const Edits edits = edits_of(property);
    const Tag tag = tag_of(property, dialect_);
    const Edit* rename = find(edits, EditType::Rename);
    SAVE_TRY(name, rename == nullptr
                       ? PropertyName::of(tag)
                       : encoder_.precedents().stored_name(rename->name, id, parent, property));
    if (const Edit* edit = replacement_in(edits)) {
      return put_property(*edit, name, property);
    }
    const bool holds_edits = property.is_container() && has_edits_inside(property, edits);
    if (const bool wraps = find(edits, EditType::Wrap) != nullptr; wraps || !holds_edits) {
      return wraps && holds_edits
                 ? fail(ErrorCode::Refused, "it cannot be wrapped and changed by one op")
                 : encoder_.copied_property(name, property, wraps);
    }
    const OpenTag open(out_, tag, name, tag.truth, dialect_);
    if (is_collection(layout_of(property))) {
      SAVE_CHECK(encoder_.collection(tag, name, [&] {
        return write_children(property, encoder_.item_layouts(tag, property), struct_id(tag));
      }));
    } else {
      SAVE_CHECK(write_inside(property, struct_id(tag)));
    }
    open.close();
    return {};
  }

  bool has_edits_inside(Value value, Edits own) const {
    const std::size_t after = next_ + own.size();
    return (after < edits_.size() && node_of(edits_[after]) < value.node().next) ||
           std::ranges::any_of(own, [](const Edit* edit) { return !edit->target; });
  }

  // Writes a value that has no tag, and whose name is already written.
  Result<void> write_value(Value value, std::string_view id) {
    current_ = value;
    const Edits edits = edits_of(value);
    if (find(edits, EditType::Wrap) != nullptr) {
      return fail(ErrorCode::Refused, "only a property can become a list");
    }
    const Edit* edit = replacement_in(edits);
    if (edit == nullptr && value.is_container()) {
      return write_inside(value, id);
    }
    if (edit == nullptr) {
      out_ += value.stored();
      return {};
    }
    if (layout_of(value) == Layout::Pair) {
      const ItemLayouts layouts{family_of(value.member("Key")), family_of(value.member("Value"))};
      return put_item(*edit, Layout::Pairs, layouts, {value, id});
    }
    return put_item(*edit, Layout::None, {.item = family_of(value)}, {value, id});
  }

  // Writes a container that is not a collection.
  Result<void> write_inside(Value value, std::string_view id) {
    const Layout layout = layout_of(value);
    if (layout == Layout::Tags) {
      SAVE_CHECK(write_children(value, {}, id));
      out_ += kEndOfTags;
      return {};
    }
    if (layout != Layout::Names && layout != Layout::Delegates) {
      return write_fields(value, id);
    }
    const std::size_t count_at = out_.size();
    out_.append(4, '\0');
    const Layout each = layout == Layout::Names ? Layout::Name : Layout::Delegate;
    SAVE_TRY(count, write_children(value, {.item = each}, id));
    overwrite_u32(out_, count_at, count);
    return {};
  }

  Result<void> write_fields(Value value, std::string_view id) {
    const LayoutInfo& info = info_of(layout_of(value));
    bool is_reshaped =
        std::ranges::any_of(edits_of(value), [](const Edit* edit) { return !edit->target; });
    for (const Value field : value) {
      const Edits edits = edits_of(field);
      is_reshaped = is_reshaped || std::ranges::any_of(edits, is_in_front) ||
                    find(edits, EditType::Rename) != nullptr ||
                    find(edits, EditType::Remove) != nullptr;
      if (is_reshaped) {
        current_ = value;
        return fail(ErrorCode::Refused, "it is stored as {}, whose members are fixed", info.name);
      }
      SAVE_CHECK(write_value(field, id));
      out_ += field == *value.begin() ? info.marker : "";
    }
    return {};
  }

  Result<void> write_child(Value child, Value parent, std::string_view id) {
    current_ = child;
    if (is_property(child)) {
      return write_property(child, parent, id);
    }
    if (const Edit* rename = find(edits_of(child), EditType::Rename)) {
      SAVE_CHECK(append_key(out_, rename->name, key_layout_of(child)));
    } else {
      const std::string_view entry = entry_of(child);
      out_ += entry.substr(0, entry.size() - child.stored().size());
    }
    return write_value(child, id);
  }

  // Returns the number of children after the edits.
  Result<std::size_t> write_children(Value container, ItemLayouts layouts, std::string_view id) {
    const Edits own = edits_of(container);
    std::size_t count = 0;
    Value last;
    for (const Value child : container) {
      last = child;
      const Edits edits = edits_of(child);
      for (const Edit* edit : edits) {
        if (is_in_front(edit)) {
          ++count;
          SAVE_CHECK(insert(*edit, layouts, {child, id}));
        }
      }
      if (!is_touched(child)) {
        ++count;
        out_ += entry_of(child);
      } else if (find(edits, EditType::Remove) == nullptr) {
        ++count;
        SAVE_CHECK(write_child(child, container, id));
      }
    }
    for (const Edit* edit : own) {
      if (!edit->target) {
        ++count;
        SAVE_CHECK(insert(*edit, layouts, {last, id}));
      }
    }
    return count;
  }

  Dialect dialect_;
  const SourceFinder& source_of_;
  std::string& out_;
  Encoder encoder_;
  std::vector<const Edit*> edits_;  // In order of node.
  std::size_t next_ = 0;            // The first edit that the walk has not passed.
  Value current_;                   // The value that an error is about.
};

}  // namespace

Result<std::vector<Splice>> splices_for(const Tree& tree, const Header& header,
                                        std::span<const Edit> edits,
                                        const SourceFinder& source_of) {
  const StoredSpan& root = tree.spans[0];
  const std::string_view old = tree.stored.view();
  std::string out;
  out.reserve(old.size() + old.size() / 8);
  os::expect_to_fill(out.data(), out.capacity());
  out += old.substr(0, root.begin);
  SAVE_CHECK(Writer(tree, header.dialect, edits, source_of, out).run(tree.root()));
  out += old.substr(root.end);
  for (const std::size_t at : header.lengths) {
    overwrite_u32(out, at, Cursor(old.substr(at)).u32() + out.size() - old.size());
  }
  std::vector<Splice> splices;
  splices.push_back({0, old.size(), std::move(out)});
  return splices;
}

}  // namespace save::gvas
