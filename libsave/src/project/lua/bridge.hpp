// Carries values between a save and Lua without losing their spelling.
//
// Text and numbers become native Lua values, so that ==, math and the string functions work on
// them. The bridge remembers how the save spelled each one, and writes that spelling wherever the
// script puts the value. An integer beyond 64 bits becomes an exact number, which is a userdata
// that holds its digits. Objects and lists become userdata that point to a Draft.
#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include "project/lua/draft.hpp"
#include "project/steps/provenance.hpp"

namespace save::lua {

inline constexpr const char* kDraftType = "object or list";
inline constexpr const char* kExactType = "exact number";
inline constexpr const char* kNullType = "null";

/// A set of floats, each given by its bits.
using Floats = std::set<std::uint64_t>;

/// The functions of this class report a failure by raising a Lua error.
class Bridge {
 public:
  /// The floats in `kept_exact` become exact numbers too.
  Bridge(const Tree& input, Floats kept_exact) : input_(input), kept_exact_(std::move(kept_exact)) {
    trace_.flags.resize(input.nodes.size());
  }

  /// Creates the metatables and the global `json`, unless an earlier bridge did so in this state.
  /// Scripts must no longer be able to reach any value from that bridge.
  void open(lua_State* state);
  static Bridge& of(lua_State* state);

  void push(Item& item);
  void push_exact(std::string_view digits);
  void push_null() const;
  /// Pushes a new, empty list or object.
  Draft& push_new(bool is_list);
  /// Converts the Lua value at `index`, which must not be nil.
  Item take(int index);
  void assign(Item& place, Item value) const;

  /// Returns the draft at `index` with its entries filled in, or null if the value is not a draft.
  Draft* draft_at(int index) const;
  /// Returns the digits of the exact number at `index`, or null if the value is not one.
  const std::string* exact_at(int index) const;
  /// What these return stays valid as long as the bridge does.
  std::string_view keep_name(std::string_view name);
  Value keep_tree(Tree tree);

  /// False for an empty Value, and for a value from json.decode.
  bool is_input(Value value) const { return value && &value.tree() == &input_; }
  /// Sets a flag of ScriptTrace, if the value belongs to the input.
  void mark(Value value, std::uint8_t flag);
  ScriptTrace& trace() { return trace_; }

  /// Floats that were written while the save had several spellings for them.
  const Floats& ambiguous() const { return ambiguous_; }
  /// Two of those spellings whose digits differ, or nothing.
  const std::string& clash() const { return clash_; }

 private:
  struct Spelling {
    std::string_view latest;
    std::string_view other{};
  };

  void push_single(Value value);
  void push_number(std::string_view digits);
  void push_draft(Draft& draft) const;
  std::string spell_float(double number);
  std::string spell_text(std::string_view text) const;

  lua_State* state_ = nullptr;
  const Tree& input_;
  ScriptTrace trace_;
  Floats kept_exact_;
  std::deque<Draft> drafts_;
  std::deque<Tree> trees_;
  std::unordered_set<std::string> names_;
  // Equal digits share one userdata, so that they work as a table key.
  std::unordered_map<std::string, int> exact_;
  std::unordered_map<std::uint64_t, Spelling> floats_;
  // The original JSON of each text that has escapes or is not UTF-8.
  std::unordered_map<std::string, std::string_view> text_spellings_;
  Floats ambiguous_;
  std::string clash_;
};

// For Bridge::open().
void open_drafts(lua_State* state);
void open_exact_numbers(lua_State* state);
void open_json(lua_State* state);
/// Leaves the new metatable on the stack. Scripts cannot read or change it.
void new_metatable(lua_State* state, const char* name, const char* shown_type);

}  // namespace save::lua
