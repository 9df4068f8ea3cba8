// What a check or a condition sees of a save: its values, and the functions get and all.
#pragma once

#include <vector>

#include "formats/model.hpp"
#include "project/lua/c_interface.hpp"
#include "tree/json/nested_json.hpp"

namespace save::lua {

/// A root or a payload. With no view, a script sees nil.
struct Subject {
  static Subject root_of(const Model& model) {
    return {model.root, model.sections_are_files ? &model : nullptr};
  }

  ViewPtr view{};
  const Model* files = nullptr;  ///< For the root of a zip or tree: a table of its files, by id.
};

/// Serves one run of a script, and must outlive it. Its functions raise Lua errors.
struct Reading {
  void push(lua_State* state, const Subject& subject);
  /// Sets `get` and `all`, which start at `start`, in the table at `index`.
  void add_functions(lua_State* state, int index);

  const Subject& start;
  NestedJson nested{};
  std::vector<ViewPtr> opened_files{};
};

}  // namespace save::lua
