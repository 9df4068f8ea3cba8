// The tables that tell save/fields.hpp what a struct or an enum is made of.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "save/values.hpp"

#include "save/export.hpp"

namespace save {

/// Specialise it as a tuple of field(): a struct's members, or an enum's values. An enum that has
/// no table is saved as its number.
template <class T>
SAVE_HIDDEN inline constexpr std::nullptr_t kFields = nullptr;

/// A row of kFields: the name in the save, and a pointer to a member or a value of an enum.
template <class T>
constexpr std::pair<std::string_view, T> field(std::string_view name, T member_or_value) {
  return {name, member_or_value};
}

/// The members of a loaded struct that its table does not list. Give the struct a member of this
/// type named `unknown`, and they are written back. Without one, reading such a payload fails.
struct UnknownMembers {
  friend bool operator==(const UnknownMembers&, const UnknownMembers&) = default;

  std::vector<std::pair<std::string, std::string>> members{};  ///< Names, and values as JSON.
};

template <>
inline constexpr auto kFields<Vector3> =
    std::tuple{field("x", &Vector3::x), field("y", &Vector3::y), field("z", &Vector3::z)};
template <>
inline constexpr auto kFields<Quaternion> =
    std::tuple{field("x", &Quaternion::x), field("y", &Quaternion::y), field("z", &Quaternion::z),
               field("w", &Quaternion::w)};
template <>
inline constexpr auto kFields<Transform> =
    std::tuple{field("position", &Transform::position), field("rotation", &Transform::rotation),
               field("scale", &Transform::scale)};

}  // namespace save
