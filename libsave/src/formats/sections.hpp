// The sections of a Model. A Wyrd.Ecs world has so many that they are built only on first use.
#pragma once

#include <cstddef>
#include <functional>
#include <mutex>
#include <utility>
#include <vector>

#include "save/document.hpp"

namespace save {

/// It is filled by push_back() or by make_on_demand(), and may then be used from several threads.
class Sections {
 public:
  void push_back(Section section) { all_.push_back(std::move(section)); }
  void make_on_demand(std::size_t count, std::function<Section(std::size_t)> make) {
    count_ = count;
    make_ = std::move(make);
  }

  /// size(), empty() and copy_of() do not cause all the sections to be built.
  std::size_t size() const { return make_ ? count_ : all_.size(); }
  bool empty() const { return size() == 0; }
  Section copy_of(std::size_t index) const { return make_ ? make_(index) : all_[index]; }

  const Section& operator[](std::size_t index) const { return all()[index]; }
  const Section* begin() const { return all().data(); }
  const Section* end() const { return begin() + size(); }

 private:
  const std::vector<Section>& all() const {
    if (make_) {
      std::call_once(made_, [&] {
        all_.reserve(count_);
        while (all_.size() < count_) {
          all_.push_back(make_(all_.size()));
        }
      });
    }
    return all_;
  }

  std::size_t count_ = 0;
  std::function<Section(std::size_t)> make_;
  mutable std::once_flag made_;
  mutable std::vector<Section> all_;
};

}  // namespace save
