// Shows a span tree to valijson, under the names that its adapters must have.
//
// Equality is exact, so that `enum` and `uniqueItems` tell 64-bit ids apart. In XML any single
// value is also text, an empty element also an object, and an element that is not repeated also a
// list.
#pragma once

#include <valijson/internal/adapter.hpp>
#include <valijson/internal/basic_adapter.hpp>
#include <valijson/internal/frozen_value.hpp>

#include <algorithm>
#include <iterator>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/decimal.hpp"
#include "core/strings.hpp"
#include "core/tree.hpp"

namespace save::schema {

class Adapter;
using Member = std::pair<std::string, Adapter>;

/// The items (T is Adapter) or members (T is Member) of a value.
template <class T>
class Children {
 public:
  class Iterator {
   public:
    using iterator_category = std::bidirectional_iterator_tag;
    using value_type = T;
    using difference_type = std::ptrdiff_t;
    using pointer = T*;
    using reference = T&;

    Iterator(std::shared_ptr<const std::vector<Value>> all, std::size_t at)
        : all_(std::move(all)), at_(at) {}

    T operator*() const {
      const Value child = (*all_)[at_];
      if constexpr (std::is_same_v<T, Member>) {
        return {std::string(child.name()), typename T::second_type(child)};
      } else {
        return T(child, true);
      }
    }
    auto operator->() const { return valijson::adapters::DerefProxy<T>(**this); }
    bool operator==(const Iterator& other) const { return at_ == other.at_; }
    Iterator& operator++() { return advance(1); }
    Iterator& operator--() { return advance(-1); }
    // NOLINTNEXTLINE(cert-dcl21-cpp): as the standard's iterators
    Iterator operator++(int) { return {all_, at_++}; }
    Iterator& advance(std::ptrdiff_t by) {
      at_ += static_cast<std::size_t>(by);
      return *this;
    }

   private:
    std::shared_ptr<const std::vector<Value>> all_;
    std::size_t at_;
  };
  using iterator = Iterator;
  using const_iterator = Iterator;

  explicit Children(std::vector<Value> all = {})
      : all_(std::make_shared<const std::vector<Value>>(std::move(all))) {}

  Iterator begin() const { return {all_, 0}; }
  Iterator end() const { return {all_, size()}; }
  std::size_t size() const { return all_->size(); }
  Iterator find(const std::string& name) const {
    return {all_,
            static_cast<std::size_t>(std::ranges::find(*all_, name, &Value::name) - all_->begin())};
  }

 private:
  std::shared_ptr<const std::vector<Value>> all_;
};

class Facts {
 public:
  Facts(Value value = {}, bool is_item = false) : value_(value), is_item_(is_item) {}

  static bool hasStrictTypes() { return true; }
  valijson::adapters::FrozenValue* freeze() const;

  bool isNull() const { return value_.is(Kind::Null); }
  bool isBool() const { return value_.is(Kind::Bool); }
  bool isNumber() const { return value_.is(Kind::Number); }
  bool isInteger() const { return isNumber() && is_integer_text(value_.json()); }
  // An integer past 64 bits is both, so that limits can still be compared with it.
  bool isDouble() const { return isNumber() && !parse_integer<std::int64_t>(value_.json()); }
  bool isString() const {
    return value_.is(Kind::String) || (value_ && value_.tree().is_xml && !value_.is_container());
  }
  bool isArray() const {
    return value_.is(Kind::Array) || (value_ && !is_item_ && value_.is_list());
  }
  bool isObject() const { return !value_ || value_.takes_members(); }

  bool getBool(bool& out) const { return isBool() && (out = value_.json() == "true", true); }
  bool getDouble(double& out) const { return isDouble() && (out = to_double(value_.json()), true); }
  bool getString(std::string& out) const { return isString() && (out = value_.text(), true); }
  bool getInteger(std::int64_t& out) const {
    const auto number = isNumber() ? parse_integer<std::int64_t>(value_.json()) : std::nullopt;
    return number && (out = *number, true);
  }
  bool getArraySize(std::size_t& out) const {
    return isArray() && (out = value_.items().size(), true);
  }
  bool getObjectSize(std::size_t& out) const {
    return isObject() && (out = members().size(), true);
  }

  opt::optional<Children<Adapter>> getArrayOptional() const {
    return isArray() ? opt::make_optional(Children<Adapter>(value_.items())) : opt::nullopt;
  }
  opt::optional<Children<Member>> getObjectOptional() const {
    return isObject() ? opt::make_optional(Children<Member>(members())) : opt::nullopt;
  }

 private:
  std::vector<Value> members() const {
    std::vector<Value> all = value_ ? value_.children() : std::vector<Value>{};
    std::erase_if(all, [](Value each) { return each.tree().is_xml && each.name() == "#order"; });
    return all;
  }

  Value value_;
  bool is_item_;
};

class Adapter final : public valijson::adapters::BasicAdapter<Adapter, Children<Adapter>, Member,
                                                              Children<Member>, Facts> {
 public:
  explicit Adapter(Value value = {}, bool is_item = false)
      : BasicAdapter(Facts(value, is_item)), value_(value) {}

  bool equalTo(const valijson::adapters::Adapter& other, bool strict) const override {
    const auto* ours = dynamic_cast<const Adapter*>(&other);
    return ours != nullptr ? equivalent(value_, ours->value_)
                           : BasicAdapter::equalTo(other, strict);
  }

 private:
  Value value_;
};

/// The schema's tree outlives these.
class Frozen final : public valijson::adapters::FrozenValue {
 public:
  explicit Frozen(Value value) : value_(value) {}

  FrozenValue* clone() const override { return new Frozen(value_); }
  bool equalTo(const valijson::adapters::Adapter& other, bool strict) const override {
    return Adapter(value_).equalTo(other, strict);
  }

 private:
  Value value_;
};

inline valijson::adapters::FrozenValue* Facts::freeze() const {
  return new Frozen(value_);
}

}  // namespace save::schema

template <>
struct valijson::adapters::AdapterTraits<save::schema::Adapter> {
  using DocumentType = save::Value;
  static std::string adapterName() { return "span tree"; }
};
