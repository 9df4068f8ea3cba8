// A copy of a picture's graph that is being edited. The picture's records keep their indexes in it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "formats/syntax/nrbf/picture.hpp"

namespace save::nrbf {

/// New strings get ids from here on, which distinguishes them from the game's own. New objects must
/// not get such high ids, because .NET sizes a table by them.
inline constexpr std::int32_t kFirstNewString = 1 << 30;

class Draft {
 public:
  /// `earlier` are the pictures that `start` was edited from. No new record gets one of their ids.
  Draft(const Picture& start, std::span<const PicturePtr> earlier);

  /// Stores the text, and returns a view that lasts as long as the draft.
  std::string_view keep(std::string text) { return texts_.emplace_back(std::move(text)); }
  /// Gives the record a new id.
  Index add(Record record);
  /// A new collection of the same type as one of the picture's, with nothing in it.
  Index add_empty(Index model);
  /// Copies a value of this or an earlier picture. An object with an `$id` is shared, not
  /// duplicated.
  Slot import(const Picture& from, const Slot& slot);
  /// The picture's record with this `$id`, or 0.
  Index find(std::uint64_t identity);

  /// Also changes a member's declared type if its value has another type. Other objects keep their
  /// class.
  void set_members(Index object, Class type, std::vector<Slot> slots);
  /// Returns the collection, which is a new one if it was an empty array that others use.
  /// `elements` is the array to start from in a set or dictionary that never had one.
  Index set_items(Index collection, Form form, std::vector<Slot> items, Record elements = {});
  Index set_bytes(Index collection, Form form, const std::string& bytes);

  Declared declared_for(const Slot& slot) const;
  Result<std::string> write() const;

  const Picture& old;
  Graph graph;

 private:
  Index class_like(Class type);
  Index own(Index array);
  Slot integer(std::size_t number);

  std::deque<std::string> texts_;
  std::int64_t last_id_ = 0;
  std::int64_t last_string_id_ = kFirstNewString - 1;
  std::map<std::pair<Index, std::string>, Index> classes_;  // By stream and definition.
  std::map<std::uint64_t, Index> identities_;
};

}  // namespace save::nrbf
