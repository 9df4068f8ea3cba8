// Makes records from JSON. A value gets the type of its destination, and is refused if that type
// cannot hold it.
//
// No class is invented: a new object, enum or collection is modelled on one that the stream has.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "formats/syntax/nrbf/draft.hpp"

namespace save::nrbf {

/// What is known of the place that a value goes to.
struct Place {
  Index stream = 0;
  Declared declared{};
  Slot like{};             ///< A value of the picture whose type it keeps, or null.
  bool is_own = false;     ///< `like` is the value that stands there now.
  bool is_member = false;  ///< It is a member of an object, so its declared type can change.
};

class Maker {
 public:
  /// With `may_share`, a string that an earlier edit unshared may share the record of an equal
  /// string again.
  Maker(Draft& draft, bool may_share) : draft_(draft), old_(draft.old), may_share_(may_share) {}

  Result<Slot> make(Value json, const Place& place);
  Result<Slot> reference(std::string_view id, const Place& place);
  /// Whether a value of a picture can go to `place` with its current type.
  bool admits(const Place& place, const Picture& from, const Slot& slot);

  /// The place of a new item of one of the picture's collections, or of a dictionary's value.
  Place item_place(Index collection) const;
  /// As Draft::set_items(), for a collection that is, or is like, the picture's `model`.
  Result<Index> set_items(Index collection, Index model, std::vector<Slot> items);
  Result<Slot> key(Index dictionary, std::string_view name);
  Slot pair(Index dictionary, const Slot& key, const Slot& value);
  /// Returns the member of this name as other objects of the class declare it, or else a new member
  /// that holds any type.
  Result<Member> member(const Class& type, std::string_view name);
  /// Converts a name as the tree shows it to the name that is stored.
  Result<std::string_view> stored_name(std::string_view shown);

 private:
  Index example(Index stream, const std::string& type);
  Index model_for(const Place& place);
  std::string type_of(const Place& place) const;
  std::string_view pair_class(Index dictionary);
  Result<Slot> null(Value json, const Place& place);
  Result<Slot> stated(Value json, const Place& place);
  Result<Slot> primitive(Type type, Value json);
  Result<Slot> string(Value json, const Place& place);
  Result<Slot> modelled(Value json, const Place& place, Index model);
  Result<Slot> object(Value json, Index model);
  Result<Slot> sequence(Value json, Index collection, Form form, const Place& item, Index model);
  Result<Slot> dictionary(Value json, Index model);

  Draft& draft_;
  const Picture& old_;
  bool may_share_;
  std::map<std::pair<Index, std::string>, Index> examples_;  // By stream and type.
  std::map<std::pair<std::string_view, std::string_view>, std::map<Index, const Member*>> members_;
};

}  // namespace save::nrbf
