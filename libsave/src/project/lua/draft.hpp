// An object or list as a script sees and edits it: the save's own text, with changes laid over it.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "project/lua/c_interface.hpp"
#include "tree/value/tree.hpp"

namespace save::lua {

struct Draft;

/// A value inside a draft. If none of its fields is set, the value has been removed.
struct Item {
  explicit operator bool() const {
    return source || draft != nullptr || table != LUA_NOREF || !json.empty();
  }

  Value source{};          ///< As the save has it.
  Draft* draft = nullptr;  ///< An object or list that the script has seen.
  int table = LUA_NOREF;   ///< A table of the script's own, which it may go on changing.
  std::string json{};      ///< Any other value that the script put here.
};

struct Entry {
  Value origin{};  ///< The original child at this position, whose layout is reused.
  std::string_view name{};
  Item item{};
};

struct Draft {
  static constexpr std::size_t kRepeated = ~std::size_t{0};

  /// Fills in the entries from the source.
  void open();
  /// The entry of this name, even if it has been removed, or kRepeated.
  std::optional<std::size_t> find(std::string_view name);
  /// `name` must outlive the draft.
  Entry& append(std::string_view name);
  void rename(std::size_t index, std::string_view name);

  Value source;  ///< Empty if the script created this object or list.
  bool is_list;
  int self = LUA_NOREF;  ///< Its userdata, so that it is the same value each time.
  bool is_open = false;
  Value last{};  ///< The source's last child.
  std::vector<Entry> entries{};
  std::unordered_map<std::string_view, std::size_t> by_name{};  ///< Only for a large object.
};

}  // namespace save::lua
