// The templates behind save/fields.hpp. Nothing here is for programs to use, and it may change.
#pragma once

#include <charconv>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

#include "save/export.hpp"
#include "save/field_tables.hpp"
#include "save/owner.hpp"
#include "save/result.hpp"
#include "save/values.hpp"

namespace save {
struct Tree;
}

namespace save::detail {

/// A save system tells such an owner its format before each capture.
class SAVE_API TabledOwner : public PackageOwner {
 public:
  bool is_for_xml = false;
};

class SAVE_API PayloadWriter {
 public:
  explicit PayloadWriter(bool is_for_xml = false) : is_for_xml_(is_for_xml) {}

  void write(bool value) { text += value ? "true" : "false"; }
  void write(float value);
  void write(double value);
  void write(const std::string& value);
  void write(const Fact& value);
  /// Starts an item of the list that is open, or a member of the object.
  void item() { text += text.back() == '[' || text.back() == '{' ? "" : ","; }
  void member(std::string_view name);
  void key(std::string_view name);
  void note_unnamed(const std::string& number);
  /// Call it after a value that a reader must find even if it is empty. XML would omit an empty
  /// value.
  void require_last();
  Result<std::string> finish() &&;

  std::string text;

 private:
  void refuse(std::string_view problem);

  bool is_for_xml_;
  std::string last_member_;
  std::string failure_;
};

/// A value of a payload. It is valid only inside the call that it is given to.
class SAVE_API PayloadValue {
 public:
  using Visitor = std::function<Result<void>(const PayloadValue&)>;

  static Result<void> parse(std::string_view payload, const Visitor& visit);

  Result<void> read(bool& out) const;
  Result<void> read(float& out) const;
  Result<void> read(double& out) const;
  Result<void> read(std::string& out) const;
  Result<void> read(Fact& out) const;
  Result<void> for_each_item(const Visitor& visit) const;
  Result<void> for_each_member(const Visitor& visit) const;

  bool is_null() const;
  bool is_xml() const;
  std::string_view name() const;
  std::string json() const;
  /// The text of a string, and that of a number. Each is empty for a value of another kind.
  std::string text() const;
  std::string digits() const;

  Error is_not(std::string_view wanted) const;
  Error has_problem(std::string_view problem) const;

 private:
  static constexpr std::size_t kMember = SIZE_MAX;

  PayloadValue(const Tree* tree, std::uint32_t node, const PayloadValue* parent, std::size_t index)
      : tree_(tree), node_(node), parent_(parent), index_(index) {}
  std::string path() const;

  const Tree* tree_;
  std::uint32_t node_;
  const PayloadValue* parent_;
  std::size_t index_;
};

template <class T>
concept HasTable = !std::is_null_pointer_v<std::remove_cv_t<decltype(kFields<T>)>>;
template <class T>
concept IsSingle = std::same_as<T, bool> || std::same_as<T, float> || std::same_as<T, double> ||
                   std::same_as<T, std::string> || std::same_as<T, Fact>;
template <class T>
concept IsOptional = std::same_as<T, std::optional<typename T::value_type>>;
template <class T>
concept IsMap = !HasTable<T> && requires(T map, T::key_type key) { map.try_emplace(key); };
template <class T>
concept IsList = !HasTable<T> && !IsSingle<T> && !IsMap<T> && requires(T list) {
  typename T::value_type;
  list.begin();
};
template <class T>
concept KeepsUnknown = std::same_as<decltype(T::unknown), UnknownMembers>;

template <class T, class Visit>
constexpr bool any_field(const Visit& visit) {
  static_assert(HasTable<T>,
                "this type has no table in save::kFields, and is not one of the types in "
                "docs/reference/structs.md");
  return std::apply([&](const auto&... row) { return (visit(row.first, row.second) || ...); },
                    kFields<T>);
}

template <class T>
constexpr bool has_distinct_names() {
  return !any_field<T>([](std::string_view name, const auto&) {
    int count = 0;
    return any_field<T>(
        [&](std::string_view other, const auto&) { return other == name && ++count > 1; });
  });
}

template <class T>
auto as_integer(T value) {
  if constexpr (std::is_enum_v<T>) {
    return as_integer(static_cast<std::underlying_type_t<T>>(value));
  } else {
    static_assert(std::is_integral_v<T> && sizeof value <= 8,
                  "this type is not a string, an integer or an enum");
    return static_cast<std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>(value);
  }
}

/// The text of a map's key, of an integer or of an enum.
template <class T>
std::string spelling(PayloadWriter& writer, const T& value) {
  if constexpr (std::same_as<T, std::string>) {
    return value;
  } else if constexpr (HasTable<T>) {
    static_assert(has_distinct_names<T>(), "two values of this enum have the same name");
    std::string_view found;
    if (!any_field<T>([&](std::string_view name, T each) { return found = name, each == value; })) {
      writer.note_unnamed(std::to_string(as_integer(value)));
    }
    return std::string(found);
  } else {
    return std::to_string(as_integer(value));
  }
}

/// The inverse of spelling(). Returns what the text should have been, or nothing.
template <class T>
std::string read_spelling(std::string_view text, T& out) {
  if constexpr (std::same_as<T, std::string>) {
    out = text;
    return {};
  } else if constexpr (HasTable<T>) {
    if (any_field<T>([&](std::string_view name, T each) { return out = each, name == text; })) {
      return {};
    }
    std::string names;
    any_field<T>([&](std::string_view name, T) { return names.append(", ").append(name).empty(); });
    return "one of" + names.substr(1);
  } else {
    decltype(as_integer(out)) wide = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), wide);
    out = static_cast<T>(wide);
    return error == std::errc() && end == text.data() + text.size() && as_integer(out) == wide
               ? ""
               : "an integer in its range";
  }
}

template <class T>
void write_value(PayloadWriter& writer, const T& value) {
  if constexpr (IsSingle<T>) {
    writer.write(value);
  } else if constexpr (std::is_enum_v<T> && HasTable<T>) {
    writer.write(spelling(writer, value));
  } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
    writer.text += spelling(writer, value);
  } else if constexpr (IsOptional<T>) {
    static_assert(!IsOptional<typename T::value_type>, "JSON has only one null");
    if (value) {
      write_value(writer, *value);
      writer.require_last();
    } else {
      writer.text += "null";
    }
  } else if constexpr (IsList<T>) {
    writer.text += '[';
    for (const auto& item : value) {
      writer.item();
      write_value<typename T::value_type>(writer, item);
    }
    writer.text += ']';
  } else {
    writer.text += '{';
    if constexpr (IsMap<T>) {
      for (const auto& [key, item] : value) {
        writer.key(spelling(writer, key));
        write_value(writer, item);
        writer.require_last();
      }
    } else {
      static_assert(has_distinct_names<T>(), "two fields of this struct have the same name");
      any_field<T>([&](std::string_view name, auto member) {
        writer.member(name);
        write_value(writer, value.*member);
        return false;
      });
    }
    if constexpr (KeepsUnknown<T>) {
      // A step may hand one struct's unknown members to a later struct that lists some of them.
      for (const auto& kept : value.unknown.members) {
        if (!any_field<T>([&](std::string_view name, auto) { return name == kept.first; })) {
          writer.member(kept.first);
          writer.text += kept.second;
        }
      }
    }
    writer.text += '}';
  }
}

template <class T>
Result<std::string> payload_of(const T& value, bool is_for_xml) {
  PayloadWriter writer(is_for_xml);
  write_value(writer, value);
  return std::move(writer).finish();
}

template <class T>
Result<void> read_value(const PayloadValue& value, T& out);

template <class T>
Result<void> read_list(const PayloadValue& value, T& out) {
  constexpr bool kGrows = requires { out.clear(); };
  if constexpr (kGrows) {
    out.clear();
  }
  std::size_t count = 0;
  SAVE_CHECK(value.for_each_item([&](const PayloadValue& child) -> Result<void> {
    typename T::value_type item{};
    SAVE_CHECK(read_value(child, item));
    if constexpr (kGrows) {
      out.insert(out.end(), std::move(item));
      if (out.size() == count) {
        return child.has_problem("a set cannot hold it twice");
      }
    } else if (count < out.size()) {
      out[count] = std::move(item);
    }
    ++count;
    return {};
  }));
  return kGrows || count == out.size()
             ? Result<void>()
             : value.is_not("a list of " + std::to_string(out.size()) + " items");
}

template <class T>
Result<void> read_map(const PayloadValue& value, T& out) {
  out.clear();
  return value.for_each_member([&](const PayloadValue& child) -> Result<void> {
    typename T::key_type key{};
    if (const std::string wanted = read_spelling(child.name(), key); !wanted.empty()) {
      return child.has_problem("its name must be " + wanted);
    }
    const auto [entry, is_new] = out.try_emplace(std::move(key));
    return is_new ? read_value(child, entry->second) : child.has_problem("its key appears twice");
  });
}

template <class T>
Result<void> read_struct(const PayloadValue& value, T& out) {
  // XML writes an empty list or optional by leaving it out, so there it does not keep its default.
  if (value.is_xml()) {
    any_field<T>([&](std::string_view, auto member) {
      using Member = std::remove_cvref_t<decltype(out.*member)>;
      if constexpr (IsOptional<Member> || (IsList<Member> && requires(Member m) { m.clear(); })) {
        out.*member = Member();
      }
      return false;
    });
  }
  return value.for_each_member([&](const PayloadValue& child) {
    Result<void> result;
    if (any_field<T>([&](std::string_view name, auto member) {
          return name == child.name() && (result = read_value(child, out.*member), true);
        })) {
      return result;
    }
    if constexpr (KeepsUnknown<T>) {
      out.unknown.members.emplace_back(child.name(), child.json());
      return result;
    } else {
      return Result<void>(child.has_problem("this build has no such member"));
    }
  });
}

template <class T>
Result<void> read_value(const PayloadValue& value, T& out) {
  if constexpr (IsSingle<T>) {
    return value.read(out);
  } else if constexpr (std::is_enum_v<T> || std::is_integral_v<T>) {
    const std::string wanted = read_spelling(HasTable<T> ? value.text() : value.digits(), out);
    return wanted.empty() ? Result<void>() : value.is_not(wanted);
  } else if constexpr (IsOptional<T>) {
    out.reset();
    return value.is_null() ? Result<void>() : read_value(value, *(out = typename T::value_type{}));
  } else if constexpr (IsList<T>) {
    return read_list(value, out);
  } else if constexpr (IsMap<T>) {
    return read_map(value, out);
  } else {
    return read_struct(value, out);
  }
}

}  // namespace save::detail
