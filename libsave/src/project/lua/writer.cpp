#include "project/lua/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "base/escape.hpp"
#include "project/lua/bridge.hpp"
#include "project/lua/sandbox.hpp"
#include "tree/json/json_writer.hpp"
#include "tree/value/path.hpp"

namespace save::lua {
namespace {

// In this class, `origin` is the value that was at a position before the script ran. `home` is true
// if that position has not moved within the old text, so unchanged bytes there can stay and need no
// splice.
class DraftWriter {
 public:
  DraftWriter(lua_State* state, Value old)
      : state_(state), bridge_(Bridge::of(state)), old_(old ? old.json() : ""), is_result_(old) {}

  std::vector<Splice> write(int index, Value old) {
    write_at(lua_absindex(state_, index), old, static_cast<bool>(old));
    if (done_ < old_.size() || !pending_.empty()) {
      splices_.push_back({done_, old_.size(), std::move(pending_)});
    }
    return std::move(splices_);
  }

 private:
  void put(std::string_view text) {
    Sandbox::of(state_).charge(text.size());
    pending_ += text;
  }

  void copy(std::string_view text, bool home) {
    if (!home) {
      put(text);
      return;
    }
    const auto begin = static_cast<std::size_t>(text.data() - old_.data());
    if (begin > done_ || !pending_.empty()) {
      splices_.push_back({done_, begin, std::exchange(pending_, {})});
    }
    done_ = begin + text.size();
  }

  // Every node of the text is recorded once, in document order. What json.encode writes becomes
  // text that the script can take apart, so there it counts as read.
  void record(Value source, bool inserted = false) {
    if (!is_result_) {
      bridge_.mark(source, ScriptTrace::kRead);
      return;
    }
    const NodeId made = inserted ? ScriptTrace::kInserted : ScriptTrace::kMade;
    bridge_.trace().sources.push_back(bridge_.is_input(source) ? source.id() : made);
  }

  // Marks a table that the script created as reused if it was written before. Call this right after
  // record() for that table.
  void note_use(const void* table) {
    if (!is_result_) {
      return;
    }
    std::vector<NodeId>& sources = bridge_.trace().sources;
    if (const auto [first, fresh] = first_uses_.emplace(table, sources.size() - 1); !fresh) {
      sources[first->second] = ScriptTrace::kReused;
      sources.back() = ScriptTrace::kReused;
    }
  }

  [[noreturn]] void refuse(std::string_view problem) const {
    raise(state_, fmt::format("in the result, {} {}", describe(path_), problem));
  }

  void enter(PathSegment segment) {
    if (path_.size() >= kMaxNesting) {
      path_.resize(3);
      refuse("holds itself, or is nested deeper than the limit");
    }
    path_.push_back(std::move(segment));
  }

  void write_at(int index, Value origin, bool home) {
    if (lua_istable(state_, index)) {
      record({});
      write_table(index, origin);
    } else {
      write_item(bridge_.take(index), origin, home);
    }
  }

  void write_item(const Item& item, Value origin, bool home, bool inserted = false) {
    const Value source = item.draft != nullptr ? item.draft->source : item.source;
    record(source, inserted);
    if (item.draft != nullptr && !bridge_.is_input(source)) {
      note_use(item.draft);
    }
    if (item.draft != nullptr && item.draft->is_open) {
      write_draft(*item.draft, home && source == origin);
    } else if (source) {
      for (NodeId id = source.id() + 1; id < source.node().next; ++id) {
        record({&source.tree(), id});
      }
      copy(source.json(), home && source == origin);
    } else if (item.table != LUA_NOREF) {
      luaL_checkstack(state_, 1, nullptr);
      lua_rawgeti(state_, LUA_REGISTRYINDEX, item.table);
      write_table(lua_gettop(state_), origin);
      lua_pop(state_, 1);
    } else if (home && item.json == origin.json()) {
      copy(origin.json(), true);
    } else {
      put(item.json);
    }
  }

  void write_draft(const Draft& draft, bool home) {
    const std::string_view brackets = draft.is_list ? "[]" : "{}";
    if (std::ranges::none_of(draft.entries,
                             [](const Entry& entry) { return static_cast<bool>(entry.item); })) {
      const bool was_empty = draft.source && !draft.last;
      copy(was_empty ? draft.source.json() : brackets, home && was_empty);
      return;
    }
    const auto span = [&](std::size_t from, std::size_t to) {
      return draft.source.tree().text.view().substr(from, to - from);
    };
    home = home && draft.last;
    copy(draft.last ? span(draft.source.node().begin, start_of(*draft.source.begin()))
                    : brackets.substr(0, 1),
         home);
    const Entry* previous = nullptr;
    for (std::size_t i = 0; i < draft.entries.size(); ++i) {
      const Entry& entry = draft.entries[i];
      if (!entry.item) {
        if (draft.is_list) {
          refuse(fmt::format("has nil as item {}; table.remove takes an item out", i + 1));
        }
        continue;
      }
      const Value origin = entry.origin;
      if (previous != nullptr && previous->origin && origin &&
          previous->origin.node().next == origin.id()) {
        copy(span(previous->origin.node().end, start_of(origin)), home);
      } else if (previous != nullptr) {
        put(",");
        put(draft.last ? space_before(draft.last) : "");
      }
      if (!draft.is_list && origin && origin.name() == entry.name) {
        copy(span(start_of(origin), origin.node().begin), home);
      } else if (!draft.is_list) {
        put(quote(entry.name));
        put(draft.last ? colon_of(origin ? origin : draft.last) : ":");
      }
      write_entry(entry, draft.is_list ? std::optional(i) : std::nullopt, home && origin,
                  draft.is_list && draft.source && !origin);
      previous = &entry;
    }
    copy(draft.last ? span(draft.last.node().end, draft.source.node().end) : brackets.substr(1),
         home);
  }

  void write_entry(const Entry& entry, std::optional<std::size_t> index, bool home, bool inserted) {
    if (is_result_ && entry.item.source != entry.origin) {
      bridge_.mark(entry.origin, ScriptTrace::kAssigned);
    }
    const bool goes_deeper = entry.item.draft != nullptr || entry.item.table != LUA_NOREF;
    if (goes_deeper) {
      enter(index ? PathSegment::item(*index) : PathSegment::member(entry.name));
    }
    write_item(entry.item, entry.origin, home, inserted);
    if (goes_deeper) {
      path_.pop_back();
    }
  }

  // A table of the script's own has no order, so its members are sorted by name.
  void write_table(int table, Value origin) {
    luaL_checkstack(state_, 4, nullptr);
    note_use(lua_topointer(state_, table));
    const std::size_t length = lua_rawlen(state_, table);
    std::vector<std::string_view> names;
    std::size_t count = 0;
    std::size_t positions = 0;
    for (lua_pushnil(state_); lua_next(state_, table) != 0; ++count) {
      lua_pop(state_, 1);
      if (lua_type(state_, -1) == LUA_TSTRING) {
        names.push_back(text_at(state_, -1));
      } else if (lua_isinteger(state_, -1) != 0) {
        positions += static_cast<std::size_t>(lua_tointeger(state_, -1)) - 1 < length ? 1U : 0U;
      }
    }
    Sandbox::of(state_).spend(count + 1);
    const bool is_list =
        count == 0 ? origin.is(Kind::Array) : positions == count && count == length;
    if (count == 0 && !origin.is_container()) {
      refuse(
          "is an empty table, which could be [] or {}; make it with json.array() or json.object()");
    }
    if (!is_list && names.size() != count) {
      refuse(
          "is a table whose keys are neither all text nor 1, 2, 3 with no gap; json.object() takes "
          "integers as names");
    }
    std::ranges::sort(names);
    put(is_list ? "[" : "{");
    for (std::size_t i = 0; i < count; ++i) {
      put(i == 0 ? "" : ",");
      if (is_list) {
        lua_pushinteger(state_, static_cast<lua_Integer>(i) + 1);
      } else {
        put(quote(names[i]) + ':');
        push_text(state_, names[i]);
      }
      lua_rawget(state_, table);
      enter(is_list ? PathSegment::item(i) : PathSegment::member(names[i]));
      const bool needs_origin = !is_list && lua_istable(state_, -1);
      write_at(lua_gettop(state_), needs_origin ? origin.member(names[i]) : Value(), false);
      path_.pop_back();
      lua_pop(state_, 1);
    }
    put(is_list ? "]" : "}");
  }

  lua_State* state_;
  Bridge& bridge_;
  std::string_view old_;
  bool is_result_;
  std::size_t done_ = 0;  // In old_.
  std::string pending_;
  std::vector<Splice> splices_;
  Path path_;
  std::unordered_map<const void*, std::size_t> first_uses_;  // Nodes of the result.
};

}  // namespace

std::vector<Splice> write_value(lua_State* state, int index, Value old) {
  return DraftWriter(state, old).write(index, old);
}

}  // namespace save::lua
