// Plain values that the built-in owners save, with no engine behind them.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "save/export.hpp"

namespace save {

/// A position or a scale.
struct Vector3 {
  friend bool operator==(const Vector3&, const Vector3&) = default;

  float x = 0;
  float y = 0;
  float z = 0;
};

/// A rotation; by default, none.
struct Quaternion {
  friend bool operator==(const Quaternion&, const Quaternion&) = default;

  float x = 0;
  float y = 0;
  float z = 0;
  float w = 1;
};

/// Where something stands.
struct Transform {
  friend bool operator==(const Transform&, const Transform&) = default;

  Vector3 position{};
  Quaternion rotation{};
  Vector3 scale{1, 1, 1};
};

/// One saved value. It comes back with the same type and, except for a NaN's payload, the same
/// bits.
using Fact = std::variant<bool, std::int64_t, double, std::string, Vector3, Quaternion>;
/// Facts by name.
using FactMap = std::map<std::string, Fact, std::less<>>;

/// None if the fact is missing or of another type. An integer also serves as a double, since a step
/// or a hand edit may write 5 for 5.0.
template <class T>
std::optional<T> fact(const FactMap& facts, std::string_view name) {
  const auto found = facts.find(name);
  if (found == facts.end()) {
    return std::nullopt;
  }
  if constexpr (std::is_same_v<T, double>) {
    if (const auto* integer = std::get_if<std::int64_t>(&found->second)) {
      return static_cast<double>(*integer);
    }
  }
  const T* value = std::get_if<T>(&found->second);
  return value == nullptr ? std::nullopt : std::optional(*value);
}

/// 32 random hex digits. Make one when an object is authored, and keep it with the object.
SAVE_API std::string new_stable_id();
/// "RT_" and 12 random hex digits, for an object that is made while the game runs.
SAVE_API std::string new_runtime_id();

}  // namespace save
