// Every value of a save in turn, with the path that names it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "save/document.hpp"
#include "save/export.hpp"

namespace save {

/// One value. Its views and pointer last only for the visit.
struct OutlineNode {
  enum class Shape : std::uint8_t { Single, Object, List };

  const Section* section = nullptr;  ///< Null in the root.
  /// The path from the root to this section's payload. Empty in the root and in a world.
  std::string_view payload_path{};
  std::string path{};     ///< Items are named by their key where they have one.
  std::string name{};     ///< The last step of it.
  std::string pattern{};  ///< As in Change.
  std::size_t depth = 0;  ///< 0 for the root, a payload or the start.
  std::size_t index = 0;  ///< Among its parent's children.
  Shape shape = Shape::Single;
  std::size_t children = 0;
  std::size_t bytes = 0;
  std::string_view json{};
};

/// Goes through the root without the payloads, and then through each payload, also into strings
/// that hold JSON. `visit` returns whether to go into the node, which lasts only for that call.
SAVE_API Result<void> outline(const Document& document, const Project& project,
                              const std::function<bool(const OutlineNode&)>& visit);

/// The same for the values at `start` alone, each of which has the depth 0. Their paths are whole.
/// It fails where Document::get() would.
SAVE_API Result<void> outline_at(const Document& document, const Project& project,
                                 const Address& start,
                                 const std::function<bool(const OutlineNode&)>& visit);

}  // namespace save
