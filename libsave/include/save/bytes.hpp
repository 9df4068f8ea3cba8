// Saves are large and never change in place, so they are shared and not copied.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace save {

/// An immutable run of bytes that keeps its memory alive. Copies are cheap and thread-safe.
class Bytes {
 public:
  Bytes() = default;
  /// Takes the text over.
  Bytes(std::string text) {
    auto owned = std::make_shared<const std::string>(std::move(text));
    view_ = *owned;
    owner_ = std::move(owned);
  }
  /// `view` must stay valid and unchanged for as long as `owner` lives.
  Bytes(std::shared_ptr<const void> owner, std::string_view view)
      : owner_(std::move(owner)), view_(view) {}

  /// Valid while any copy lives.
  std::string_view view() const { return view_; }
  std::size_t size() const { return view_.size(); }
  bool empty() const { return view_.empty(); }
  /// `range` must lie within view(). The result shares this memory.
  Bytes share(std::string_view range) const { return {owner_, range}; }

  friend bool operator==(const Bytes& a, const Bytes& b) {
    return a.size() == b.size() && (a.view_.data() == b.view_.data() || a.view_ == b.view_);
  }

 private:
  std::shared_ptr<const void> owner_;
  std::string_view view_;
};

/// The largest save that is read unless a caller says otherwise: 1 GiB.
inline constexpr std::size_t kDefaultMaxSize = std::size_t{1} << 30U;

}  // namespace save
