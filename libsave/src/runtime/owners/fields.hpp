// The built-in owners' records as JSON. One table for each record serves reading and writing.
//
// Reading is strict: a member that a record has no place for is an error, so that its section is
// kept whole. A missing member keeps its default.
#pragma once

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/error.hpp"
#include "base/escape.hpp"
#include "base/strings.hpp"
#include "save/player_state.hpp"
#include "save/values.hpp"
#include "tree/json/json_reader.hpp"

namespace save::fields {

/// For a record, a tuple of pairs: a name and a pointer to a member. For an enum, its names.
template <class T>
[[gnu::visibility("hidden")]] inline constexpr std::nullptr_t kTable = nullptr;

template <class Record, class T>
constexpr std::pair<std::string_view, T Record::*> at(std::string_view name, T Record::* member) {
  return {name, member};
}

template <>
inline constexpr auto kTable<Vector3> =
    std::tuple{at("x", &Vector3::x), at("y", &Vector3::y), at("z", &Vector3::z)};
template <>
inline constexpr auto kTable<Quaternion> =
    std::tuple{at("x", &Quaternion::x), at("y", &Quaternion::y), at("z", &Quaternion::z),
               at("w", &Quaternion::w)};
template <>
inline constexpr auto kTable<Transform> =
    std::tuple{at("position", &Transform::position), at("rotation", &Transform::rotation),
               at("scale", &Transform::scale)};
template <>
inline constexpr auto kTable<ItemStack> =
    std::tuple{at("stackId", &ItemStack::stack_id), at("itemId", &ItemStack::item_id),
               at("count", &ItemStack::count)};

template <class T>
concept Keyed = requires { typename T::mapped_type; };
template <class T>
concept Listed = !Keyed<T> && requires { typename T::value_type; };

/// `path` is empty for the whole payload.
Error wrong_value(Value value, const std::string& path, std::string_view wanted);
Result<void> check_object(Value value, const std::string& path);
std::string below(const std::string& path, std::string_view name);

std::string write(bool value);
std::string write(float value);
std::string write(double value);
std::string write(const std::string& value);
std::string write(const Fact& value);
Result<void> read(Value value, const std::string& path, bool& out);
Result<void> read(Value value, const std::string& path, float& out);
Result<void> read(Value value, const std::string& path, double& out);
Result<void> read(Value value, const std::string& path, std::string& out);
Result<void> read(Value value, const std::string& path, Fact& out);

template <class T>
std::string write(const T& value) {
  std::string text;
  const auto add = [&](const std::string& piece) { text.append(text.empty() ? "" : ",") += piece; };
  if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else if constexpr (std::is_enum_v<T>) {
    return quote(kTable<T>.at(static_cast<std::size_t>(value)));
  } else if constexpr (Listed<T>) {
    for (const auto& item : value) {
      add(write(item));
    }
    return '[' + text + ']';
  } else if constexpr (Keyed<T>) {
    for (const auto& [name, item] : value) {
      add(quote(name) + ':' + write(item));
    }
    return '{' + text + '}';
  } else {
    std::apply(
        [&](const auto&... field) {
          (add(quote(field.first) + ':' + write(value.*field.second)), ...);
        },
        kTable<T>);
    return '{' + text + '}';
  }
}

template <class T>
Result<void> read(Value value, const std::string& path, T& out) {
  if constexpr (std::is_integral_v<T>) {
    const auto number = parse_integer<T>(value.json());
    out = number.value_or(0);
    return number ? Result<void>() : wrong_value(value, path, "an integer in its range");
  } else if constexpr (std::is_enum_v<T>) {
    const auto* name = std::ranges::find(kTable<T>, value.text());
    out = static_cast<T>(name - kTable<T>.begin());
    return name != kTable<T>.end()
               ? Result<void>()
               : wrong_value(value, path,
                             "one of " + listed(std::vector<std::string>(kTable<T>.begin(),
                                                                         kTable<T>.end())));
  } else if constexpr (Listed<T>) {
    if (!value.is(Kind::Array)) {
      return wrong_value(value, path, "a list");
    }
    for (const Value child : value) {
      typename T::value_type item{};
      SAVE_CHECK(read(child, fmt::format("{}[{}]", path, out.size()), item));
      out.insert(out.end(), std::move(item));
    }
    return {};
  } else {
    SAVE_CHECK(check_object(value, path));
    for (const Value child : value) {
      const std::string inner = below(path, child.name());
      if constexpr (Keyed<T>) {
        SAVE_CHECK(read(child, inner, out[std::string(child.name())]));
      } else {
        Result<void> result;
        const auto take = [&](const auto& field) {
          return field.first == child.name() &&
                 (result = read(child, inner, out.*field.second), true);
        };
        if (!std::apply([&](const auto&... field) { return (take(field) || ...); }, kTable<T>)) {
          return fail(ErrorCode::Refused, "{}: this build has no such member", inner);
        }
        SAVE_CHECK(result);
      }
    }
    return {};
  }
}

template <class T>
Result<T> parse(std::string_view payload) {
  SAVE_TRY(tree, read_json(Bytes(nullptr, payload)));
  T record{};
  SAVE_CHECK(read(tree.root(), "", record));
  return record;
}

}  // namespace save::fields
