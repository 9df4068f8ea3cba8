#include "tree/edit/binary_writer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.hpp"
#include "tree/json/json_reader.hpp"
#include "tree/value/selector.hpp"

namespace save {
namespace {

// Puts the path of `value` before the message of a refusal.
template <class T>
Result<T> located(Value value, Result<T>&& result) {
  if (result) {
    return std::move(result);
  }
  return within("at " + describe(path_to(value)), result.error());
}

class BinaryWriter {
 public:
  BinaryWriter(const Tree& tree, std::span<const Edit> edits, const BinaryEncoder& encoder)
      : tree_(tree), encoder_(encoder) {
    for (const Edit& edit : edits) {
      const bool inserts = edit.type == Edit::Type::Insert;
      Pending& pending = pending_[(edit.target ? edit.target : edit.parent).id()];
      (!inserts ? pending.own : edit.target ? pending.before : pending.last).push_back(&edit);
    }
  }

  Result<std::vector<Splice>> run() {
    SAVE_CHECK(write(tree_.root()));
    put_in_order(splices_);
    return std::move(splices_);
  }

 private:
  using Edits = std::vector<const Edit*>;
  // The edits that concern one node.
  struct Pending {
    const Edit* find(Edit::Type type) const {
      const auto found = std::ranges::find(own, type, &Edit::type);
      return found == own.end() ? nullptr : *found;
    }

    Edits own;
    Edits before;  // Insertions in front of it.
    Edits last;    // Insertions at its end.
  };

  const Pending& pending_for(Value value) const {
    const auto found = pending_.find(value.id());
    return found == pending_.end() ? none_ : found->second;
  }

  bool is_touched(Value value) const {
    const auto next = pending_.lower_bound(value.id());
    return next != pending_.end() && next->first < value.node().next;
  }

  void put(Splice splice) {
    growth_ += std::ssize(splice.text) - static_cast<std::ptrdiff_t>(splice.end - splice.begin);
    splices_.push_back(std::move(splice));
  }

  Result<void> replace(Value old, const Edit& edit) {
    const StoredSpan& at = tree_.spans[old.id()];
    if (!edit.stored.empty()) {
      put({at.begin, at.end, std::string(edit.stored)});
      return {};
    }
    SAVE_TRY(next,
             read_json(edit.type == Edit::Type::Patch ? apply_splices(old.json(), edit.splices)
                                                      : edit.json));
    SAVE_TRY(bytes, located(old, edit.retypes ? encoder_.new_child(next.root(), old, {})
                                              : encoder_.replacement(next.root(), old)));
    put({at.begin, at.end, std::move(bytes)});
    return {};
  }

  Result<void> insert(const Edits& edits, Value neighbour, std::size_t at) {
    for (const Edit* edit : edits) {
      if (edit->parent.is(Kind::Object)) {
        SAVE_TRY(name, encoder_.name(edit->name, neighbour));
        put({at, at, std::move(name)});
      }
      SAVE_TRY(next, read_json(edit->json));
      SAVE_TRY(bytes,
               edit->stored.empty()
                   ? located(edit->parent, encoder_.new_child(next.root(), edit->parent, neighbour))
                   : std::string(edit->stored));
      put({at, at, std::move(bytes)});
    }
    return {};
  }

  Result<void> write(Value value) {
    const Pending& pending = pending_for(value);
    const StoredSpan& at = tree_.spans[value.id()];
    if (const Edit* rename = pending.find(Edit::Type::Rename)) {
      SAVE_TRY(name, encoder_.name(rename->name, value));
      put({at.entry, at.begin, std::move(name)});
    }
    if (pending.find(Edit::Type::Wrap) != nullptr) {
      SAVE_TRY(start, encoder_.list_of_one());
      put({at.begin, at.begin, std::move(start)});
    }
    for (const Edit::Type type : {Edit::Type::Replace, Edit::Type::Patch}) {
      if (const Edit* edit = pending.find(type)) {
        return replace(value, *edit);
      }
    }
    return value.is_container() ? write_children(value) : Result<void>();
  }

  Result<void> write_children(Value container) {
    const std::ptrdiff_t growth_before = growth_;
    const Edits& last = pending_for(container).last;
    std::size_t count = last.size();
    Value previous;
    for (const Value child : container) {
      ++count;
      previous = child;
      if (!is_touched(child)) {
        continue;
      }
      const Pending& pending = pending_for(child);
      const StoredSpan& at = tree_.spans[child.id()];
      count += pending.before.size();
      SAVE_CHECK(insert(pending.before, child, at.entry));
      if (pending.find(Edit::Type::Remove) != nullptr) {
        --count;
        put({at.entry, at.end});
      } else {
        SAVE_CHECK(write(child));
      }
    }
    SAVE_CHECK(insert(last, previous, tree_.spans[container.id()].end));
    std::vector<Splice> corrections;
    SAVE_CHECK(encoder_.correct(container, count, growth_ - growth_before, corrections));
    for (Splice& splice : corrections) {
      put(std::move(splice));
    }
    return {};
  }

  const Tree& tree_;
  const BinaryEncoder& encoder_;
  std::map<NodeId, Pending> pending_;
  Pending none_;
  std::vector<Splice> splices_;
  std::ptrdiff_t growth_ = 0;  // By all splices so far.
};

}  // namespace

Result<std::vector<Splice>> binary_splices(const Tree& tree, std::span<const Edit> edits,
                                           const BinaryEncoder& encoder) {
  return BinaryWriter(tree, edits, encoder).run();
}

}  // namespace save
