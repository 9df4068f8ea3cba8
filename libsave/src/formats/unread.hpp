// Formats that are recognised but not read, so that the error can say what the file is.
#pragma once

#include <string_view>

namespace save {

struct UnreadFormat {
  std::string_view name;    ///< Completes "it is ...".
  std::string_view advice;  ///< Follows the name in the error, with its own punctuation.
  std::string_view magic{};
  bool (*matches)(std::string_view bytes) = nullptr;  ///< For a format with no magic number.
  /// The location scheme that opens the file, if it is a store of saves and not a save itself.
  std::string_view scheme{};
};

/// Returns null unless the bytes are in one of these formats.
const UnreadFormat* unread_format(std::string_view bytes);

}  // namespace save
