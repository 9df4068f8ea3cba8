// Reads what Godot's store_var writes: one or more values, each after its length.
//
// A value's span starts at its header. The `entry` of a top-level value starts at its length.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "formats/syntax/godot/types.hpp"
#include "save/result.hpp"

namespace save::godot {

/// The member that shows the class of an Object.
inline constexpr std::string_view kClassMember = "$class";

struct Variants {
  Tree tree;
  Engine engine;
};

/// Tries the type numbers of both Godot 3 and Godot 4.
Result<Variants> read_variants(const Bytes& bytes);

/// A Dictionary's key as a tree of its own, which borrows `bytes`.
Result<Tree> read_key(std::string_view bytes, Engine engine);
/// Returns the member name for a key. Text is used as it is, a vector is written as `(1, 2)`, and
/// any other key as its JSON.
std::string name_of_key(Value key);
/// The bytes of a member's key.
std::string_view stored_key(Value member);

}  // namespace save::godot
