// What the project file tells the readers, because the bytes of a save do not show it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "save/project.hpp"

namespace save {

struct DeclaredWrapper;
struct Layout;

class Declarations {
 public:
  /// The layout of a type's payloads with this schema hash, or null if none is known.
  virtual const Layout* layout_of(std::string_view type,
                                  std::optional<std::uint32_t> hash) const = 0;
  /// The wrappers that the project declares around a save, the outermost first.
  virtual std::span<const DeclaredWrapper> wrappers() const = 0;
  /// The project with which to read this file of a zip or a tree.
  virtual Project for_file(const std::string& path) const = 0;

 protected:
  ~Declarations() = default;
};

}  // namespace save
